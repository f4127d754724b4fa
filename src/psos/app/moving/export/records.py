"""Every stored record as JSON. It goes by what the stores hold, so no kind of record can be overlooked."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

from psos.app.moving.export.folder import Folder
from psos.vault.store import Store

Row = dict[str, Any]
# Search indexes, which follow from the documents, and the tables that are written in another way.
NOT_AS_TABLES = re.compile(r"(?:sqlite_|keyword|sketch).*|passage|next_vector|dossier|attachment|entry|audit")
WRITTEN_AS_FILES = {("body", "original")}
HOLDS_JSON = {"body", "details", "setup", "pages", "columns", "tables", "credit", "authors", "entry"}
SECRET_FIELDS = {"secret", "token", "password", "api_key"}
# A key may stand anywhere in a server's command or address, so only what cannot be one is kept.
PLAIN_ARGUMENT = re.compile(r"--[a-z-]+|-[A-Za-z]|(?:[/@]|[.~]/|[A-Z]:\\)[^=:]*")
SECRET_OPTION = re.compile(r"-.*(?:key|token|secret|passw|auth).*", re.IGNORECASE)
LEFT_OUT = "(left out)"


def rows(store: Store, query: str, *values: object) -> Iterator[Row]:
    with store.connection() as connection:
        cursor = connection.execute(query, values)
        names = [column[0] for column in cursor.description]
        for row in cursor:
            yield _unfolded(dict(zip(names, row, strict=True)))


def dossiers(store: Store, condition: str, *values: object) -> Iterator[Row]:
    query = f"SELECT kind, body FROM dossier WHERE {condition} ORDER BY made"
    return ({"kind": row["kind"], **row["body"]} for row in rows(store, query, *values))


def write_domain(store: Store, folder: Folder) -> None:
    for (kind,) in store.rows("SELECT DISTINCT kind FROM dossier"):
        folder.write_list(f"{kind}.json", dossiers(store, "kind = ?", kind))
    for row in rows(store, "SELECT kind, dossier, digest, data FROM attachment JOIN dossier ON id = dossier"):
        (folder / "files" / f"{row['kind']} {row['dossier']}").write(row["digest"], row["data"])
    _write_tables(store, folder / "tables")


def write_system(store: Store, folder: Folder) -> None:
    for (kind,) in store.rows("SELECT DISTINCT kind FROM entry"):
        entries = rows(store, "SELECT name, body FROM entry WHERE kind = ? ORDER BY name", kind)
        folder.write_list(f"{kind}.json", map(_without_secrets, entries))
    _write_tables(store, folder / "tables")


def _write_tables(store: Store, folder: Folder) -> None:
    # Virtual tables and their shadows are indexes.
    for (table,) in store.rows("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"):
        if not NOT_AS_TABLES.fullmatch(table):
            names = (name for (name,) in store.rows("SELECT name FROM pragma_table_info(?)", table))
            columns = ", ".join(f'"{name}"' for name in names if (table, name) not in WRITTEN_AS_FILES)
            folder.write_list(f"{table}.json", rows(store, f'SELECT {columns} FROM "{table}"'))


def _unfolded(row: Row) -> Row:
    """JSON that is stored as text, as in a signed record, is written as JSON."""
    for name in HOLDS_JSON & row.keys():
        if isinstance(row[name], str) and row[name].startswith(("{", "[")):
            with suppress(ValueError):
                row[name] = json.loads(row[name])
        if name == "body" and isinstance(row[name], dict) and "signature" in row[name]:
            _unfolded(row[name])
    return row


def _without_secrets(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _without_secrets(part, key) for key, part in value.items()}
    if isinstance(value, list) and name == "command":
        return value[:1] + [
            word if PLAIN_ARGUMENT.fullmatch(word) and not SECRET_OPTION.fullmatch(before) else LEFT_OUT
            for before, word in pairwise(value)
        ]
    if isinstance(value, list):
        return list(map(_without_secrets, value))
    if isinstance(value, str) and name in ("url", "address") and "://" in value:
        parts = urlsplit(value)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return LEFT_OUT if name in SECRET_FIELDS else value
