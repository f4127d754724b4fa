"""How long work reports on itself, and how it is stopped."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from psos.errors import Cancelled

POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int = 0  # 0 when the amount of work is not known
    seconds_left: float | None = None

    def __str__(self) -> str:
        share = f" {self.done * 100 // self.total}%" if self.total else ""
        if self.seconds_left is None:
            return self.stage + share
        minutes = round(self.seconds_left / 60)
        left = f"{minutes} min" if minutes > 1 else f"{max(1, round(self.seconds_left))} s"
        return f"{self.stage}{share}, about {left} left"


@dataclass(eq=False)
class Watch:
    """The owner's view of one piece of work. `cancel` may be called from any thread."""

    on_progress: Callable[[Progress], None] = lambda progress: None
    _cancelled: threading.Event = field(default_factory=threading.Event)
    _start: tuple[str, float, int] = ("", 0.0, 0)

    def cancel(self) -> None:
        self._cancelled.set()

    def quiet(self) -> "Watch":
        """For a part of the work, which stops with the whole and reports to nobody."""
        return Watch(_cancelled=self._cancelled)

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    @contextmanager
    def holding(self, lock: "threading.Lock | threading.RLock", waiting: str = "") -> Iterator[None]:
        """The wait for the lock can be stopped, and is reported as `waiting`."""
        while not lock.acquire(timeout=POLL_SECONDS):
            self.report(waiting) if waiting else self.check()
        try:
            yield
        finally:
            lock.release()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Tell the owner how far the work is, or raise `Cancelled` if they have stopped it."""
        self.check()
        now = time.monotonic()
        if stage != self._start[0] or done < self._start[2]:
            self._start = (stage, now, done)
        _, since, first = self._start
        steady = total > 0 and done - first > total / 200 and now - since > 2
        left = (total - done) * (now - since) / (done - first) if steady else None
        self.on_progress(Progress(stage, done, total, left))
