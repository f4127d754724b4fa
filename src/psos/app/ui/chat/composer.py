"""Where a question or a request is typed."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from psos.app.chatting.talk import Turn
from psos.app.ui.chat.attaching import Attaching
from psos.app.ui.chat.choices import Choices
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, pick_files
from psos.app.ui.dropping import accept_as_copy, dragged
from psos.app.ui.widgets import Button, Label, column, frame, led_by, row

MOST_LINES = 8


class _Input(QPlainTextEdit):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAcceptDrops(False)  # a dropped file or folder is not text to insert
        self.setAccessibleName("Your message")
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


def _one_folder(event: QDropEvent) -> Path | None:
    paths = dragged(event)
    return paths[0] if len(paths) == 1 and paths[0].is_dir() else None


class Composer(QFrame):
    submitted = Signal()
    stop_wanted = Signal()
    files_picked = Signal(object)

    def __init__(self, desk: Desk, add_to_library: Callable[[list[Path]], None]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setAcceptDrops(True)
        self._add_to_library = add_to_library
        self.edited: Turn | None = None  # the sent message that the box holds
        self._draft, self._is_private = "", False  # the draft is what the box held before that
        self.input, self.choices, self.attaching = _Input(), Choices(desk), Attaching(desk)
        says = Label("Editing a message. Sending it starts a new branch, and the original stays.", "small")
        self._editing = frame(
            led_by(says, Button("Cancel", self._end_edit, "quiet", name="Cancel the edit"), margin=4)
        )
        self._editing.hide()
        attach = Button("", self._pick_files, "quiet", "paperclip", "Attach files")
        self.input.entered.connect(self.submitted)
        self.choices.changed.connect(self._invite)
        self._send = Button("Send", self.submitted.emit, "primary")
        self._stop = Button("Stop", self.stop_wanted.emit, picture="stop", name="Stop the answer or task")
        bottom = led_by(self.choices, attach, self._stop, self._send, spacing=4)
        self.setLayout(column(self.attaching, self._editing, self.input, bottom, spacing=4, margin=10))
        QShortcut(QKeySequence("Esc"), self._editing, self._end_edit)
        self.setFocusProxy(self.input)
        self.set_busy(False)
        self.choices.choose(self.choices.setup)

    def set_busy(self, busy: bool) -> None:
        self._send.setVisible(not busy)
        self._stop.setVisible(busy)

    def set_private(self, private: bool) -> None:
        self._is_private = private
        self.setAcceptDrops(not private)  # of a folder to work in
        self.choices.set_private(private)

    def edit(self, turn: Turn) -> None:
        if not self.edited:
            self._draft = self.input.toPlainText()
        self.edited = turn
        self._editing.show()
        self._fill(turn.question)
        self.input.setFocus()

    def sent(self) -> None:
        self.attaching.drop()
        self.input.clear()
        self._end_edit()

    def restore(self, words: str, edited: Turn | None) -> None:
        """Of a message that was refused."""
        if edited:
            self.edit(edited)
        if edited or not self.input.toPlainText():
            self._fill(words)

    def leave(self, keep_words: bool) -> None:
        """For another chat."""
        self.attaching.drop()
        self._end_edit()
        if not keep_words:
            self.input.clear()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _one_folder(event):  # anything else goes on to the page
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if folder := _one_folder(event):
            accept_as_copy(event)
            self._offer(folder)

    def _end_edit(self) -> None:
        if self.edited:
            self._fill(self._draft)
            self.edited, self._draft = None, ""
            self._editing.hide()

    def _fill(self, words: str) -> None:
        self.input.setPlainText(words)
        self.input.moveCursor(QTextCursor.MoveOperation.End)

    def _pick_files(self) -> None:
        pick_files(self.window(), "Attach files", self.files_picked.emit)

    def _offer(self, folder: Path) -> None:
        def add_instead() -> None:
            form.reject()
            self._add_to_library([folder])

        advice = Label(f"This chat's tasks may then read and change what is in {folder}, under your rules.")
        instead = frame(row(Button("Add it to the library instead", add_instead, "quiet", "books"), None))
        work_in = closing(lambda: self.choices.work_in(folder))
        form = Form(self.window(), f"Work in “{folder.name}”?", [advice, instead], "Work here", work_in)

    def _invite(self) -> None:
        asked = "the model anything" if self.choices.setup.general else "a question"
        rest = ", in private" if self._is_private else ", or tell me what to do"
        self.input.setPlaceholderText(f"Ask {asked}{rest}")
        self.input.viewport().update()  # Qt repaints only when a placeholder comes or goes
