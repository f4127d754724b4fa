"""A softmax regression over a text's vector and its hashed features, small enough to fit in seconds.

Products are taken by `einsum`, as a matrix library's threads make small ones crawl on a busy machine.
"""

import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from psos.text.chains import Matrix

Features = Sequence[Collection[str]]  # in groups, such as words and pieces of words, that count alike
Rows = NDArray[np.intp]
BUCKETS = 1 << 15
BATCH, EPOCHS, RATE, DROPOUT, DECAY = 128, 10, 0.7, 0.45, 0.02
WORDING, MEANING = 0.7, 0.75  # the lengths that a group of features and a vector are given


@dataclass(frozen=True)
class Classifier:
    """`matrix` has a row for each bucket, each dimension and the bias, and a column for each label. Its last
    column is how rare a bucket's features are, from 0 to 1."""

    matrix: Matrix

    @classmethod
    def fitted(
        cls,
        features: Sequence[Features],
        vectors: Matrix,
        labels: Sequence[int],
        weights: Sequence[float],
        now_and_then: Callable[[], object] = lambda: None,
    ) -> Self:
        """By AdaGrad, with features dropped at random so that none is leant on alone. Deterministic."""
        hashed, dice = [list(map(_buckets, groups)) for groups in features], np.random.default_rng(0)
        seen = np.bincount(np.concatenate([rows for groups in hashed for rows in groups]), minlength=BUCKETS)
        rarity = np.zeros(BUCKETS + vectors.shape[1] + 1, np.float32)
        rarity[:BUCKETS] = np.maximum(0.05, 1 - np.log1p(seen) / np.log1p(len(hashed)))
        truth = np.eye(max(labels) + 1, dtype=np.float32)[list(labels)]
        own, counts = np.zeros((len(rarity), truth.shape[1]), np.float32), np.array(weights, np.float32)
        parts = np.array_split(dice.permutation(len(hashed)), 1 + len(hashed) // BATCH)
        batches = [(part, _Batch([hashed[at] for at in part], vectors[part], rarity)) for part in parts]
        squared_slopes = np.full_like(own, 1e-2)
        for part, batch in batches * EPOCHS:
            now_and_then()
            shares = batch.shares * (dice.random(batch.shares.shape) > DROPOUT) / np.float32(1 - DROPOUT)
            slope = batch.slope((truth[part] - batch.chances(own, shares)) * counts[part, None], shares)
            slope -= DECAY / len(batches) * own[batch.rows]
            squared_slopes[batch.rows] += slope**2
            own[batch.rows] += RATE * slope / np.sqrt(squared_slopes[batch.rows])
        return cls(np.column_stack([own, rarity]))

    def chances(self, features: Features, vector: Matrix) -> list[float]:
        batch = _Batch([list(map(_buckets, features))], vector[None], self.matrix[:, -1])
        return list(map(float, batch.chances(self.matrix[:, :-1], batch.shares)[0]))

    def rarity(self, feature: str) -> float:
        return float(self.matrix[_buckets([feature])[0], -1])


class _Batch:
    """Each use of a bucket is listed by its text, and again by its row. Every text has some feature."""

    def __init__(self, texts: Sequence[Sequence[Rows]], vectors: Matrix, rarity: Matrix) -> None:
        groups = [rarity[rows] for text in texts for rows in text]
        self.shares = np.concatenate([WORDING * g / (np.linalg.norm(g) or 1) for g in groups])[:, None]
        self._dense = np.hstack([MEANING * vectors, np.full((len(vectors), 1), 0.5)], dtype=np.float32)
        self._used = np.concatenate([rows for text in texts for rows in text])
        self._text_of = np.repeat(np.arange(len(texts)), [sum(map(len, text)) for text in texts])
        self._text_starts = np.searchsorted(self._text_of, np.arange(len(texts)))
        self._by_row = np.argsort(self._used, kind="stable")
        buckets, self._row_starts = np.unique(self._used[self._by_row], return_index=True)
        self.rows = np.append(buckets, np.arange(BUCKETS, len(rarity)))

    def chances(self, weights: Matrix, shares: Matrix) -> Matrix:
        scores = np.add.reduceat(weights[self._used] * shares, self._text_starts)
        scores += np.einsum("td,dl->tl", self._dense, weights[BUCKETS:])
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))

    def slope(self, surprise: Matrix, shares: Matrix) -> Matrix:
        """For each of its `rows`."""
        of_uses = surprise[self._text_of[self._by_row]] * shares[self._by_row]
        of_vectors = np.einsum("td,tl->dl", self._dense, surprise)
        return np.vstack([np.add.reduceat(of_uses, self._row_starts), of_vectors])


def _buckets(features: Collection[str]) -> Rows:
    return np.array(sorted({zlib.crc32(feature.encode()) % BUCKETS for feature in features}), np.intp)
