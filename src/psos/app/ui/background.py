"""Runs work off the UI thread, and brings its results back to it."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from psos.errors import Cancelled, explain
from psos.progress import Progress, Watch

T = TypeVar("T")


class Background(QObject):
    """Once this object is deleted, results go nowhere. `failed` gets "" for work that the owner stopped."""

    complaint = Signal(str)  # a failure that nobody else handles
    _posted = Signal(object)

    def __init__(
        self, parent: QObject, working: Callable[[Watch], AbstractContextManager[object]] = nullcontext
    ) -> None:
        super().__init__(parent)
        self._working = working
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[Watch], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] | None = None,
        progress: Callable[[Progress], object] = lambda progress: None,
    ) -> Watch:
        watch = Watch(lambda report: self.post(lambda: progress(report)))

        def attempt() -> None:
            try:
                with self._working(watch):
                    result = work(watch)
            except Exception as error:
                message = "" if isinstance(error, Cancelled) else explain(error)
                self.post(lambda: (failed or self.complain)(message))
            else:
                self.post(lambda: done(result))

        threading.Thread(target=attempt, name="background", daemon=True).start()
        return watch

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: make this call on the UI thread."""
        with suppress(RuntimeError):  # deleted meanwhile
            self._posted.emit(call)

    def complain(self, message: str) -> None:
        if message:
            self.complaint.emit(message)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


class Latest:
    """For a view that is refreshed often: only the newest request's result is shown."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._watch = Watch()

    def run(self, work: Callable[[Watch], T], done: Callable[[T], object]) -> None:
        self.drop()
        watch = self._watch = self._background.run(work, lambda result: watch.cancelled or done(result))

    def drop(self) -> None:
        self._watch.cancel()
