from contextlib import closing

import pytest

from psos.agents.answering.answer import Status
from psos.app.chatting.talk import Setup
from psos.app.replying import NO_TASKS
from psos.errors import PsosError
from psos.progress import Watch
from tests.stores import changes, contents

RENT = "What is the monthly rent?"
ORDERS = (
    "Remember that my bicycle is green",
    "Remind me tomorrow at 9 to call Anna",
    "Sort the PDFs into folders",
)
OTHERS = (
    "What can you do?",
    "What do you remember about me?",
    "What did you do yesterday?",
    "Delete a.txt",
    "Undo that",
    "Make an agent for my garden",
    "I have crushing chest pain and cannot breathe",
    "Remind me to take my metformin every morning at 8",
    "What was my last cholesterol result?",
    "Review my week",
    "Teach me Spanish",
)


@pytest.fixture
def private(host):
    with closing(host.private_chat()) as chat:
        yield chat


def test_whatever_is_said_no_store_changes_but_for_bare_audit_records(
    host, private, add, write, engine, folder
):
    add("lease.txt", "The monthly rent is 940 euros.")
    offer = write("offer.txt", "The monthly rent is 777 euros.")
    engine.spans, engine.replies["chat"] = ["940 euros", "777 euros"], "Hello."
    for agent in ("daily", "learning"):  # the first look at an agent signs its shipped versions
        host.introspection.abilities(agent)
    before, setup = contents(host), Setup(workspace=str(folder))
    first = private.say(None, RENT, setup, Watch())

    def say(message, setup=setup, **more):
        return private.say(first.chat, message, setup, Watch(), **more).answer

    assert (first.answer.text, say(RENT, to="learning").agent) == ("940 euros", "learning")
    assert [say(order).text for order in ORDERS] == [NO_TASKS] * len(ORDERS)
    assert Status.FAILED not in [say(message).status for message in OTHERS]
    assert say("Hi", Setup(general=True), instead_of=first.id).text == "Hello."
    assert private.retry(first.chat, Setup(general=True), Watch()).answer.text == "Hello."
    assert say(RENT, private.attach(first.chat, [offer], setup, Watch()).setup).text == "777 euros"
    with pytest.raises(PsosError, match="no chat"):
        host.corrections.of_answer(first, setup.scope, Watch(), "12")
    assert (host.continuity.keep_up(), host.doors.served, (folder / "a.txt").exists()) == ([], set(), True)
    assert changes(before, contents(host)) == {}
    assert host.audit.verify().ok


def test_it_remembers_its_turns_until_a_source_is_forgotten_or_it_is_closed(host, private, add, engine):
    lease, engine.spans = add("lease.txt", "The monthly rent is 940 euros."), ["940 euros"]
    chat = private.say(None, RENT, Setup(), Watch()).chat
    private.say(chat, "Is that much?", Setup(general=True), Watch())
    assert "940 euros" in [message.text for message in engine.prompts("chat")[0].messages]
    host.librarian.forget(host.librarian.custody.loss_of([lease]))
    assert [turn.answer.status for turn in private.turns(chat)] == [Status.ERASED] * 2
    private.close()
    assert private.length(chat) == 0


def test_the_command_holds_a_conversation_and_leaves_no_chat_or_file(host, psos, write, engine):
    host.close()
    offer, engine.spans = write("offer.txt", "The monthly rent is 777 euros."), ["777 euros"]
    run = psos("chat", "say", "-", "--private", "--attach", offer, "--json", lines=[RENT])
    assert (run.json["answer"], run.json["chat"]) == ("777 euros", None)
    assert psos("chat", "list", "--json").json == psos("library", "list", "--json").json == []
