"""One domain's vectors: kept in its encrypted store, and searched from a copy in memory."""

import sys
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlmodel import and_, col, func, or_, select, update

from psos.vault.rows import PassageRow
from psos.vault.store import Store

BATCH = 16
Vector = NDArray[np.float32]


@dataclass(frozen=True)
class Embedder:
    name: str  # vectors made under different names are never compared
    embed: Callable[[Sequence[str]], Vector]


def unpack(stored: bytes) -> Vector:
    return np.frombuffer(stored, "<f2").astype(np.float32)


class Vectors:
    """LanceDB has no encryption and keeps deleted rows: it stays in memory, and a deletion refills it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._embedding = threading.Lock()  # held for longer, and never by a search
        self._table: Any = None
        self._filled_for = ""
        self._unlisted: list[tuple[int, str, bytes]] = []  # embedded since the table was filled

    def backlog(self, embedder: str, reach: int = sys.maxsize) -> int:
        with self._store.reading() as session:
            return session.exec(select(func.count()).where(_lacking(embedder, reach))).one()

    def embed_some(self, embedder: Embedder, reach: int) -> int:
        """Embed a few of the passages that lack a vector and start before `reach`, and say how many."""
        with self._embedding:
            return self._embed_some(embedder, reach)

    def _embed_some(self, embedder: Embedder, reach: int) -> int:
        with self._store.reading() as session:
            rows = session.exec(select(PassageRow).where(_lacking(embedder.name, reach)).limit(BATCH)).all()
        if not rows:
            return 0
        texts = [row.text if row.heading in row.text else f"{row.heading}\n{row.text}" for row in rows]
        distinct = list(dict.fromkeys(texts))
        packed = {
            text: v.astype("<f2").tobytes()
            for text, v in zip(distinct, embedder.embed(distinct), strict=True)
        }
        fresh = [(row.id, row.document, packed[text]) for row, text in zip(rows, texts, strict=True)]
        with self._lock:
            with self._store.writing() as session:
                for number, _, vector in fresh:
                    change = update(PassageRow).where(col(PassageRow.id) == number)
                    session.exec(change.values(embedder=embedder.name, vector=vector))
            if self._filled_for == embedder.name:
                self._unlisted += fresh
        return len(rows)

    def nearest(self, embedder: str, vector: Vector, limit: int, only: Collection[str] | None) -> list[int]:
        with self._lock:
            self._catch_up(embedder)
            if self._table is None:
                return []
            query = self._table.search(vector).distance_type("dot").select(["id", "_distance"]).limit(limit)
            if only is not None:  # ids are hexadecimal, and come from the store
                query = query.where(f"document IN ({', '.join(map(repr, only))})", prefilter=True)
            return list(query.to_arrow()["id"].to_pylist())

    def drop(self) -> None:
        with self._lock:
            self._table, self._filled_for, self._unlisted = None, "", []

    def _catch_up(self, embedder: str) -> None:
        if self._filled_for != embedder:
            stored = select(PassageRow.id, PassageRow.document, PassageRow.vector)
            with self._store.reading() as session:
                rows = session.exec(stored.where(PassageRow.embedder == embedder))
                self._unlisted = [(number, document, vector) for number, document, vector in rows if vector]
            self._table, self._filled_for = None, embedder
        if not self._unlisted:
            return
        import lancedb  # takes over a second, which only a search should pay
        import pyarrow as pa

        ids, documents, packed = zip(*self._unlisted, strict=True)
        vectors = pa.FixedSizeListArray.from_arrays(unpack(b"".join(packed)), len(packed[0]) // 2)
        batch = pa.table({"id": ids, "document": documents, "vector": vectors})
        if self._table is None:
            self._table = lancedb.connect("memory://").create_table("passages", batch)
        else:
            self._table.add(batch)
        self._unlisted = []


def _lacking(embedder: str, reach: int) -> Any:
    other = or_(PassageRow.embedder < embedder, PassageRow.embedder > embedder)  # unlike !=, uses the index
    return and_(other, PassageRow.start < reach)
