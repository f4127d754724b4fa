"""Copies a store in which some stored files are damaged, and leaves those empty.

It goes row by row. After one bad page, SQLCipher gives every later page of a connection as zeros.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from psos.progress import Watch
from psos.vault.store import Damaged, Store
from psos.vault.vault import FILE_TABLES

EMPTY = {"text": "", "tables": "[]", "original": b"", "data": b""}  # the file tables' columns, but for keys
SCHEMA = "SELECT name, sql FROM sqlite_master WHERE (type = 'table') = ? AND name NOT LIKE 'sqlite%'"
TABLES = """SELECT name, wr FROM pragma_table_list
    WHERE schema = 'main' AND type IN ('table', 'shadow') AND name != 'sqlite_schema'"""


def salvage(store: Store, moment: Any, target: Path, key: bytes, watch: Watch) -> None:
    """`moment` is a connection to the store. It reads only the tables that are known to be whole."""
    with closing(Store(target, key, (), new=True)) as new, new.connection() as copy:
        ((version,),) = moment.execute("PRAGMA user_version").fetchall()
        copy.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; PRAGMA user_version = {version}"
        )
        copy.execute("BEGIN")
        for table, statement in moment.execute(SCHEMA, (True,)).fetchall():
            if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchall():
                copy.execute(statement)  # or else a virtual table has made it
        for table, lacks_rowid in moment.execute(TABLES).fetchall():
            watch.check()
            columns = [name for (name,) in moment.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            if table in FILE_TABLES:
                rows = _files(store, moment, table, columns, watch)
            else:
                columns += [] if lacks_rowid else ["rowid"]
                rows = moment.execute(f"SELECT {_listed(columns)} FROM {table}")
            copy.execute(f"DELETE FROM {table}")
            slots = ", ".join("?" * len(columns))
            copy.executemany(f"INSERT INTO {table} ({_listed(columns)}) VALUES ({slots})", rows)
        for _, statement in moment.execute(SCHEMA, (False,)).fetchall():  # so no trigger has run
            copy.execute(statement)
        copy.execute("COMMIT")


def _files(
    store: Store, moment: Any, table: str, columns: Sequence[str], watch: Watch
) -> Iterator[list[Any]]:
    keys = [name for name in columns if name not in EMPTY]
    where = " AND ".join(f"{name} = ?" for name in keys)
    for values in moment.execute(f"SELECT {_listed(keys)} FROM {table} ORDER BY {_listed(keys)}").fetchall():
        watch.check()
        row = EMPTY | dict(zip(keys, values, strict=True))
        for name in EMPTY.keys() & set(columns):
            with suppress(Damaged):
                found = store.rows(f"SELECT {name} FROM {table} WHERE {where}", *values)
                row |= {name: found[0][0]} if found else {}
        yield [row[name] for name in columns]


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)
