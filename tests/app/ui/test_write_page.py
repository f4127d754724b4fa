import threading

import pytest
from PySide6.QtGui import QTextCursor

from psos.app.ui.desk import Desk
from psos.app.ui.quote_card import QuoteCard
from psos.app.ui.write.page import WritePage
from tests.app.ui.conftest import Owner

RETURN = "The deposit is returned within 30 days."
LONG, SHORT = "The rent is, as things stand, 940 euros.", "The rent is 940 euros."


@pytest.fixture
def page(qtbot, qapp, themed, host):
    desk = Desk(qapp, host)
    page = WritePage(desk)
    desk.setParent(page)
    qtbot.addWidget(page)
    page.desk = desk
    page.show()
    desk.refresh()
    return page


@pytest.fixture
def writer(qtbot, page):
    return Owner(qtbot, page)


@pytest.fixture
def held(engine, monkeypatch):
    """The model does not reply until this is set."""
    go, generate = threading.Event(), engine._generate
    monkeypatch.setattr(engine, "_generate", lambda *job: go.wait(20) and generate(*job))
    engine.replies["shorten"] = SHORT
    return go


def texts(host):
    return [draft.text for draft in host.writing.all()]


def test_typing_is_saved_as_it_goes_and_at_once_when_the_page_is_hidden(host, page, writer, qtbot):
    qtbot.keyClicks(page.editor, "Dear")
    writer.wait(lambda: texts(host) == ["Dear"] and page.drafts.list.count() == 1)
    qtbot.keyClicks(page.editor, " Anna")
    page.hide()
    assert texts(host) == ["Dear Anna"]


def test_a_draft_cites_and_its_citation_opens_the_document(add, engine, page, writer, qtbot):
    lease = add("lease.txt", RETURN)
    engine.replies["draft"] = RETURN
    writer.type("What to write", "a note on the deposit")
    writer.click("Draft")
    writer.wait(lambda: page.editor.text == f"{RETURN}[1]")
    with qtbot.waitSignal(page.desk.view_wanted) as wanted:
        writer.click("Open the source", QuoteCard)
    assert wanted.args == [lease.id, 0, RETURN]


def test_a_revision_of_the_selection_spares_what_is_typed_meanwhile_and_is_one_undo(page, writer, held):
    page.editor.setPlainText(f"🙂 Hello.\n{LONG}")
    page.editor.find(LONG)
    writer.click("Shorten")
    QTextCursor(page.editor.document()).insertText("Typed. ")
    held.set()
    writer.wait(lambda: page.editor.text == f"Typed. 🙂 Hello.\n{SHORT}")
    page.editor.undo()
    assert page.editor.text == f"Typed. 🙂 Hello.\n{LONG}"


def test_words_that_were_edited_meanwhile_stay_and_the_revision_is_offered(page, writer, held):
    page.editor.setPlainText(LONG)
    writer.click("Shorten")
    page.editor.setPlainText("Mine.")
    held.set()
    writer.click("Add at the end")
    assert page.editor.text == f"Mine.\n\n{SHORT}"


def test_stop_leaves_the_text_as_it_was(engine, page, writer):
    engine.replies["shorten"], engine.pause_after_words = SHORT, 2
    page.editor.setPlainText(LONG)
    writer.click("Shorten")
    writer.wait(lambda: page.outcome.words.toPlainText() == "The rent")
    writer.click("Stop writing")
    writer.sees("Stopped")
    assert page.editor.text == LONG


def test_switching_drafts_keeps_each_text_in_its_own(host, page, writer, qtbot):
    host.writing.create("First", None)
    qtbot.keyClicks(page.editor, "Second")
    writer.wait(lambda: page.drafts.list.count() == 2)
    qtbot.keyClicks(page.editor, "!")
    page.drafts.list.setCurrentRow(1)
    writer.wait(lambda: page.editor.text == "First")
    assert sorted(texts(host)) == ["First", "Second!"]


def test_the_open_draft_follows_a_change_or_a_removal_from_elsewhere(host, page, writer):
    page.editor.setPlainText("Mine")
    writer.sees("saved in")
    (draft,) = host.writing.all()
    host.writing.set_text(draft.id, "From a command")
    page.desk.refresh()
    writer.wait(lambda: page.editor.text == "From a command")
    host.writing.delete(draft.id)
    page.desk.refresh()
    writer.wait(lambda: page.editor.text == "")
    page.hide()
    assert texts(host) == []
