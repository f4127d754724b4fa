import time
from datetime import datetime, timedelta

import pytest

from psos.agents.answering.answer import Status
from psos.app.chatting.talk import Setup
from psos.core.inference.jobs import Choose, Embed
from psos.core.tasks.task import Mode
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope


@pytest.fixture
def say(host):
    return lambda message, chat=None, **setup: host.conversations.say(chat, message, Setup(**setup), Watch())


@pytest.mark.parametrize(
    "message",
    [
        "How much is the rent?",
        "rent amount",
        "Find the rent",
        "Email address of the landlord",
        "Remind me of the rent",
        "My dog is sick, any advice",
        "My question is about the lease",
        "Summarise the lease",
        "Can you tell me the rent?",
        "Remind me what the rent is",
        "Order date of the sofa?",
    ],
)
def test_a_question_starts_no_task(host, add, say, engine, message):
    engine.spans = ["940 euros"]
    add("lease.txt", "The rent is 940 euros.")
    assert say(message).answer.status is not Status.TASK
    assert host.tasks.recent() == []


def test_a_plain_question_costs_no_choice_of_tool_even_with_a_folder(add, say, engine, folder):
    add("lease.txt", "The lease ends on 4 May.")
    engine.spans = ["4 May"]
    assert say("When does the lease end?", workspace=str(folder)).answer.text == "4 May"
    assert not [job for job in engine.jobs if isinstance(job, Choose)]


@pytest.mark.parametrize(
    ("message", "state", "said"),
    [
        ("What is 17% of 1200?", "done", "204"),
        ("Remind me to call Bo tomorrow at 9", "done", "call Bo"),
        ("Delete the old log files", "blocked", "needs a folder"),
    ],
)
def test_an_order_starts_a_task(host, say, message, state, said):
    task = host.tasks.get(say(message).answer.task)
    assert task.state == state and said in task.summary


def test_a_later_message_can_point_back_at_a_task_and_answer_its_question(host, say, folder):
    host.rulebook.set_level("daily", 3)
    chat = say('Create b.txt that says "hi"', workspace=str(folder)).chat
    asked = say("Now rename it", chat, workspace=str(folder)).answer.task
    assert say("greeting", chat, workspace=str(folder)).answer.task == asked
    assert (folder / "greeting.txt").read_text() == "hi\n"


def test_a_task_is_not_done_twice_by_answering_again(host, say, folder):
    chat = say('Add "x" to the end of a.txt', workspace=str(folder)).chat
    with pytest.raises(PsosError, match="started a task"):
        host.conversations.retry(chat, Setup(workspace=str(folder)), Watch())


def test_what_the_owner_says_is_remembered_and_answers_in_another_chat(host, say):
    say("My dentist is Dr Roth")
    answer = say("Who is my dentist?").answer
    assert answer.status is Status.RECORDED and "“My dentist is Dr Roth”" in answer.text
    assert [link.id for link in answer.links] == [host.memories.all()[0].id]
    host.memories.forget(answer.links[0].id)
    assert say("Who is my dentist?").answer.status is Status.DECLINED


def test_a_memory_in_a_compartment_is_told_only_by_an_agent_of_that_compartment(host, say):
    host.memories.add("My blood group is A", "health")
    assert say("What is my blood group?", agent="daily").answer.status is Status.DECLINED
    assert "blood" not in say("What do you remember?").answer.text
    assert "is A" in say("What is my blood group?", scope=Scope(domains=("health",))).answer.text


def test_general_chat_is_told_the_memories_that_bear_on_it_and_the_guidance(host, say, engine):
    host.memories.add("My cat is called Miso")
    host.memories.add("My car is blue")
    host.rulebook.set_goal("daily", "Keep my pets well")
    say("What should my cat be called?", general=True)
    (prompt,) = engine.prompts("chat")
    assert "Miso" in prompt.messages[-1].text and "blue" not in prompt.messages[-1].text
    assert "Be honest and brief" in prompt.messages[0].text and not prompt.cached
    assert "Keep my pets well" in prompt.messages[0].text


