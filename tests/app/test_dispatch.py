import pytest

from psos.app.chatting.talk import Setup
from psos.core.governance.policy import Denied
from psos.core.identity.heredity import Order
from psos.progress import Watch
from psos.vault.library.library import Scope

BOTH = Scope(domains=("personal", "health"))


@pytest.fixture
def say(host):
    return lambda message, chat=None, to="", **setup: host.conversations.say(
        chat, message, Setup(**setup), Watch(), to=to
    )


@pytest.fixture
def papers(add, engine):
    engine.spans = ["940 euros", "212 mg/dL"]
    add("lease.txt", "The rent is 940 euros.")
    add("lab.txt", "My cholesterol in the last blood test was 212 mg/dL.", "health")


def test_each_message_in_one_chat_goes_to_its_agent_with_a_reason(host, say, papers, folder):
    first = say("What is the rent?")
    turns = [
        first,
        *(say(m, first.chat, workspace=str(folder)) for m in ("List the files", "How did my week go?")),
    ]
    assert [turn.answer.agent for turn in turns] == ["daily", "daily", "development"]
    assert all(turn.answer.route.why for turn in turns)
    assert host.tasks.get(turns[-1].answer.task).state == "done"


def test_a_health_question_is_kept_in_health_and_no_other_agent_sees_it(host, say, papers, engine, folder):
    asked = say("What was my cholesterol in the last blood test?")
    assert (asked.answer.agent, asked.answer.text) == ("health", "212 mg/dL")
    assert host.conversations.find()[0].domain == "health"
    engine.jobs.clear()
    assert say("Tell me a joke about it", asked.chat, general=True).answer.agent == "daily"
    assert engine.prompts("chat")
    assert "cholesterol" not in repr(engine.jobs)
    task = host.tasks.get(say("List the files", asked.chat, workspace=str(folder)).answer.task)
    assert (task.agent, task.domain, task.state) == ("daily", "personal", "done")


def test_health_has_its_own_reader_until_the_owner_consents(host, papers):
    def ask(question, scope, agent=""):
        answer = host.asking.ask(question, scope, Watch(), agent=agent).answer
        return answer.agent, answer.text

    health, question = Scope(domains=("health",)), "What was my cholesterol in the last blood test?"
    assert ask(question, health) == ask(question, BOTH) == ("health", "212 mg/dL")
    assert ask("What is the rent?", BOTH) == ("daily", "940 euros")
    with pytest.raises(Denied, match="without your consent"):
        ask(question, health, "daily")
    host.family.let_read("daily", "health", True)
    assert ask(question, health, "daily") == ("daily", "212 mg/dL")


@pytest.mark.parametrize(
    "messages",
    [
        ["What was my cholesterol in the last blood test?", "Remember that my zorvexin number was 212"],
        ["What was my cholesterol in the last blood test?", "Make me a new agent for my zorvexin project"],
        ["Rename a.txt", "My doctor said that my blood test shows too much zorvexin"],
        ["List the files, then add zorvexin to the questions for my doctor at the next visit"],
        ["Should I double my dose of zorvexin?"],
    ],
)
def test_what_is_said_of_health_is_kept_nowhere_else(host, say, papers, folder, messages):
    chat = None
    for message in messages:
        chat = say(message, chat, workspace=str(folder)).chat
    kept = (*host.tasks.recent(), *host.memories.all(), *host.family.messages())
    assert {record.domain for record in kept if "zorvexin" in record.model_dump_json()} <= {"health"}
    assert [chat.domain for chat in host.conversations.find()] == ["health"]
    assert "zorvexin" not in repr((host.audit.latest(1000), host.rulebook.profiles.all()))


def test_what_no_agent_covers_comes_with_an_offer(host, say):
    answer = say("Book me a flight to Oslo").answer
    assert answer.text.startswith("No agent covers this")
    assert [link.kind for link in answer.links] == ["foundry"]
    assert not host.tasks.recent()


def test_the_pointer_to_urgent_care_shows_whoever_gets_the_message(say):
    assert "emergency number" in say("I have crushing chest pain right now", general=True).answer.alert


def test_an_agent_asked_for_in_chat_waits_in_quarantine(host, say):
    say("Make me a new agent for my grant project")
    agent = host.rulebook.profiles.get("grant-project")
    assert (agent.life, agent.origin.by, agent.goals.owner) == ("quarantined", "daily", "grant project")


def test_what_an_agent_of_few_domains_cannot_answer_goes_on_to_the_usual_one(host, say, papers):
    host.foundry.make(Order(name="rent", how="clone", parents=("daily",), goal="the rent", domains=("work",)))
    assert host.router.route("What is the rent?", Watch()).agent == "rent"
    answer = say("What is the rent?").answer
    assert (answer.agent, answer.text) == ("daily", "940 euros")


def test_a_follow_up_stays_with_the_agent_that_answered(host, say, papers):
    host.foundry.make(Order(name="flat", how="clone", parents=("daily",)))
    asked = say("What is the rent?")
    assert say("What is the rent?", asked.chat, to="flat").answer.agent == "flat"
    assert say("And when is it due?", asked.chat).answer.agent == "flat"
