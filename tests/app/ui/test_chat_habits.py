"""Attaching, editing, private chats and importing, in the window."""

import re

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton

from tests.chatgpt_exports import conversation, export
from tests.stores import changes, contents

RENT = "What is the monthly rent?"


def drop(owner, path):
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(path)])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    owner.workspace.chat.dropEvent(event := QDropEvent(QPointF(), Qt.DropAction.CopyAction, dragged, *keys))
    return event.isAccepted()


def rest(owner):
    owner.wait(lambda: owner.workspace.desk.background.is_idle)


def test_typing_after_a_click_in_the_transcript_goes_to_the_message(owner):
    page = owner.workspace.chat
    owner.qtbot.keyClick(page.transcript, "a")
    owner.qtbot.keyClick(page.transcript, "b", Qt.KeyboardModifier.ControlModifier)
    assert page.composer.input.toPlainText() == "a"


def test_a_calendar_of_either_ending_is_left_to_the_window(owner, write):
    assert [drop(owner, write(name, "text")) for name in ("a.ics", "a.ical", "a.txt")] == [False, False, True]
    rest(owner)


def test_a_dropped_file_answers_a_question_that_is_sent_at_once(owner, write):
    drop(owner, write("lease.txt", "The monthly rent is 940 euros."))
    page = owner.workspace.chat
    page.composer.input.setPlainText(RENT)
    page.composer.submitted.emit()
    owner.sees("Confident")
    owner.pick("What to ask", "Leave out lease.txt")
    assert page.composer.choices.setup.scope.documents == ()


def test_an_edit_branches_and_the_arrows_lead_back(owner, engine):
    engine.replies["chat"], box = ["Red.", "Round.", "Yellow."], owner.workspace.chat.composer.input
    owner.pick("What to ask", "General chat, unverified")
    for question in ("Apples?", "Shape?"):
        owner.ask(question)
    owner.sees("Round.")
    owner.find(QAbstractButton, "Send")
    box.setPlainText("Half a thought")
    page = owner.workspace.chat
    page.composer.edit(page.transcript.turns[0])
    assert box.toPlainText() == "Apples?"
    owner.ask("Lemons?")
    owner.sees("Yellow.")
    owner.sees("Branch 2 of 2")
    assert ("Round." in owner.screen(), box.toPlainText()) == (False, "Half a thought")
    owner.find(QAbstractButton, "Send")
    owner.click("Earlier branch")
    owner.sees("Round.")
    owner.click("Edit this message")
    owner.click("Cancel the edit")
    assert ("Yellow." in owner.screen(), box.toPlainText()) == (False, "Half a thought")


@pytest.mark.parametrize("leaving", ["Lock", "New chat"])
def test_a_private_chat_is_marked_stores_nothing_and_ends_in_mid_reply(owner, engine, leaving):
    engine.replies["chat"], engine.pause_after_words = "Zebras have stripes", 1
    rest(owner)
    page, host = owner.workspace.chat, owner.window.host
    before = contents(host)
    owner.click("Private chat")
    owner.sees("Nothing here is stored")
    owner.pick("What to ask", "General chat, unverified")
    owner.ask("Tell me a riddle?")
    owner.sees("Zebras")
    page.composer.input.setPlainText("And another riddle?")
    owner.click(leaving)
    owner.wait(lambda: not page.is_answering)
    assert (page.transcript.turns, page.is_in_use) == ([], False)
    changed = changes(before, contents(host))  # by the window's own upkeep, if at all
    assert not {"chat", "turn"} & {table for _, table in changed}
    assert not re.search('riddle|Zebras|"ahead"', str(changed))


def test_a_dropped_export_is_imported_and_opens_at_a_turn(owner, tmp_path):
    said = [f"Words {number}." for number in range(140)]
    drop(owner, export(tmp_path / "e.zip", conversation("Bread", *said), "junk"))
    owner.click("Import")
    owner.sees("1 conversation and 140 messages added; 1 not read.")
    page, chats = owner.workspace.chat, owner.window.host.conversations
    owner.wait(lambda: page.chats.list.count())
    rest(owner)
    page.open(chat := chats.find()[0].id, chats.turns(chat)[3].id)
    owner.sees("Words 6.")
    assert (page.chats.list.currentItem().text(), "Words 138." in owner.screen()) == ("Bread", False)


def test_a_quote_of_chatgpt_says_whose_words_it_is(owner, engine, tmp_path):
    engine.spans = ["940 euros"]
    drop(
        owner,
        export(tmp_path / "e.zip", conversation("Flat", "Tell me.", "The monthly rent is **940 euros**.")),
    )
    owner.click("Import")
    owner.wait(lambda: owner.workspace.desk.overview.documents)
    owner.ask("What is the monthly rent?")
    owner.sees("From your chat with ChatGPT, unverified: Flat")
    assert "The monthly rent is 940 euros.”" in owner.screen()
