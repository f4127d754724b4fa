"""A small window over whatever the owner is doing, for one question. While locked, it holds the gate."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QCursor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QShortcut,
)
from PySide6.QtWidgets import QLabel, QWidget

from psos.app.ui import theme
from psos.app.ui.dialogs import close_popups
from psos.app.ui.gate import Gate
from psos.app.ui.tasks.stopping import STOP_KEYS
from psos.app.ui.widgets import Button, Label, column, frame, row
from psos.app.ui.window import Window

if TYPE_CHECKING:
    from psos.app.ui.chat.page import ChatPage
    from psos.app.ui.workspace import Workspace

WIDTH, FULL_HEIGHT = 760, 520
FROM_THE_TOP = 0.14  # of the screen
FLOATING = Qt.WindowType.Window | Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint


class Quick(QWidget):
    """The question is an ordinary chat, on a second Chat page of the open workspace."""

    window_wanted = Signal()
    stop_wanted = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(None, FLOATING)  # with a parent, it would bring the window along
        self.setWindowTitle("Quick question")
        self._window, self._gate, self._problem = window, Gate(small=True), Label(kind="error")
        self._page: ChatPage | None = None
        self._is_filled = self._is_spent = False
        logo = QLabel()
        logo.setPixmap(theme.logo().pixmap(20, 20))
        self._onward = Button(
            "Continue in the window",
            self._hand_over,
            "quiet",
            "arrow-square-out",
            "Continue in the window (Ctrl+O)",
        )
        close = Button("", self.close, "quiet", "x", "Close (Esc)")
        head = column(
            row(logo, Label("Quick question", "strong", wrap=False), None, self._onward, close), self._problem
        )
        head.setContentsMargins(16, 10, 10, 0)
        self._body = column(head, self._gate, spacing=0)
        self.setLayout(column(frame(self._body, "floating")))
        QShortcut(QKeySequence("Ctrl+O"), self, self._hand_over)
        QShortcut(QKeySequence("Ctrl+L"), self, window.lock)
        window.attend(self._gate)
        window.locking.connect(self.close)
        window.changed.connect(self._follow)

    def summon(self) -> None:
        self._window.notice_owner()  # which locks, if they have been away
        if not self.isVisible():
            self._present()
            room = (QGuiApplication.screenAt(QCursor.pos()) or self.screen()).availableGeometry()
            self.move(room.center().x() - WIDTH // 2, room.top() + int(room.height() * FROM_THE_TOP))
        self.showNormal()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:  # as when the question runs to a second line
            self._fit()
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        """An answer that is being written goes on, and is still here the next time."""
        close_popups(self)
        self._gate.forget_typing()
        self._is_spent = bool(self._page and self._page.current and not self._page.is_answering)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Not shortcuts, as the page and the window have their own for these keys, which come first."""
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif QKeySequence(event.keyCombination()) == QKeySequence(STOP_KEYS):
            self.stop_wanted.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.windowHandle().startSystemMove()

    def _follow(self) -> None:
        if self._page and not self._window.workspace:
            self._page.hide()
            self._page.deleteLater()
            self._page, self._is_filled = None, False
        if self.isVisible():
            self._present()

    def _present(self) -> None:
        workspace = None if self._window.is_locked else self._window.workspace
        if workspace and not self._page:
            self._page = self._chat_page(workspace)
        self._problem.say("")
        self._gate.setVisible(not workspace)
        self._onward.setVisible(bool(workspace))
        if page := self._page:
            page.setVisible(bool(workspace))
            if workspace and self._is_spent:
                self._is_spent = False
                page.begin()
        (page if page and workspace else self._gate).setFocus()
        self._fit()

    def _fit(self) -> None:
        is_full = self._is_filled and not self._window.is_locked
        needed = self.heightForWidth(WIDTH) if self.hasHeightForWidth() else self.sizeHint().height()
        self.setFixedSize(WIDTH, FULL_HEIGHT if is_full else needed)

    def _chat_page(self, workspace: "Workspace") -> "ChatPage":
        from psos.app.ui.chat.page import ChatPage

        def filled(is_filled: bool) -> None:
            self._is_filled = is_filled
            self._fit()

        desk = workspace.desk
        self._body.addWidget(page := ChatPage(desk, workspace.indexing, compact=True), 1)
        page.filled.connect(filled)
        page.rested.connect(desk.refresh)  # the window's own Chat page may list or show this chat
        page.composer.submitted.connect(partial(self._problem.say, ""))
        desk.background.complaint.connect(self._complain)
        for wanted in (desk.view_wanted, desk.link_wanted, desk.page_wanted):
            wanted.connect(partial(self._lead_to, wanted.emit))
        desk.refresh()
        return page

    def _complain(self, problem: str) -> None:
        """Work goes on behind the gate, and its problems name the owner's files."""
        self._problem.say("" if self._window.is_locked else problem)

    def _lead_to(self, ask_again: Callable[..., object], *what: object) -> None:
        """A quote or a link that is clicked here opens in the window, once the chat is there."""
        if self.isActiveWindow() and self.isVisible():
            self._hand_over()
            ask_again(*what)

    def _hand_over(self) -> None:
        self.close()  # first, so that a private chat ends, with what was typed for it
        if (page := self._page) and not self._window.is_locked and (workspace := self._window.workspace):
            typed, there = page.composer.input.toPlainText(), workspace.chat
            if page.current:
                workspace.turn_to("Chat")
                there.open(page.current)
            elif typed:
                workspace.turn_to("Chat")
                there.begin()
                there.composer.choices.choose(page.composer.choices.setup)
            if typed and not there.composer.input.toPlainText():
                there.composer.input.insertPlainText(typed)
                page.composer.input.clear()
        self.window_wanted.emit()
