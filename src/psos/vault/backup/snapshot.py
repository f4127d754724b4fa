"""Copies of stores under another key, all as they were at one moment, while work goes on."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlcipher3

from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.store import Store, has_met_damage

PAGES_AT_ONCE = 2048
LOOKS = 3


@contextmanager
def snapshot(stores: Mapping[str, Store], watch: Watch) -> Iterator[dict[str, Any]]:
    """A connection to each store that opens, all in transactions that see the same moment.

    No writer waits for it: it is taken again until no store has changed while the others were reached. So
    it is a state that a crash could have left, and what is on its way between two domains is in one.
    """
    with ExitStack() as held:
        connections = {}
        for name, store in stores.items():
            with suppress(PsosError), ExitStack() as one:
                _version(connection := one.enter_context(store.connection(may_be_damaged=True)))
                connections[name] = connection
                held.push(one.pop_all())
        while not _begin(list(connections.values())):
            watch.check()
        yield connections


def copy(source: Any, target: Path, key: bytes, watch: Watch) -> None:
    try:
        with closing(Store(target, key, (), new=True)) as store, store.connection() as connection:
            source.backup(connection, pages=PAGES_AT_ONCE, progress=lambda *_: watch.check())
    except Cancelled:
        raise
    except (PsosError, sqlcipher3.OperationalError) as error:  # `backup` gives its errors no code
        raise PsosError(
            f"A working copy could not be made in {target.parent}. Is that disk full, or read-only?"
        ) from error
    if has_met_damage(source):
        raise PsosError("A page of the vault went bad while it was copied. Run `psos doctor`.")


def is_authentic(connection: Any) -> bool:
    """SQLCipher copies a page that fails its authentication as zeros, with all that follow it.

    This check reads the file itself, where a page may be half written just now. Real damage stays.
    """
    return any(not connection.execute("PRAGMA cipher_integrity_check").fetchall() for _ in range(LOOKS))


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
