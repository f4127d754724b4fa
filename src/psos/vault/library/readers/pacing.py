"""How a reader says that it has come to another scanned page, which earns it more time."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[int, int], None]] = ContextVar("listener", default=lambda done, total: None)


def begin_scan(done: int, total: int) -> None:
    listener.get()(done, total)