def test_what_it_can_do_follows_the_rules_in_force(say, amend, engine):
    assert "delete files" in say("What can you do?").answer.text
    amend(tools_off=["delete"])
    text = say("What can you do?").answer.text
    assert "delete files" not in text and "Not now: delete" in text
    assert all(isinstance(job, Embed) for job in engine.jobs)


def test_what_it_did_yesterday_is_read_from_the_records(host, say, do, monkeypatch):
    old, new = do('Create old.txt that says "x"'), do('Create new.txt that says "x"')
    records = host.doors.records
    for kept, store in (
        (old, records.tasks),
        *((e, records.episodes) for e in records.episodes.all(parent=old.id)),
    ):
        store.save(
            kept.but(made=time.mktime((*time.localtime()[:2], time.localtime()[2] - 1, 12, 0, 0, 0, 0, -1)))
        )
    assert [link.id for link in say("What did you do yesterday?").answer.links] == [old.id]
    assert [link.id for link in say("What have you done today?").answer.links] == [new.id]


def test_after_a_move_only_the_new_address_is_given(say):
    say("Remember that I live at 12 Elm Street")
    say("I moved to 5 Oak Road")
    for question in ("What is my address?", "Where do I live?"):
        text = say(question).answer.text
        assert "Oak Road" in text and "Elm" not in text


def test_undo_that_takes_back_the_last_task(say, folder):
    chat = say('Create b.txt that says "hi"', workspace=str(folder)).chat
    assert "b.txt" in say("undo that", chat, workspace=str(folder)).answer.text
    assert not (folder / "b.txt").exists()


def test_a_question_is_not_taken_for_the_reply_to_a_task(host, say, folder):
    turn = say("Rename a.txt", workspace=str(folder))
    assert not say("Who is my dentist", turn.chat, workspace=str(folder)).answer.task
    assert host.tasks.get(turn.answer.task).question


def test_a_task_follows_its_chat_into_a_compartment_and_ends_with_it(host, say, folder):
    host.family.let_read("daily", "health", True)
    turn = say("Rename a.txt", workspace=str(folder))
    say("test results", turn.chat, workspace=str(folder), scope=Scope(domains=("health",)))
    task = host.tasks.get(turn.answer.task)
    assert (task.domain, len(host.tasks.approvals())) == ("health", 1)
    host.conversations.delete(turn.chat)
    assert host.tasks.approvals() == []


@pytest.mark.parametrize("shredding", [False, True])
def test_an_answer_from_a_memory_goes_with_the_memory(host, say, shredding):
    memory = host.memories.add("My salary is 91000", "finance")
    turn = say("What is my salary?")
    assert "91000" in turn.answer.text
    if shredding:
        host.librarian.forget(host.librarian.custody.loss_of_domain("finance"))
    else:
        host.memories.forget(memory.id)
    assert host.conversations.turns(turn.chat)[0].answer.status is Status.ERASED


def test_a_second_fact_about_someone_does_not_replace_the_first_and_no_password_is_kept(host):
    for text in ("My daughter is Anna", "My daughter is allergic to nuts"):
        host.memories.add(text)
    assert [memory.state for memory in host.memories.all()] == ["believed", "believed"]
    with pytest.raises(PsosError, match="password"):
        host.memories.add("My password is hunter2")


def test_a_scheduled_task_keeps_its_scope_and_its_mode(host, say, folder):
    work = Scope(domains=("work",))
    turn = say("Every day at 9 copy a.txt to b.txt", workspace=str(folder), scope=work, mode=Mode.COPILOT)
    host.tasks.decide(host.tasks.status(turn.answer.task).approvals[0].id, True, Watch())
    (task,) = host.today.catch_up(datetime.now().astimezone() + timedelta(days=2))
    assert (task.contract.scope, task.contract.mode) == (work, Mode.COPILOT)
