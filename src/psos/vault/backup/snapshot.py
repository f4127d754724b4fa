"""Copies of stores under another key, all as they were at one moment, while work goes on."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.store import Store

PAGES_AT_ONCE = 2048


class Unsound(PsosError):
    """A store is damaged, and so cannot be copied."""


class Snapshot:
    def __init__(self, stores: Mapping[str, Store], connections: dict[str, Any]) -> None:
        self._stores, self._connections = stores, connections

    def rows(self, name: str, query: str) -> list[tuple[Any, ...]]:
        return list(self._connections[name].execute(query))

    def copy(self, name: str, target: Path, key: bytes, watch: Watch) -> None:
        """Each page is authenticated as it is read. After that, the store is no longer held."""
        if name not in self._connections:
            raise Unsound(f"The vault file {self._stores[name].path} is damaged.")
        try:
            with closing(Store(target, key, (), new=True)) as copy, copy.connection() as connection:
                source = self._connections[name]
                source.backup(connection, pages=PAGES_AT_ONCE, progress=lambda *_: watch.check())
        except Cancelled:
            raise
        except PsosError as error:
            _require_sound(self._stores[name])
            raise PsosError(
                f"A working copy could not be made in {target.parent}. Is that disk full, or read-only?"
            ) from error
        finally:
            self._connections[name].rollback()


@contextmanager
def snapshot(stores: Mapping[str, Store], watch: Watch) -> Iterator[Snapshot]:
    """No writer waits for it. It is taken again until no store has changed while the others were reached.

    So it is a state that a crash could have left, and something on its way between two domains is in one.
    """
    with ExitStack() as held:
        connections = {}
        for name, store in stores.items():
            try:
                with ExitStack() as one:
                    _version(connection := one.enter_context(store.connection()))
                    connections[name] = connection
                    held.push(one.pop_all())
            except PsosError:
                continue  # `copy` says so
        while not _begin(list(connections.values())):
            watch.check()
        yield Snapshot(stores, connections)


def _begin(connections: list[Any]) -> bool:
    for connection in connections:
        connection.rollback()
    before = list(map(_version, connections))
    for connection in connections:
        connection.execute("BEGIN")
    return before == list(map(_version, connections))


def _version(connection: Any) -> int:
    """It reads the store, and so pins the state that a transaction sees."""
    return int(connection.execute("PRAGMA data_version").fetchall()[0][0])


def _require_sound(store: Store) -> None:
    try:
        store.verify()
    except PsosError as error:
        raise Unsound(str(error)) from error
