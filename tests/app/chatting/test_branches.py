from contextlib import closing

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from psos.app.chatting.talk import Setup
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import migrations
from psos.vault.branches import branch_through
from psos.vault.store import Store

GENERAL = Setup(general=True)


@pytest.fixture
def say(host, engine):
    engine.replies["chat"] = "Yes."
    return lambda chat, words, **edit: host.conversations.say(chat, words, GENERAL, Watch(), **edit)


def questions(host, chat):
    return [turn.question for turn in host.conversations.turns(chat)]


def test_an_edit_sees_only_what_came_before_it_and_the_original_stays_whole(host, say, engine):
    chat = say(None, "One").chat
    two, _ = say(chat, "Two"), say(chat, "Three")
    edit = say(chat, "Zwei", instead_of=two.id)
    assert [message.text for message in engine.prompts("chat")[-1].messages[1:]] == ["One", "Yes.", "Zwei"]
    assert (questions(host, chat), edit.versions) == (["One", "Zwei"], (two.id, edit.id))
    host.conversations.switch(chat, two.id)
    say(chat, "Four")
    assert questions(host, chat) == ["One", "Two", "Three", "Four"]
    assert [found.id for found in host.conversations.find("zwei")] == [chat]
    with pytest.raises(PsosError, match="no message"):
        say(say(None, "Another").chat, "Stray", instead_of=two.id)


def test_a_clock_that_is_put_back_does_not_reorder_a_chat(host, say):
    chat = say(None, "One").chat
    with time_machine.travel(1_000_000_000):
        say(chat, "Two")
    assert questions(host, chat) == ["One", "Two"]


def test_forgetting_reaches_an_answer_that_is_set_aside(host, add, say, engine):
    lease, engine.spans = add("lease.txt", "The rent is 940 euros."), ["940 euros"]
    first = host.conversations.say(None, "What is the rent?", Setup(), Watch())
    say(first.chat, "Hello", instead_of=first.id)
    host.librarian.forget(host.librarian.custody.loss_of([lease]))
    texts = [turn.answer.text for turn in host.conversations.every_turn(first.chat)]
    assert (first.answer.text, texts) == ("940 euros", ["", "Yes."])


@given(st.lists(st.integers(0, 50), min_size=1, max_size=20), st.integers(0, 50))
def test_a_branch_runs_from_a_root_through_the_turn_to_a_leaf(choices, chosen):
    parents = {str(turn): str(choice % turn or "") for turn, choice in enumerate(choices, 1)}
    branch = branch_through(parents, turn := str(1 + chosen % len(choices)))
    assert turn in branch
    assert branch[0] not in parents.values()
    assert [parents[one] for one in branch] == [*branch[1:], ""]


def test_the_chats_of_an_earlier_release_each_become_one_branch(tmp_path):
    turns = "('b', 'x', 2, '', '', ''), ('c', 'y', 1, '', '', ''), ('a', 'x', 1, '', '', '')"
    with (
        closing(Store(tmp_path / "a.db", bytes(32), migrations.DOMAIN[:6], new=True)) as old,
        old.writing() as session,
    ):
        session.connection().exec_driver_sql("INSERT INTO chat VALUES ('x', '', 0, ''), ('y', '', 0, '')")
        session.connection().exec_driver_sql(f"INSERT INTO turn VALUES {turns}")
    with closing(Store(tmp_path / "a.db", bytes(32), migrations.DOMAIN)) as new:
        rows = new.rows("SELECT id, parent, aside FROM turn ORDER BY id")
    assert rows == [("a", "", 0), ("b", "a", 0), ("c", "", 0)]


def test_commands_edit_list_and_switch(host, say, psos):
    chat = say(say(None, "One").chat, "Two").chat
    host.close()
    assert psos("chat", "edit", chat, "Eins", "--turn", 3).status == 1
    edit = psos("chat", "edit", chat, "Eins", "--turn", 1, "--json").json
    assert (edit["status"], len(edit["versions"])) == ("unverified", 2)
    old, new = psos("chat", "branches", chat, "--json").json
    assert [(b["question"], b["turns"], b["in_sight"]) for b in (old, new)] == [
        ("One", 2, False),
        ("Eins", 1, True),
    ]
    assert [turn["question"] for turn in psos("chat", "switch", chat, old["id"], "--json").json] == [
        "One",
        "Two",
    ]
