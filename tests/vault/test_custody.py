import json
from contextlib import closing

import pytest
from sqlalchemy import text

from psos.agents.answering.answer import Status
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.progress import Watch
from psos.vault.keys import Keys
from psos.vault.library.library import Scope

SECRET = "The safe's code is zebra77."


@pytest.fixture
def chat(host, engine):
    engine.spans = ["zebra77"]
    return lambda question="What is the safe's code?", chat=None, **setup: host.conversations.say(
        chat, question, Setup(**setup), Watch()
    )


def everything_stored(host):
    """Every row of every table, FTS5's own included."""
    rows = []
    for store in (host.vault.system, *(domain.store for domain in host.vault.domains())):
        with store.reading() as session:
            run = session.connection().execute
            for (table,) in run(text("SELECT name FROM sqlite_master WHERE type = 'table'")).all():
                rows += run(text(f"SELECT * FROM {table}")).all()
    return repr([tuple(row) for row in rows])


def test_forgetting_shows_and_removes_the_answers_made_from_a_document(host, add, chat, search):
    document = add("safe.txt", SECRET, "work")
    turn = chat()
    assert "zebra77" in everything_stored(host)
    loss = host.librarian.custody.loss_of([document])
    assert [answer.question for answer in loss.answers] == [turn.question]
    host.librarian.forget(loss)
    assert host.conversations.turns(turn.chat)[0].answer.status is Status.ERASED
    assert search("safe code") == []
    assert "zebra77" not in everything_stored(host)


def test_a_general_reply_that_saw_an_answer_derives_from_its_document(host, add, chat, engine):
    document = add("safe.txt", SECRET)
    engine.replies["chat"] = "You said zebra77."
    chat("Repeat that", chat().chat, general=True)
    host.librarian.forget(host.librarian.custody.loss_of([document]))
    assert "zebra77" not in everything_stored(host)


def test_an_answer_whose_source_is_forgotten_meanwhile_is_not_kept(host, add, engine):
    document = add("safe.txt", SECRET)
    engine.spans = ["zebra77"]

    def forget_once(turn):
        if turn.answer.citations and host.librarian.library.documents():
            host.librarian.forget(host.librarian.custody.loss_of([document]))

    turn = host.conversations.say(None, "What is the safe's code?", Setup(), Watch(), forget_once)
    assert turn.answer.status is Status.ERASED
    assert "zebra77" not in everything_stored(host)


def test_an_answer_from_an_old_version_goes_with_the_new_one(host, add, chat):
    add("safe.txt", SECRET)
    chat()
    host.librarian.forget(host.librarian.custody.loss_of([add("safe.txt", "The safe was sold.")]))
    assert "zebra77" not in everything_stored(host)


def test_forgetting_one_of_two_copies_keeps_the_other(host, add, search):
    first = add("old/safe.txt", SECRET).paths[0]
    second = add("new/safe.txt", SECRET).paths[1]
    host.librarian.forget(host.librarian.custody.loss_of_paths([first]))
    assert [document.paths for document in host.librarian.library.documents()] == [(second,)]


def test_shredding_destroys_the_key_and_the_file_and_keeps_the_audit_chain(places, host, add, chat):
    add("safe.txt", SECRET, "work")
    chat()
    old = host.vault.domain("work")
    host.librarian.forget(host.librarian.custody.loss_of_domain("work"))
    assert old.id not in json.loads((places.home / "keys.json").read_text())["domains"]
    assert not list(places.home.rglob(f"{old.id}*"))
    assert "zebra77" not in everything_stored(host)
    assert host.audit.verify().ok


def test_a_shredding_that_was_cut_short_is_finished_at_the_next_unlock(places, made, host, add, monkeypatch):
    add("safe.txt", SECRET, "work")
    file = host.vault.domain("work").store.path
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Keys, "destroy_domain", lambda *arguments: 1 / 0)
        host.vault.shred("work")
    host.close()
    with closing(Host(places, made[0])) as reopened:
        assert not file.exists()
        assert reopened.librarian.library.documents() == []


def test_a_moved_document_is_found_in_its_new_domain_only(host, add, search):
    host.librarian.move([add("safe.txt", SECRET, collection="home")], "work")
    assert (search("safe", domains=("personal",)), search("safe", domains=("work",))) == ([], [SECRET])
    assert search("safe", collection="home") == [SECRET]
    assert not host.librarian.unfinished()


def test_chats_follow_their_document_into_a_compartment(host, add, chat):
    document = add("safe.txt", SECRET)
    turn = chat()
    host.librarian.move([document], "health")
    assert [found.domain for found in host.conversations.find()] == ["health"]
    assert host.conversations.turns(turn.chat) == [turn]


def test_a_chat_that_includes_a_compartment_is_kept_there(host, add, chat):
    add("safe.txt", SECRET, "health")
    first = chat()
    assert first.answer.status is Status.DECLINED
    assert chat(chat=first.chat, scope=Scope(domains=("personal", "health"))).answer.text == "zebra77"
    assert [found.domain for found in host.conversations.find()] == ["health"]


def test_a_refusal_that_names_a_document_goes_with_it(host, add, chat):
    document = add("pills.csv", "Date,Drug,Cost\n2024-03-20,Forte Zebra77,5\n2024-04-20,Tea,3")
    assert "Zebra77" in chat("How much did I spend on forte in June?").answer.note
    host.librarian.forget(host.librarian.custody.loss_of([document]))
    assert "Zebra77" not in everything_stored(host)


def test_a_loss_is_reckoned_again_when_it_is_carried_out(host, add, chat):
    moved = add("other.txt", "Something else.")
    removal, shredding = (
        host.librarian.custody.loss_of([moved]),
        host.librarian.custody.loss_of_domain("work"),
    )
    host.librarian.move([moved], "finance")
    add("safe.txt", SECRET, "work")
    chat()
    for loss in (removal, shredding):
        host.librarian.forget(loss)
    assert host.librarian.library.documents() == []
    assert "zebra77" not in everything_stored(host)


def test_a_chat_follows_a_document_that_is_moved_in_mid_answer(host, add, engine):
    document = add("safe.txt", SECRET)
    engine.spans = ["zebra77"]

    def move(turn):
        if turn.answer.citations:
            host.librarian.move([document], "health")

    host.conversations.say(None, "What is the safe's code?", Setup(), Watch(), move)
    assert [found.domain for found in host.conversations.find()] == ["health"]


def test_a_compartments_answer_is_not_history_for_a_question_without_it(add, chat, engine):
    add("safe.txt", SECRET, "health")
    first = chat(scope=Scope(domains=("health",)))
    chat("Repeat that", first.chat, general=True)
    assert "zebra77" not in repr(engine.prompts("chat"))


def test_the_name_of_a_forgotten_copy_is_forgotten(host, add):
    first = add("zebra77 results.txt", "All is well.").paths[0]
    add("plain.txt", "All is well.")
    host.librarian.forget(host.librarian.custody.loss_of_paths([first]))
    assert "zebra" not in everything_stored(host)
