"""Runs work off the UI thread, and brings its results back to it."""

import queue
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from psos.errors import Cancelled, explain
from psos.progress import Progress, Watch

T = TypeVar("T")
BUSY_MS, IDLE_MS = 15, 250


class Background(QObject):
    """Once this object is deleted, results go nowhere. `failed` gets "" for work that the owner stopped.

    Other threads only fill a queue, which a timer empties: a signal sent while its sender is being deleted
    would crash the program.
    """

    complaint = Signal(str)  # a failure that nobody else handles

    def __init__(
        self, parent: QObject, working: Callable[[Watch], AbstractContextManager[object]] = nullcontext
    ) -> None:
        super().__init__(parent)
        self._working = working
        self._calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._deliver)
        self._timer.start(IDLE_MS)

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

        self._threads.append(threading.Thread(target=attempt, name="background", daemon=True))
        self._threads[-1].start()
        self._pace(BUSY_MS)
        return watch

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: make this call on the UI thread."""
        self._calls.put(call)

    def complain(self, message: str) -> None:
        if message:
            self.complaint.emit(message)

    def _deliver(self) -> None:
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._pace(BUSY_MS if self._threads else IDLE_MS)
        for _ in range(self._calls.qsize()):
            self._calls.get()()

    def _pace(self, milliseconds: int) -> None:
        if self._timer.interval() != milliseconds:
            self._timer.start(milliseconds)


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
