"""What can be done with the selected documents."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import ask_text, pick_target
from psos.app.ui.forgetting import offer_to_forget
from psos.app.ui.widgets import Button, MenuButton, add_action, row
from psos.vault.library.documents import Document


class DocumentActions(QWidget):
    def __init__(self, desk: Desk, selected: Callable[[], list[Document]]) -> None:
        super().__init__()
        self._desk, self._selected, self._librarian = desk, selected, desk.host.librarian
        ask = Button("Ask only these", self._ask, picture="chat-circle-text")
        remove = Button("Remove", self.remove, "danger")
        self.setLayout(row(ask, MenuButton("More", self._offer_more), None, remove))

    def view(self) -> None:
        for document in self._selected()[:1]:
            self._desk.view_wanted.emit(document.id, 0, "")

    def remove(self) -> None:
        if documents := self._selected():
            offer_to_forget(self, self._desk, lambda: self._librarian.custody.loss_of(documents))

    def _ask(self) -> None:
        self._desk.question_wanted.emit(self._librarian.library.scope_of(self._selected()))

    def _offer_more(self, menu: QMenu) -> None:
        documents, overview = self._selected(), self._desk.overview
        if len(documents) == 1:
            add_action(menu, "Open", self.view)
            add_action(menu, "Save a copy…", lambda: self._save(documents[0]))
        domains = menu.addMenu("Move to")
        for domain in overview.domains:
            move = partial(self._librarian.move, documents, domain.name)
            add_action(
                domains,
                domain.name,
                partial(self._desk.change, move),
                all(d.domain == domain.name for d in documents),
            )
        collections = menu.addMenu("Collections")
        for name in overview.collections:
            inside = all(name in document.collections for document in documents)
            add_action(collections, name, partial(self._collect, documents, name, not inside), inside)
        create = partial(self._collect, documents)
        add_action(collections, "New collection…", lambda: ask_text(self, "New collection", "Create", create))

    def _collect(self, documents: list[Document], name: str, member: bool = True) -> None:
        self._desk.change(lambda: self._librarian.library.collect(documents, name, member))

    def _save(self, document: Document) -> None:
        def write(file: Path) -> None:
            self._desk.change(lambda: file.write_bytes(self._librarian.original(document)))

        pick_target(self, "Save an unencrypted copy", write, document.name)
