"""One domain's vectors: made a batch at a time, and kept in its encrypted store."""

import sys
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection
from sqlmodel import and_, col, delete, func, or_, select

from psos.vault.library.nearest import Nearest
from psos.vault.rows import NextVectorRow, PassageRow
from psos.vault.sketches import Vector
from psos.vault.store import Store, among

BATCH = 64  # seconds of embedding, beside which one read and one sync hardly count
PUT = "UPDATE passage SET embedder = ?, vector = ? WHERE id = ?"
PUT_BY = (
    "INSERT OR REPLACE INTO next_vector (embedder, vector, passage) SELECT ?, ?, id FROM passage WHERE id = ?"
)
TAKE_UP = """UPDATE passage SET embedder = next.embedder, vector = next.vector FROM next_vector AS next
    WHERE next.passage = id AND next.embedder = ?"""
Only = Collection[str] | None  # documents; None for all


@dataclass(frozen=True)
class Embedder:
    name: str  # vectors made under different names are never compared
    embed: Callable[[Sequence[str]], Vector]
    is_multilingual: bool = False


def pack(vector: Vector) -> bytes:
    return vector.astype("<f2").tobytes()


class Vectors:
    """Those of the next embedder are put by, beside those that serve, until it takes over."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._embedding = threading.Lock()
        self._nearest = Nearest("")
        self._serving = ""

    def backlog(self, embedder: str, reach: int = sys.maxsize, only: Only = None) -> int:
        self.take_up(embedder)
        return self._count(_lacking(embedder, reach, only))

    def embed_some(self, embedder: Embedder, reach: int, only: Only = None) -> int:
        """Embed a few of the passages that lack a vector and start before `reach`, and say how many."""
        with self._embedding:
            return len(self._embed(embedder, _texts(_lacking(embedder.name, reach, only)), PUT))

    def unprepared(self, embedder: str) -> int:
        return self._count(_unprepared(embedder))

    def prepare(self, embedder: Embedder) -> Iterator[int]:
        """Puts by a vector for each passage, and says how many after each batch."""
        done = [0]
        while done := self._embed(
            embedder,
            _texts(_unprepared(embedder.name), PassageRow.id > done[-1]).order_by(PassageRow.id),
            PUT_BY,
        ):
            yield len(done)

    def take_up(self, embedder: str) -> None:
        """What was put by for it serves from now on. Any use does this, so a kill loses nothing."""
        if embedder == self._serving:
            return
        if self._store.rows("SELECT 1 FROM next_vector WHERE embedder = ? LIMIT 1", embedder):
            with self._store.writing() as session:
                session.connection().exec_driver_sql(TAKE_UP, (embedder,))
                session.exec(delete(NextVectorRow).where(col(NextVectorRow.embedder) == embedder))
        self._serving = embedder

    def drop_prepared(self) -> None:
        with self._store.writing() as session:
            session.exec(delete(NextVectorRow))

    def nearest(
        self, connection: Connection, embedder: str, vector: Vector, limit: int, only: Collection[str] | None
    ) -> list[int]:
        if (nearest := self._nearest).embedder != embedder:
            nearest = self._nearest = Nearest(embedder)
        return nearest.to(connection, vector, limit, only)

    def forget_deleted(self) -> None:
        with self._store.reading() as session:
            self._nearest.forget_deleted(session.connection())

    def _count(self, condition: Any) -> int:
        with self._store.reading() as session:
            return session.exec(select(func.count()).select_from(PassageRow).where(condition)).one()

    def _embed(self, embedder: Embedder, batch: Any, put: str) -> list[int]:
        with self._store.reading() as session:
            rows = session.exec(batch)
            texts = {
                number: text if heading in text else f"{heading}\n{text}" for number, heading, text in rows
            }
        if distinct := list(dict.fromkeys(texts.values())):
            packed = dict(zip(distinct, map(pack, embedder.embed(distinct)), strict=True))
            with self._store.writing() as session:
                session.connection().exec_driver_sql(
                    put, [(embedder.name, packed[text], number) for number, text in texts.items()]
                )
        return list(texts)


def _texts(*conditions: Any) -> Any:
    return select(PassageRow.id, PassageRow.heading, PassageRow.text).where(*conditions).limit(BATCH)


def _lacking(embedder: str, reach: int, only: Only) -> Any:
    if only is not None:
        return and_(
            among(PassageRow.document, only), PassageRow.embedder != embedder, PassageRow.start < reach
        )
    other = or_(PassageRow.embedder < embedder, PassageRow.embedder > embedder)  # unlike !=, uses the index
    return and_(other, PassageRow.start < reach)


def _unprepared(embedder: str) -> Any:
    put_by = select(NextVectorRow).where(
        NextVectorRow.passage == PassageRow.id, NextVectorRow.embedder == embedder
    )
    return and_(PassageRow.embedder != embedder, ~put_by.exists())
