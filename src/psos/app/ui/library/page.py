"""The Library page: the documents, a search through them, and the files that could not be read."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget, QWidget

from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, listing
from psos.app.ui.library.actions import DocumentActions
from psos.app.ui.library.folders import WatchedFolders
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.library.notices import Notices
from psos.app.ui.library.table import DocumentTable
from psos.app.ui.quote_card import QuoteCard
from psos.app.ui.widgets import (
    Button,
    Label,
    MenuButton,
    add_action,
    clear,
    column,
    field,
    frame,
    led_by,
    row,
    scrolling,
)
from psos.text.counting import counted
from psos.text.sentences import HEADING, sentences
from psos.text.terms import terms
from psos.vault.library.library import Scope
from psos.vault.library.search import Hit
from psos.vault.vault import DEFAULT_DOMAIN

RESULTS = 30
PREVIEW_CHARS = 320
TYPING_PAUSE_MS = 250


def _preview(text: str, query: str) -> str:
    """The part of a passage that starts at its best sentence."""
    wanted = set(terms(query))
    start, _ = max(sentences(text), key=lambda span: len(wanted.intersection(terms(text[slice(*span)]))))
    shown = " · ".join(filter(None, HEADING.sub("", text[start:]).splitlines()))
    return shown if len(shown) <= PREVIEW_CHARS else f"{shown[:PREVIEW_CHARS].rstrip()}…"


class LibraryPage(QWidget):
    def __init__(self, desk: Desk, indexing: Indexing) -> None:
        super().__init__()
        self._desk, self._indexing, self._searches = desk, indexing, Latest(desk.background)
        self._scopes = [Scope()]
        self.search, self.filter, self.table = (
            field("Search inside your documents"),
            QComboBox(),
            DocumentTable(),
        )
        self.search.setClearButtonEnabled(True)
        self.filter.setAccessibleName("Show")
        self.filter.setMinimumWidth(170)
        self._actions, self._count = (
            DocumentActions(desk, self.table.selected),
            Label(kind="muted", wrap=False),
        )
        self._failed = Label()
        self._failures = frame(led_by(self._failed, Button("Show", self._show_failures), margin=8), "notice")
        self._results = column(spacing=8)
        self._listed, self._found = (
            frame(column(self.table, self._actions)),
            scrolling(column(self._results, None)),
        )
        self._empty, self._views = indexing.invitation(), QStackedWidget()
        for view in (self._empty, self._listed, self._found):
            self._views.addWidget(view)
        self._adding, self._finding = frame(row(*indexing.buttons())), frame(led_by(self.search, self.filter))
        self._notices = Notices(self, desk, indexing, self.show_folders)
        title = column(Label("Library", "title", wrap=False), self._count, spacing=2)
        header = row(title, None, MenuButton("Options", self._offer_options, "quiet"), self._adding)
        parts = (header, self._notices, self._failures, self._finding, self._views)
        layout = column(*parts, spacing=14, margin=24)
        layout.setStretch(4, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.search)

        pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        pause.timeout.connect(self._present)
        self.search.textChanged.connect(lambda: pause.start())
        self.filter.activated.connect(self._present)
        self.table.activated.connect(self._actions.view)
        self.table.selectionModel().selectionChanged.connect(self._enable_actions)
        QShortcut(
            QKeySequence("Del"), self.table, self._actions.remove, context=Qt.ShortcutContext.WidgetShortcut
        )
        desk.changed.connect(self._refresh)

    def watch_folder(self) -> None:
        self._indexing.watch_folder()

    def show_folders(self) -> None:
        WatchedFolders(self, self._desk, self._indexing)

    def showEvent(self, event: QShowEvent) -> None:
        self._notices.feed.refresh()

    def _offer_options(self, menu: QMenu) -> None:
        add_action(menu, "Watch a folder…", self.watch_folder)
        add_action(menu, "Watched folders…", self.show_folders)
        self._notices.offer_languages(menu.addMenu("Search by meaning in"))

    def _refresh(self) -> None:
        overview, chosen = self._desk.overview, self._scope()
        everywhere = tuple(domain.name for domain in overview.domains)
        options = {"All documents": Scope()}
        options |= {f"Domain: {name}": Scope(domains=(name,)) for name in everywhere}
        options |= {
            f"Collection: {name}": Scope(domains=everywhere, collection=name) for name in overview.collections
        }
        self._scopes = list(options.values())
        self.filter.clear()
        self.filter.addItems(list(options))
        self.filter.setCurrentIndex(self._scopes.index(chosen) if chosen in self._scopes else 0)
        self._failed.say(f"{counted(len(overview.failures), 'file')} could not be read.")
        self._failures.setVisible(bool(overview.failures))
        self._adding.setVisible(bool(overview.documents))
        self._finding.setVisible(bool(overview.documents))
        self._present()

    def _scope(self) -> Scope:
        return self._scopes[max(0, self.filter.currentIndex())]

    def _present(self) -> None:
        scope, query, everything = self._scope(), self.search.text().strip(), self._desk.overview.documents
        self._indexing.domain = scope.domains[0] if len(scope.domains) == 1 else DEFAULT_DOMAIN
        documents = [
            document
            for document in everything
            if (not scope.domains or document.domain in scope.domains)
            and scope.collection in ("", *document.collections)
        ]
        self._count.say(counted(len(documents), "document") if everything else "")
        self.table.fill(documents)
        self._enable_actions()
        if query and everything:
            search = self._desk.host.librarian.search
            self._searches.run(
                lambda watch: search(query, scope, RESULTS, watch), partial(self._show_hits, query)
            )
        else:
            self._searches.drop()
            clear(self._results)
            self._views.setCurrentWidget(self._listed if everything else self._empty)

    def _show_hits(self, query: str, hits: list[Hit]) -> None:
        clear(self._results)
        for hit in hits:
            document, passage = hit.document, hit.passage
            show = partial(self._desk.view_wanted.emit, document.id, passage.start, passage.text)
            quote = _preview(passage.text, query)
            self._results.addWidget(
                QuoteCard(document.paths[0], passage.page, document.dated, quote, show, work=document.work)
            )
        if not hits:
            advice = (
                "Nothing found. A compartment, such as health, is searched only when you choose it above."
            )
            self._results.addWidget(Label(advice, "muted"))
        self._views.setCurrentWidget(self._found)

    def _enable_actions(self) -> None:
        self._actions.setEnabled(self.table.selectionModel().hasSelection())

    def _show_failures(self) -> None:
        failures, intake = self._desk.overview.failures, self._desk.host.librarian.intake
        lines = [f"{Path(problem.path).name}\n{problem.reason}\n" for problem in failures]
        dismiss = closing(
            lambda: self._desk.change(lambda: intake.dismiss([problem.path for problem in failures]))
        )
        Form(self, "These files could not be read", [listing(lines)], "Clear this list", dismiss)
