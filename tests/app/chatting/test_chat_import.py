import json
from collections import Counter

import pytest

from psos.agents.answering.answer import Status
from psos.app.chatting import importing
from psos.errors import Cancelled
from psos.progress import Watch
from tests.chatgpt_exports import BEGAN, conversation, export

BREAD = ("How long does sourdough rise?", "Sourdough rises for nine hours.")
MORE = ("And rye?", "Rye needs twelve.")


@pytest.fixture
def bring(host, tmp_path):
    def bring(*conversations, domain="personal"):
        outcome = host.chat_import.chatgpt(export(tmp_path / "e.zip", *conversations), Watch(), domain)
        return outcome.conversations, outcome.messages

    return bring


def only(host):
    (chat,) = host.conversations.find()
    return chat.id


def words(turns):
    return tuple(text for turn in turns for text in (turn.question, turn.answer.text) if text)


def test_a_conversation_is_listed_found_read_and_continued(host, bring, search, engine):
    title = "Bread / " + "long " * 20 + "title"
    assert bring(conversation(title, *BREAD), conversation(title, *BREAD)) == (1, 2)
    (chat,) = host.conversations.find("NINE hours")
    (turn,) = host.conversations.turns(chat.id)
    assert (chat.title, chat.updated, turn.asked) == (title, BEGAN + 2, BEGAN)
    assert (words([turn]), turn.answer.status) == (BREAD, Status.UNVERIFIED)
    assert BREAD[1] in search("sourdough")[0]
    engine.replies["chat"] = "Overnight."
    host.conversations.say(chat.id, "In short?", host.conversations.setup(chat.id), Watch())
    assert [message.text for message in engine.prompts("chat")[0].messages[1:]] == [*BREAD, "In short?"]


def test_a_later_export_adds_only_its_new_messages(host, bring, search):
    exports = [conversation("Bread", *(BREAD + MORE)[:count]) for count in (1, 1, 4, 2, 4)]
    assert [bring(one) for one in exports] == [(1, 1), (0, 0), (0, 3), (0, 0), (0, 0)]
    assert words(host.conversations.every_turn(only(host))) == BREAD + MORE
    assert len(search("sourdough rye")) == len(host.librarian.library.documents()) == 1
    assert MORE[1] in search("rye")[0]


def test_what_went_another_way_becomes_a_branch_and_the_owner_keeps_their_place(host, bring, engine):
    chats, engine.replies["chat"] = host.conversations, "Mine."
    bring(conversation("Bread", *BREAD))
    assert bring(again := conversation("Bread", BREAD[0], "Ten hours.")) == (0, 1)
    chats.retry(chat := only(host), chats.setup(chat), Watch())
    assert bring(again, conversation("Bread", *BREAD, *MORE)) == (0, 2)
    (turn,) = chats.turns(chat)
    assert (turn.answer.text, len(turn.versions)) == ("Mine.", 3)
    chats.switch(chat, turn.versions[0])
    assert words(chats.turns(chat)) == BREAD + MORE


def test_a_compartment_keeps_its_conversations_when_they_come_again(host, bring, search, engine):
    bring(conversation("Bread", *BREAD), domain="health")
    assert bring(conversation("Bread", *BREAD, *MORE)) == (0, 2)
    assert (host.conversations.find()[0].domain, search("rye")) == ("health", [])
    assert search("rye", domains=("health",))
    host.conversations.say(chat := only(host), "In short?", host.conversations.setup(chat), Watch())
    assert MORE[1] in [message.text for message in engine.prompts("chat")[0].messages]


def test_forgetting_the_transcript_erases_the_replies_and_deleting_the_chat_forgets_it(host, bring, search):
    bring(bread := conversation("Bread", *BREAD))
    host.librarian.forget(host.librarian.custody.loss_of(host.librarian.library.documents()))
    assert words(host.conversations.turns(only(host))) == BREAD[:1]
    assert bring(bread) == (0, 1)
    assert words(host.conversations.every_turn(only(host))) == BREAD
    host.conversations.delete(only(host))
    assert (search("sourdough"), host.librarian.library.documents()) == ([], [])


def test_an_import_that_was_stopped_goes_on_where_it_ended(host, bring, monkeypatch, tmp_path):
    monkeypatch.setattr(importing, "BATCH", 2)
    five, watch, store = (
        [conversation(f"Bread {n}", *BREAD) for n in range(5)],
        Watch(),
        host.chat_import._store,
    )
    monkeypatch.setattr(host.chat_import, "_store", lambda changes: (store(changes), watch.cancel()))
    with pytest.raises(Cancelled):
        host.chat_import.chatgpt(export(tmp_path / "e.zip", *five), watch)
    assert bring(*five) == (3, 6)


def test_a_bad_conversation_and_a_cut_list_are_named_and_the_others_go_on(psos, made, tmp_path):
    circle = conversation("Circle", *BREAD)
    circle["mapping"]["root"]["parent"] = BREAD[1]
    cut = json.dumps([conversation("Rye", *MORE), conversation("Lost", *MORE)]).encode()[:-40]
    files = {
        "conversations-000.json": cut,
        "conversations-001.json": [circle, 7, conversation("Bread", *BREAD)],
    }
    run = psos("import", "chatgpt", export(tmp_path / "e.zip", files=files), "--domain", "work", "--json")
    assert (run.status, run.json["conversations"], run.json["messages"]) == (1, 2, 4)
    assert [failure["conversation"] for failure in run.json["failed"]] == [
        "conversations-000.json, from conversation 2 on",
        "Conversation 2, “Circle”",
        "Conversation 3",
    ]
    assert {chat["domain"] for chat in psos("chat", "list", "--json").json} == {"work"}


def test_the_tallies_of_terms_are_true_after_chats_arrive_and_grow_together(host, bring):
    bring(conversation("a", *BREAD))
    bring(conversation("b", *BREAD), conversation("a", *BREAD, *MORE), conversation("c", *MORE))
    rows = host.vault.domain("personal").store.rows
    held = [{"", *terms.split()} for (terms,) in rows("SELECT terms FROM keyword")]
    assert len(held) == 3
    assert dict(rows("SELECT * FROM keyword_tally")) == Counter(term for terms in held for term in terms)
