from contextlib import closing

import pytest

from psos.agents.answering.answer import Status
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

GENERAL = Setup(general=True)


@pytest.fixture
def say(host):
    return lambda question, chat=None, setup=None: host.conversations.say(
        chat, question, setup or Setup(), Watch()
    )


@pytest.fixture
def bridge(add, engine, say):
    add(
        "town.txt",
        "Ilse Maren designed the footbridge. Ilse Maren was born in 1871. Tom Reed was born in 1902.",
    )
    engine.spans = ["Ilse Maren"]
    chat = say("Who designed the footbridge?").chat
    engine.spans = ["1871"]
    return chat


def test_a_follow_up_is_made_to_stand_alone(bridge, say, engine):
    engine.replies["follow_up"] = "When was Ilse Maren born?"
    answer = say("When was she born?", bridge).answer
    assert (answer.understood_as, answer.text) == ("When was Ilse Maren born?", "1871")


@pytest.mark.parametrize("rewriting", ["Who designed the footbridge?", "When was Queen Victoria born?"])
def test_a_rewriting_that_drops_or_invents_words_is_not_used(bridge, say, engine, rewriting):
    engine.replies["follow_up"] = rewriting
    assert (
        say("When was she born?", bridge).answer.understood_as
        == "Who designed the footbridge? When was she born?"
    )


def test_a_question_that_stands_alone_is_left_as_it_is(bridge, say, engine):
    assert say("When was Ilse Maren born?", bridge).answer.text == "1871"
    assert engine.prompts("follow_up") == []


def test_general_chat_sees_its_history_and_is_marked_unverified(say, engine):
    engine.replies["chat"] = ["Hello, Sam.", "You are Sam."]
    turn = say("Who am I?", say("I am Sam.", setup=GENERAL).chat, GENERAL)
    assert turn.answer.status is Status.UNVERIFIED
    assert [message.text for message in engine.prompts("chat")[1].messages[1:]] == [
        "I am Sam.",
        "Hello, Sam.",
        "Who am I?",
    ]


def test_a_stopped_reply_keeps_its_words_and_can_be_retried(host, engine):
    engine.replies["chat"], engine.pause_after_words, watch = "one two three", 2, Watch()
    stopped = host.conversations.say(
        None, "Count", GENERAL, watch, lambda turn: turn.answer.text == "one two" and watch.cancel()
    )
    assert (stopped.answer.status, stopped.answer.text) == (Status.STOPPED, "one two")
    engine.pause_after_words = None
    host.conversations.retry(stopped.chat, GENERAL, Watch())
    assert [turn.answer.text for turn in host.conversations.turns(stopped.chat)] == ["one two three"]


def test_a_question_is_kept_when_there_is_no_model(places, made, engine):
    with closing(Host(places, made[0])) as host:
        turn = host.conversations.say(None, "Anyone there?", GENERAL, Watch())
        assert (turn.answer.status, host.conversations.turns(turn.chat)) == (Status.FAILED, [turn])
        assert "no model yet" in turn.answer.note


def test_chats_are_searched_renamed_and_deleted(host, say, engine):
    engine.replies["chat"] = ["Try the Café Müller.", "Take the tram."]
    first, second = say("Where to eat?", setup=GENERAL).chat, say("How to go? 100%", setup=GENERAL).chat
    find = lambda query="": [chat.id for chat in host.conversations.find(query)]  # noqa: E731
    assert (find(), find("cafe EAT"), find("%")) == ([second, first], [first], [second])
    host.conversations.rename(first, "Dinner")
    assert find("dinner") == [first]
    host.conversations.delete(first)
    assert find() == [second]


@pytest.mark.parametrize(("question", "message"), [("  ", "empty"), ("why " * 600, "over 2,000 characters")])
def test_an_empty_or_huge_question_is_refused(host, say, question, message):
    with pytest.raises(PsosError, match=message):
        say(question)
    assert host.conversations.find() == []


def test_two_compartments_never_meet_in_one_chat(host, say):
    host.librarian.add_domain("legal", compartment=True)
    chat = say("Anything?", setup=Setup(scope=Scope(domains=("health",)))).chat
    for domains in (("legal",), ("health", "legal")):
        with pytest.raises(PsosError, match=r"kept (in health|there)"):
            say("Anything?", chat, Setup(scope=Scope(domains=domains)))
