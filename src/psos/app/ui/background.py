"""Runs work off the UI thread, and brings its results back to it."""

import queue
import socket
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QSocketNotifier, QTimer, Signal

from psos.errors import Cancelled, explain
from psos.progress import Progress, Watch

T = TypeVar("T")
V = TypeVar("V")
DELIVERING_SECONDS = 0.008  # and then keys, clicks and painting have their turn
PROGRESS_MS = 100


class Background(QObject):
    """Once this object is deleted, results go nowhere. `failed` gets "" for work that the owner stopped.

    Other threads only fill a queue and ring a socket: a signal sent while its sender is being deleted
    would crash the program, and polling would take time from the model.
    """

    complaint = Signal(str)  # a failure that nobody else handles

    def __init__(
        self, parent: QObject, working: Callable[[Watch], AbstractContextManager[object]] = nullcontext
    ) -> None:
        super().__init__(parent)
        self._working = working
        self._calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._bell, self._ear = ends = socket.socketpair()
        for end in ends:
            end.setblocking(False)
            weakref.finalize(self, end.close)
        QSocketNotifier(self._ear.fileno(), QSocketNotifier.Type.Read, self).activated.connect(self._deliver)

    @property
    def is_idle(self) -> bool:
        return not self._threads and self._calls.empty()

    def run(
        self,
        work: Callable[[Watch], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] | None = None,
        progress: Callable[[Progress], object] = lambda progress: None,
    ) -> Watch:
        reports = Trickle(self, progress, PROGRESS_MS)
        watch = Watch(reports.offer)

        def attempt() -> None:
            try:
                with self._working(watch):
                    result = work(watch)
            except Exception as error:
                message = "" if isinstance(error, Cancelled) else explain(error)
                self.post(lambda: end(failed or self.complain, message))
            else:
                self.post(lambda: end(done, result))

        def end(tell: Callable[[V], object], outcome: V) -> None:
            self._threads.remove(thread)
            reports.flush()
            tell(outcome)

        self._threads.append(thread := threading.Thread(target=attempt, name="background", daemon=True))
        thread.start()
        return watch

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: make this call on the UI thread."""
        self._calls.put(call)
        self._ring()

    def complain(self, message: str) -> None:
        if message:
            self.complaint.emit(message)

    def _ring(self) -> None:
        with suppress(OSError):  # it is ringing already, or the program is ending
            self._bell.send(b"!")

    def _deliver(self) -> None:
        with suppress(BlockingIOError):
            self._ear.recv(4096)
        until = time.monotonic() + DELIVERING_SECONDS
        try:
            while not self._calls.empty() and time.monotonic() < until:
                self._calls.get()()
        finally:
            if not self._calls.empty():
                self._ring()


class Trickle(Generic[T]):
    """For news that comes faster than is worth showing: the first at once, then the newest at intervals."""

    def __init__(self, background: Background, show: Callable[[T], object], pause_ms: int) -> None:
        self._background, self._show, self._pause_ms = background, show, pause_ms
        self._newest: deque[T] = deque(maxlen=1)
        self._is_coming = False  # the UI thread will look again without being asked

    def offer(self, news: T, urgent: bool = False) -> None:
        """From the one thread that does the work."""
        self._newest.append(news)
        if not self._is_coming:
            self._is_coming = True
            self._background.post(self._look)
        elif urgent:
            self._background.post(self.flush)

    def drop(self) -> None:
        self._newest.clear()

    def flush(self) -> None:
        if self._newest:
            self._show(self._newest.pop())

    def _look(self) -> None:
        self._is_coming = False  # before looking, so that news which comes meanwhile is not missed
        if self._newest:
            self._is_coming = True
            QTimer.singleShot(self._pause_ms, self._background, self._look)
            self.flush()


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
