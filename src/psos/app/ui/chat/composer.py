"""Where a question or a request is typed."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from psos.app.ui.chat.choices import Choices
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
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


def _one_folder(dragged: QMimeData) -> Path | None:
    paths = [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
    return paths[0] if len(paths) == 1 and paths[0].is_dir() else None


class Composer(QFrame):
    submitted = Signal()
    stop_wanted = Signal()

    def __init__(self, desk: Desk, add_to_library: Callable[[list[Path]], None]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setAcceptDrops(True)
        self._add_to_library = add_to_library
        self.input, self.choices = _Input(), Choices(desk)
        self.input.entered.connect(self.submitted)
        self.choices.changed.connect(self._invite)
        self._send = Button("Send", self.submitted.emit, "primary")
        self._stop = Button("Stop", self.stop_wanted.emit, picture="stop", name="Stop the answer or task")
        self.setLayout(column(self.input, led_by(self.choices, self._stop, self._send), spacing=4, margin=10))
        self.setFocusProxy(self.input)
        self.set_busy(False)
        self.choices.choose(self.choices.setup)

    def set_busy(self, busy: bool) -> None:
        self._send.setVisible(not busy)
        self._stop.setVisible(busy)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _one_folder(event.mimeData()):  # anything else goes on to the window, for the library
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if folder := _one_folder(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete it
            event.accept()
            self._offer(folder)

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
        self.input.setPlaceholderText(f"Ask {asked}, or tell me what to do")
