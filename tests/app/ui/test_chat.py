import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextCursor, QTextDocument
from PySide6.QtWidgets import QLabel

from psos.app.chatting.talk import Setup
from psos.app.ui.chat.markdown import blocks
from psos.app.ui.quote_card import QuoteCard
from psos.app.ui.viewer.text import PART_CHARS
from psos.core.inference.ahead import Ahead
from tests import files

RENT = "The monthly rent is 940 euros."


def highlighted(viewer):
    cursor, text = QTextCursor(viewer.text.document()), ""
    while cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor):
        if cursor.charFormat().background().style() != Qt.BrushStyle.NoBrush:
            text += cursor.selectedText()
        cursor.clearSelection()
    return text.strip()  # a line break takes the format of the text after it


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lease.pdf", files.pdf(["The cover.", f"Some terms. {RENT} More terms."])),
        ("lease.txt", "Smile 🙂 and go on.\n\n" * (PART_CHARS // 10) + RENT),
    ],
    ids=["second page", "far into a long text"],
)
def test_a_click_on_the_citation_shows_it_highlighted(owner, write, name, content):
    owner.add(write(name, content))
    owner.ask("What is the monthly rent?")
    owner.click("Open the source", QuoteCard)
    viewer = owner.workspace.viewer
    owner.wait(lambda: viewer.isVisible() and viewer.text.textCursor().position())
    if name.endswith(".pdf"):
        owner.click("Show text")
    assert highlighted(viewer) == RENT
    owner.wait(lambda: viewer.text.viewport().rect().contains(viewer.text.cursorRect()))
    viewer.setFixedWidth(viewer.width() + 250)
    owner.wait(lambda: viewer.text.viewport().width() > 400)
    owner.wait(lambda: viewer.text.viewport().rect().contains(viewer.text.cursorRect()))


def test_a_quote_that_an_edit_removed_is_not_highlighted_elsewhere(owner, write):
    owner.add(write("lease.txt", RENT))
    owner.ask("What is the monthly rent?")
    owner.sees("Confident")
    owner.add(write("lease.txt", "The lease has ended, and nothing more is owed."))
    owner.click("Open the source", QuoteCard)
    owner.sees("no longer holds this quote")
    assert highlighted(owner.workspace.viewer) == ""


def test_a_declined_question_can_go_to_the_model_alone(owner, write, engine):
    owner.add(write("lease.txt", RENT))
    engine.replies["chat"] = "Lima."
    owner.ask("What is the capital of Peru?")
    owner.sees("Not in your documents.")
    owner.click("Ask the model without documents")
    owner.sees("Unverified")
    assert "Lima." in owner.screen()


def test_stop_keeps_the_words_so_far_and_retry_answers_again(owner, engine):
    engine.replies["chat"], engine.pause_after_words = "one two three", 2
    owner.pick("What to ask", "General chat, unverified")
    owner.ask("Count")
    owner.sees("one two")
    owner.click("Stop the answer")
    owner.sees("Stopped")
    engine.pause_after_words = None
    owner.click("Answer again")
    owner.sees("Unverified")
    owner.click("Copy the answer")
    assert QGuiApplication.clipboard().text() == "one two three"


def test_a_code_block_is_copied_exactly(owner, engine):
    engine.replies["chat"] = "Try **this**:\n\n```python\nif a < b:\n    print('&')\n```"
    owner.pick("What to ask", "General chat, unverified")
    owner.ask("How?")
    owner.sees("Unverified")
    owner.click("Copy the code")
    assert QGuiApplication.clipboard().text() == "if a < b:\n    print('&')\n"
    assert "<strong>this</strong>" in owner.screen()


@pytest.mark.parametrize(
    "markup",
    [
        "![x](http://127.0.0.1:1/a.png)",
        '<img src="http://127.0.0.1:1/a.png">',
        "[x](file:///a)",
        "<b>bold</b>",
    ],
)
def test_images_links_and_html_in_a_reply_stay_text(qapp, markup):
    document = QTextDocument()
    document.setHtml(blocks(markup)[0].html)
    assert document.toPlainText() == markup


def test_markup_in_a_document_or_its_name_stays_text(owner, write):
    owner.add(write("<b>a.txt", "The monthly rent is <i>940 euros</i>."))
    owner.ask("What is the <i>monthly rent?")
    owner.sees("Confident")
    marked_up = [label for label in owner.visible(QLabel) if "<" in label.text()]
    assert [label.textFormat() for label in marked_up] == [Qt.TextFormat.PlainText] * 3


def test_a_question_that_is_refused_stays_in_the_box(owner):
    owner.ask("why " * 600)
    owner.sees("over 2,000 characters")
    assert owner.workspace.chat.composer.input.toPlainText() == "why " * 600


def test_a_chat_is_renamed_searched_and_deleted(owner):
    owner.ask("Anything?")
    owner.sees("Not in your documents.")
    chats = owner.workspace.chat.chats.list
    owner.click("Rename")
    owner.type("Name", "First try")
    owner.click("Rename")
    owner.wait(lambda: chats.item(0).text() == "First try")
    owner.type("Search chats", "second")
    owner.sees("No chat matches.")
    owner.type("Search chats", "first")
    owner.click("Delete")
    owner.click("Delete")
    owner.wait(lambda: not chats.count())
    assert owner.window.host.conversations.find() == []


def test_a_question_sent_during_an_answer_goes_next(owner, engine):
    engine.replies["chat"], engine.pause_after_words = ["one two", "three"], 1
    owner.pick("What to ask", "General chat, unverified")
    owner.ask("Count")
    owner.sees("one")
    box = owner.workspace.chat.composer.input
    box.setPlainText("Go on")
    owner.qtbot.keyClick(box, Qt.Key.Key_Return)
    engine.pause_after_words = None
    owner.sees("three")
    assert box.toPlainText() == ""


def test_a_question_is_read_ahead_at_its_question_mark_and_an_order_starts_nothing(
    owner, write, engine, folder
):
    owner.add(write("lease.txt", "The monthly rent is 940 euros."))
    host, box = owner.window.host, owner.workspace.chat.composer.input
    box.setPlainText("What is the monthly rent?")
    owner.wait(
        lambda: any(getattr(job, "question", "") == "What is the monthly rent?" for job in engine.jobs)
    )
    host.conversations.read_ahead(None, "Delete a.txt", Setup(workspace=str(folder)), Ahead())
    assert (host.conversations.find(), host.tasks.recent()) == ([], [])
