"""Where a question is typed, and its scope chosen."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit

from psos.app.conversations import Setup
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, MenuButton, add_action, column, literal, row
from psos.text.counting import counted
from psos.vault.library.library import Scope

MOST_LINES = 8


class _Input(QPlainTextEdit):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAcceptDrops(False)  # a dropped file is for the library
        self.setAccessibleName("Your question")
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        lines = min(MOST_LINES, max(1, int(self.document().size().height())))
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 14)


class Composer(QFrame):
    submitted = Signal()
    stop_wanted = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._desk, self.setup = desk, Setup()
        self.input = _Input()
        self.input.entered.connect(self.submitted)
        self._scope = MenuButton("What to ask", self._offer_scopes, "quiet", "books")
        self._send = Button("Ask", self.submitted.emit, "primary")
        self._stop = Button("Stop", self.stop_wanted.emit, picture="stop", name="Stop the answer")
        self.setLayout(
            column(self.input, row(self._scope, None, self._stop, self._send), spacing=4, margin=10)
        )
        self.setFocusProxy(self.input)
        self.set_busy(False)
        self.choose(self.setup)

    def set_busy(self, busy: bool) -> None:
        self._send.setVisible(not busy)
        self._stop.setVisible(busy)

    def choose(self, setup: Setup) -> None:
        self.setup = setup
        self._scope.setText(f" {literal(self._described(setup))}")
        self.input.setPlaceholderText("Ask the model anything" if setup.general else "Ask your documents")

    def _described(self, setup: Setup) -> str:
        scope = setup.scope
        if setup.general:
            return "General chat, unverified"
        if scope.documents:
            names = [d.name for d in self._desk.overview.documents if d.id in scope.documents]
            only = names[0] if len(names) == 1 else counted(len(names), "file")
            return f"Only {self.fontMetrics().elidedText(only, Qt.TextElideMode.ElideMiddle, 240)}"
        if scope.collection:
            return f"Collection: {scope.collection}"
        if len(scope.domains) > 1:
            return f"All documents, with {scope.domains[-1]}"
        return f"Only {scope.domains[0]}" if scope.domains else "All documents"

    def _offer_scopes(self, menu: QMenu) -> None:
        overview = self._desk.overview
        usual = tuple(domain.name for domain in overview.domains if not domain.compartment)
        wider = [Scope(domains=(*usual, domain.name)) for domain in overview.domains if domain.compartment]
        groups = (
            [Setup(scope=scope) for scope in (Scope(), *wider)],
            [Setup(scope=Scope(domains=(domain.name,))) for domain in overview.domains],
            [Setup(scope=Scope(collection=name)) for name in overview.collections],
            [Setup(general=True)],
        )
        for group in groups:
            for setup in group:
                add_action(menu, self._described(setup), partial(self.choose, setup), setup == self.setup)
            menu.addSeparator()
        add_action(menu, "Pick files in the Library…", lambda: self._desk.page_wanted.emit("Library"))
