"""Named records of one kind in the system store."""

from typing import Generic, TypeVar

from sqlmodel import col, delete, select

from psos.records import Record
from psos.vault.rows import EntryRow
from psos.vault.store import Store

R = TypeVar("R", bound=Record)


class Entries(Generic[R]):
    def __init__(self, store: Store, kind: str, shape: type[R]) -> None:
        self._store, self._kind, self._shape = store, kind, shape

    def all(self) -> dict[str, R]:
        with self._store.reading() as session:
            rows = session.exec(select(EntryRow).where(EntryRow.kind == self._kind))
            return {row.name: self._shape.model_validate_json(row.body) for row in rows}

    def names(self) -> list[str]:
        with self._store.reading() as session:
            return list(session.exec(select(EntryRow.name).where(EntryRow.kind == self._kind)))

    def get(self, name: str) -> R | None:
        with self._store.reading() as session:
            row = session.get(EntryRow, (self._kind, name))
            return self._shape.model_validate_json(row.body) if row else None

    def put(self, name: str, record: R) -> None:
        with self._store.writing() as session:
            session.merge(EntryRow(kind=self._kind, name=name, body=record.model_dump_json()))

    def remove(self, name: str) -> None:
        with self._store.writing() as session:
            session.exec(delete(EntryRow).where(col(EntryRow.kind) == self._kind, col(EntryRow.name) == name))
