from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from psos.app import follower, model_setup, reindexing
from psos.app.ui.library.table import AUTHORS, COLLECTIONS, DocumentTable
from psos.app.ui.model_chooser import ModelChooser
from psos.app.ui.quote_card import QuoteCard
from psos.core.inference.jobs import Role
from psos.core.inference.shelf import Shelf, Shelved
from psos.vault.library import mirror


@pytest.fixture
def table(owner, write):
    write("garden.txt", "The monthly rent of the garden is 20 euros.")
    owner.add(write("lease.txt", "The monthly rent is 940 euros.").parent)
    owner.click("Library")
    table = owner.workspace.library.table
    owner.wait(lambda: table.model().rowCount() == 2)
    table.selectRow(1)
    return table


def test_a_dropped_folder_goes_to_the_chosen_domain_and_a_bad_file_is_named(owner, write):
    write("bad.pdf", b"%PDF-1.4 cut")
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(str(write("lease.txt", "The rent is 940 euros.").parent))])
    drop = QDropEvent(
        QPointF(),
        Qt.DropAction.MoveAction | Qt.DropAction.CopyAction,
        dragged,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    owner.workspace.dropEvent(drop)
    assert drop.dropAction() is Qt.DropAction.CopyAction
    owner.find(QComboBox, "Domain").setCurrentText("work")
    owner.click("Add")
    owner.sees("1 file added, 1 could not be read.")
    owner.click("Details")
    assert "bad.pdf" in owner.find(QPlainTextEdit, "Details").toPlainText()
    assert [document.domain for document in owner.window.host.librarian.library.documents()] == ["work"]


def test_search_shows_passages_that_open_their_document(owner, table):
    owner.type("Search inside", "garden")
    owner.click("Open the source garden.txt", QuoteCard)
    owner.wait(owner.workspace.viewer.isVisible)
    assert "20 euros" in owner.workspace.viewer.text.toPlainText()


def test_a_question_can_be_put_to_chosen_files_only(owner, table, engine):
    engine.spans = ["940 euros", "20 euros"]
    table.selectRow(0)
    owner.click("Ask only these")
    owner.ask("What is the monthly rent?")
    owner.sees("Confident")
    assert "20 euros" in owner.screen()
    assert "940" not in owner.screen()


def test_a_document_is_moved_and_collected(owner, table):
    owner.pick("More", "Move to", "finance")
    owner.wait(lambda: table.selected()[0].domain == "finance")
    owner.pick("More", "Collections", "New collection…")
    owner.type("Name", "Flat")
    owner.click("Create")
    owner.wait(lambda: table.selected()[0].collections)
    assert [table.model().index(1, column).data() for column in range(3)] == ["lease.txt", "finance", "Flat"]


def test_removing_shows_what_derives_from_a_document_and_takes_it_off_the_screen(owner, table):
    owner.click("Chat")
    owner.ask("What is the monthly rent?")
    owner.sees("Confident")
    owner.click("Library")
    owner.click("Remove")
    owner.sees("1 document, 1 answer")
    owner.click("Remove")
    owner.click("Chat")
    owner.sees("Removed with what")
    assert "940" not in owner.screen()


def test_shredding_a_domain_needs_its_name(owner, table):
    owner.open_settings("Your data")
    owner.click("Shred personal")
    owner.sees("the personal domain, 2 documents")
    owner.type("Type", "personal")
    owner.click("Shred")
    owner.wait(lambda: not table.model().rowCount())
    assert owner.window.host.librarian.library.documents() == []


def test_a_watched_folder_is_followed_and_a_missing_one_is_named(owner, write, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(follower, "POLL_SECONDS", 0.05)
    folder = write("lease.txt", "The rent is 940 euros.").parent
    owner.click("Library")
    owner.workspace.indexing.offer([folder])
    owner.click("Watch this folder")
    owner.click("Add")
    owner.sees("1 file added")
    write("garden.txt", "The garden is shared.")
    owner.sees("2 documents")
    folder.rename(tmp_path / "aside")
    owner.sees("looks unplugged")
    owner.click("Show folders")
    owner.click("Stop watching")
    owner.sees("No folder is watched")
    assert owner.workspace.library.table.model().rowCount() == 2


def test_the_multilingual_embedder_is_offered_and_takes_over(owner, write, monkeypatch):
    host = owner.window.host
    (path := host.places.models / "many.gguf").write_text("many")
    monkeypatch.setattr(reindexing, "ENGLISH", "scripted-embedding")
    monkeypatch.setattr(Shelf, "obtain", lambda _, name, *rest: Shelved(name, Role.SEARCH, path))
    monkeypatch.setattr(model_setup, "self_test", lambda door: SimpleNamespace(passed=True))
    owner.add(
        write("piso.txt", "El piso está en la segunda planta y el alquiler se paga antes del día cinco.")
    )
    owner.click("Library")
    owner.sees("not in English")
    owner.click("Search in many languages")
    owner.wait(lambda: Role.SEARCH in host.models.active())
    assert "not in English" not in owner.screen()


def test_the_icons_are_made_again_for_another_theme(table):
    table.model().index(0, 0).data(Qt.ItemDataRole.DecorationRole)
    assert table.model().icon.cache_info().currsize
    table.changeEvent(QEvent(QEvent.Type.StyleChange))
    assert not table.model().icon.cache_info().currsize


def test_a_sole_author_is_named_in_full_and_an_empty_column_leaves_its_room(owner, write):
    owner.add(write("a.txt", "Bread."))
    owner.click("Library")
    (table,), (document,) = owner.visible(DocumentTable), owner.workspace.desk.overview.documents
    table.fill([replace(document, authors=("Mill Lane Collective",))])
    assert table.model().index(0, AUTHORS).data() == "Mill Lane Collective"
    assert table.isColumnHidden(COLLECTIONS)
    table.fill([replace(document, collections=("Food",))])
    assert not table.isColumnHidden(COLLECTIONS)


def test_a_model_that_another_vault_has_fetched_is_not_called_a_download(owner, places):
    (places.models / "smollm2-135m-q8_0.gguf").touch()
    owner.open_settings("Model")
    owner.visible(ModelChooser)[0].refresh()
    owner.sees("Only for trying things out. It is on this computer.")
