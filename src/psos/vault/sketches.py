"""A vector in two bits for each number: enough to tell which few hundred of a million may be nearest.

Nothing is fitted to the library, so nothing is ever retrained, and nothing outlasts the vector it came from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Ids = NDArray[np.int64]

WORD = 64
ROUGHLY_NEAR = 32  # times as many pass the first sieve as the second
TELLING_SHARE = 0.6  # of a query's numbers, the largest; the signs of the rest are mostly noise


def sketch_of(stored: bytes) -> bytes:
    """Each number of a unit vector as one of four even steps: all the high bits, then all the low ones.

    Stores hold these, so another form needs a migration.
    """
    halves = np.frombuffer(stored, "<u2")  # as integers, half-precision floats keep their order, and are fast
    positive, large = halves < 0x8000, (halves & 0x7FFF) > _usual_size(len(halves))
    return _packed(positive) + _packed(positive == large)


@dataclass(frozen=True)
class Block:
    ids: Ids
    sketches: NDArray[np.uint8]  # a row for each id
    signs: NDArray[np.uint64]  # the high bits again, with a row for each word, as that is fast to compare

    @classmethod
    def of(cls, ids: Ids, joined: bytes) -> Self:
        sketches = np.frombuffer(joined, np.uint8).reshape(len(ids), -1)
        words = sketches.view(np.uint64)
        return cls(ids, sketches, words[:, : words.shape[1] // 2].T.copy())

    def part(self, kept: NDArray[np.bool_]) -> Self:
        return self if kept.all() else type(self)(self.ids[kept], self.sketches[kept], self.signs[:, kept])


def likely_nearest(blocks: Sequence[Block], query: Vector, count: int) -> Ids:
    """Counts the signs that differ for all, then estimates the dot product for the best of those."""
    sizes = np.abs(query)
    signs, telling = (
        np.frombuffer(_packed(bits), np.uint64)[:, None]
        for bits in (query > 0, sizes >= np.quantile(sizes, 1 - TELLING_SHARE))
    )
    differing = [np.bitwise_count((b.signs ^ signs) & telling).sum(axis=0, dtype=np.uint16) for b in blocks]
    rows = _least(differing, count * ROUGHLY_NEAR)
    ids = np.concatenate([block.ids[some] for block, some in zip(blocks, rows, strict=True)])
    sketches = np.concatenate([block.sketches[some] for block, some in zip(blocks, rows, strict=True)])
    high, low = np.unpackbits(sketches.reshape(len(ids), 2, -1), axis=2, count=len(query)).swapaxes(0, 1)
    return ids[np.argsort(-dots(high + high + low, query))[:count]]


def dots(rows: NDArray[np.uint8] | Vector, query: Vector) -> Vector:
    """Not `@`, whose BLAS threads would go on spinning on the cores that llama.cpp needs."""
    products: Vector = np.einsum("nd,d->n", rows, query)
    return products


def _least(parts: Sequence[NDArray[np.uint16]], count: int) -> list[NDArray[np.intp]]:
    """Where in each part the least values of all are."""
    values, starts = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
    count = min(count, len(values))
    bound = np.partition(values, count - 1)[count - 1]
    places = np.flatnonzero(values <= bound)
    if len(places) > 2 * count:  # a host of near copies
        places = np.sort(places[np.argsort(values[places], kind="stable")[: 2 * count]])
    pieces = np.split(places, np.searchsorted(places, starts[1:-1]))
    return [piece - start for piece, start in zip(pieces, starts, strict=False)]


@cache
def _usual_size(width: int) -> np.uint16:
    return np.float16(width**-0.5).view(np.uint16)


def _packed(bits: NDArray[np.bool_]) -> bytes:
    return np.packbits(bits).tobytes() + bytes(-len(bits) % WORD // 8)
