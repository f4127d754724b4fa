"""One domain's vectors: made a batch at a time, and kept in its encrypted store."""

import sys
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection
from sqlmodel import and_, func, or_, select

from psos.vault.library.nearest import Nearest
from psos.vault.rows import PassageRow
from psos.vault.sketches import Vector
from psos.vault.store import Store

BATCH = 64  # seconds of embedding, beside which one read and one sync hardly count


@dataclass(frozen=True)
class Embedder:
    name: str  # vectors made under different names are never compared
    embed: Callable[[Sequence[str]], Vector]


def pack(vector: Vector) -> bytes:
    return vector.astype("<f2").tobytes()


class Vectors:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._embedding = threading.Lock()
        self._nearest = Nearest("")

    def backlog(self, embedder: str, reach: int = sys.maxsize) -> int:
        with self._store.reading() as session:
            return session.exec(select(func.count()).where(_lacking(embedder, reach))).one()

    def embed_some(self, embedder: Embedder, reach: int) -> int:
        """Embed a few of the passages that lack a vector and start before `reach`, and say how many."""
        with self._embedding:
            texts = self._unembedded(embedder.name, reach)
            if distinct := list(dict.fromkeys(texts.values())):
                packed = dict(zip(distinct, map(pack, embedder.embed(distinct)), strict=True))
                with self._store.writing() as session:
                    session.connection().exec_driver_sql(
                        "UPDATE passage SET embedder = ?, vector = ? WHERE id = ?",
                        [(embedder.name, packed[text], number) for number, text in texts.items()],
                    )
            return len(texts)

    def nearest(
        self, connection: Connection, embedder: str, vector: Vector, limit: int, only: Collection[str] | None
    ) -> list[int]:
        if (nearest := self._nearest).embedder != embedder:
            nearest = self._nearest = Nearest(embedder)
        return nearest.to(connection, vector, limit, only)

    def forget_deleted(self) -> None:
        with self._store.reading() as session:
            self._nearest.forget_deleted(session.connection())

    def _unembedded(self, embedder: str, reach: int) -> dict[int, str]:
        lacking = select(PassageRow.id, PassageRow.heading, PassageRow.text).where(_lacking(embedder, reach))
        with self._store.reading() as session:
            rows = session.exec(lacking.limit(BATCH))
            return {
                number: text if heading in text else f"{heading}\n{text}" for number, heading, text in rows
            }


def _lacking(embedder: str, reach: int) -> Any:
    other = or_(PassageRow.embedder < embedder, PassageRow.embedder > embedder)  # unlike !=, uses the index
    return and_(other, PassageRow.start < reach)
