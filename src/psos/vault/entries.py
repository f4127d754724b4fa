"""Named records of one kind in the system store. Every action reads several afresh, hence the plain SQL."""

from typing import Generic, TypeVar

from sqlmodel import col, delete

from psos.records import Record
from psos.vault.rows import EntryRow
from psos.vault.store import Store

R = TypeVar("R", bound=Record)
PUT = "INSERT INTO entry (kind, name, body) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body"


class Entries(Generic[R]):
    def __init__(self, store: Store, kind: str, shape: type[R]) -> None:
        self._store, self._kind, self._shape = store, kind, shape

    def all(self) -> dict[str, R]:
        rows = self._store.rows("SELECT name, body FROM entry WHERE kind = ? ORDER BY name", self._kind)
        return {name: self._shape.model_validate_json(body) for name, body in rows}

    def names(self) -> list[str]:
        rows = self._store.rows("SELECT name FROM entry WHERE kind = ? ORDER BY name", self._kind)
        return [name for (name,) in rows]

    def get(self, name: str) -> R | None:
        rows = self._store.rows("SELECT body FROM entry WHERE kind = ? AND name = ?", self._kind, name)
        return self._shape.model_validate_json(rows[0][0]) if rows else None

    def put(self, name: str, record: R) -> None:
        with self._store.writing() as session:
            session.connection().exec_driver_sql(PUT, (self._kind, name, record.model_dump_json()))

    def remove(self, name: str) -> None:
        with self._store.writing() as session:
            session.exec(delete(EntryRow).where(col(EntryRow.kind) == self._kind, col(EntryRow.name) == name))
