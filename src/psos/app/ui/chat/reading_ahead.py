"""Starts on a message while it is being typed: at a question mark, or after a pause."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from psos.app.chatting.talk import Setup
from psos.app.ui.desk import Desk
from psos.core.inference.ahead import Ahead

PAUSE_MS = 600


class ReadingAhead(QObject):
    def __init__(self, parent: QObject, desk: Desk, context: Callable[[], tuple[str | None, Setup]]) -> None:
        """`context` gives the chat that the message would go to, and its setup."""
        super().__init__(parent)
        self._desk, self._context, self._text = desk, context, ""
        self._watch: Ahead | None = None
        self._overtaken: Ahead | None = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._begin)

    def typed(self, text: str) -> None:
        """The first letter wakes the models, should they have been unloaded."""
        if (text := text.strip()) == self._text:
            return
        is_first, self._text = not self._text, text
        self._pause.stop()
        if self._watch:
            self._watch.cancel()
            self._watch = None
        if text and is_first and not self._desk.host.engine.is_loaded:
            self._desk.background.run(self._desk.host.asking.warm_up, failed=lambda _: None)
        if text:
            self._pause.start(0 if text.endswith("?") else PAUSE_MS)

    def sent(self) -> None:
        self._pause.stop()
        if self._watch:
            self._watch.is_overtaken = True
        self._overtaken, self._watch, self._text = self._watch, None, ""

    def answered(self) -> None:
        """Or stopped, and then the job that was begun ahead must not run on."""
        if self._overtaken:
            self._overtaken.cancel()

    def _begin(self) -> None:
        (chat, setup), text, host = self._context(), self._text, self._desk.host
        self._watch = watch = Ahead()

        def read(_: object) -> None:
            with host.working(watch):
                host.conversations.read_ahead(chat, text, setup, watch)

        self._desk.background.run(read, failed=lambda _: None)  # sending it will say what is wrong
