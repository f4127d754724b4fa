"""Finds one domain's nearest vectors. Sketches propose, and the stored vectors decide."""

import json
import threading
from collections.abc import Collection

import numpy as np
from sqlalchemy import Connection, text

from psos.vault.library.spans import Spans, ids_in
from psos.vault.sketches import Block, Vector, dots, likely_nearest

BLOCK = 1 << 14  # ids, as in the store's triggers
COMPARED_WHOLE = 5000  # up to so many passages, the search is exact
SPARE = 216  # sketches are coarse, so this many more than are wanted are compared exactly
KEPT_VECTORS = 8000

VERSIONS = text("SELECT number, version FROM sketch_block")
SKETCHES = text("""
    SELECT group_concat(passage), CAST(group_concat(bits, '') AS BLOB) FROM sketch
    WHERE passage >= :first AND passage < :end AND embedder = :embedder""")
VECTORS = text("""
    SELECT group_concat(id), CAST(group_concat(vector, '') AS BLOB) FROM passage
    WHERE id IN (SELECT value FROM json_each(:ids))""")


def unpack(stored: bytes) -> Vector:
    return np.frombuffer(stored, "<f2").astype(np.float32)


class Nearest:
    """Holds the sketches of one embedder's vectors, and reads again only the blocks that have changed."""

    def __init__(self, embedder: str) -> None:
        self.embedder = embedder
        self._lock = threading.Lock()
        self._blocks: dict[tuple[int, int], Block | None] = {}  # by number and version
        self._vectors: dict[int, Vector] = {}

    def to(
        self, connection: Connection, query: Vector, limit: int, only: Collection[str] | None
    ) -> list[int]:
        with self._lock:
            blocks = self._current(connection, None if only is None else Spans.of(connection, only))
            if sum(len(block.ids) for block in blocks) > COMPARED_WHOLE:
                ids = likely_nearest(blocks, query, limit + SPARE).tolist()
            else:
                ids = [number for block in blocks for number in block.ids.tolist()]
            if not ids:
                return []
            closeness = dots(self._exact(connection, ids), query)
        return [ids[place] for place in np.argsort(-closeness, kind="stable")[:limit]]

    def forget_deleted(self, connection: Connection) -> None:
        with self._lock:
            self._blocks = {key: self._blocks[key] for key in _versions(connection) if key in self._blocks}
            self._vectors = {}

    def _current(self, connection: Connection, spans: Spans | None) -> list[Block]:
        self._blocks = {
            key: self._blocks[key] if key in self._blocks else self._read(connection, key[0])
            for key in _versions(connection)
        }
        return [b.part(spans.hold(b.ids)) if spans else b for b in self._blocks.values() if b]

    def _read(self, connection: Connection, number: int) -> Block | None:
        values = {"first": number * BLOCK, "end": (number + 1) * BLOCK, "embedder": self.embedder}
        ids, joined = connection.execute(SKETCHES, values).one()
        return Block.of(ids_in(ids), joined) if ids else None

    def _exact(self, connection: Connection, ids: list[int]) -> Vector:
        if len(self._vectors) > KEPT_VECTORS:
            self._vectors = {}
        if missing := [number for number in ids if number not in self._vectors]:
            listed, joined = connection.execute(VECTORS, {"ids": json.dumps(missing)}).one()
            vectors = unpack(joined).reshape(len(missing), -1)
            self._vectors.update(zip(ids_in(listed).tolist(), vectors, strict=True))
        return np.array([self._vectors[number] for number in ids])


def _versions(connection: Connection) -> list[tuple[int, int]]:
    return [(number, version) for number, version in connection.execute(VERSIONS)]
