"""How much of its time and its model calls a run has used."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


class Spent(Exception):
    """This stage has had its share."""


class Allowance:
    def __init__(
        self, seconds: float, calls: Callable[[], int], most_calls: float = math.inf, spent: float = 0
    ) -> None:
        self._seconds, self._calls, self._most_calls = seconds, calls, most_calls
        self._began, self._limit = time.monotonic() - spent, 1.0

    @property
    def seconds_spent(self) -> float:
        return time.monotonic() - self._began

    @property
    def share(self) -> float:
        return max(self.seconds_spent / self._seconds, self._calls() / self._most_calls)

    def after(self, part: float) -> float:
        """The share at which this part of what the stage has left will be used."""
        return self.share + part * (self._limit - self.share)

    def check(self) -> None:
        if self.share >= self._limit:
            raise Spent

    @contextmanager
    def until(self, share: float) -> Iterator[None]:
        """The block ends quietly, at its first check after that."""
        outer, self._limit = self._limit, share
        try:
            with suppress(Spent):
                yield
        finally:
            self._limit = outer
