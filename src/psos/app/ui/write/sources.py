"""Chooses what a draft is written from."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.widgets import MenuButton, add_action, field, literal, tooltip
from psos.text.counting import counted
from psos.vault.library.library import Scope

WIDEST = 190


class SourceChooser(MenuButton):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Sources", self._offer, "quiet", "books")
        self._desk = desk
        self.choose(Scope())

    def choose(self, scope: Scope | None) -> None:
        """None is for no sources."""
        self.scope, described = scope, self._described(scope)
        shown = self.fontMetrics().elidedText(described, Qt.TextElideMode.ElideMiddle, WIDEST)
        self.setText(f" {literal(shown)}")
        self.setAccessibleName(f"Sources: {described}")

    def _described(self, scope: Scope | None) -> str:
        if not scope:
            return "No sources, unverified"
        if scope.documents:
            names = [d.name for d in self._desk.overview.documents if d.id in scope.documents]
            return names[0] if len(names) == 1 else counted(len(names), "document")
        if scope.collection:
            return f"Collection: {scope.collection}"
        if len(scope.domains) > 1:
            return f"All documents, with {scope.domains[-1]}"
        return f"Only {scope.domains[0]}" if scope.domains else "All documents"

    def _offer(self, menu: QMenu) -> None:
        overview = self._desk.overview
        usual = tuple(domain.name for domain in overview.domains if not domain.compartment)
        add_action(menu, "Choose documents…", self._pick)
        groups: tuple[list[Scope | None], ...] = (
            [Scope(), *(Scope(domains=(*usual, d.name)) for d in overview.domains if d.compartment)],
            [Scope(domains=(domain.name,)) for domain in overview.domains],
            [Scope(collection=name) for name in overview.collections],
            [None],
        )
        for group in groups:
            menu.addSeparator()
            for scope in group:
                add_action(menu, self._described(scope), partial(self.choose, scope), scope == self.scope)

    def _pick(self) -> None:
        documents, search, listed = self._desk.overview.documents, field("Find by name"), QListWidget()
        listed.setAccessibleName("Documents")
        listed.setUniformItemSizes(True)
        items = [QListWidgetItem(f"{d.name} ({d.domain})", listed) for d in documents]
        for document, item in zip(documents, items, strict=True):
            chosen = self.scope and document.id in self.scope.documents
            item.setCheckState(Qt.CheckState.Checked if chosen else Qt.CheckState.Unchecked)
            item.setToolTip(tooltip(document.paths[0]))

        def narrow(typed: str) -> None:
            for item in items:
                item.setHidden(typed.casefold() not in item.text().casefold())

        def submit(form: Form) -> None:
            ticked = [
                d for d, i in zip(documents, items, strict=True) if i.checkState() is Qt.CheckState.Checked
            ]
            if not ticked:
                return form.complain(
                    "Tick a document." if documents else "Add documents in the Library first."
                )
            self.choose(self._desk.host.librarian.library.scope_of(ticked))
            return form.accept()

        search.textChanged.connect(narrow)
        Form(self.window(), "Write from these documents", [search, listed], "Choose", submit)
