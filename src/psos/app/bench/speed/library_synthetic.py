"""Made-up passages and questions, as many as wanted, with the statistics of real ones.

The constants were set by MiniLM's vectors for the sentences and questions of ten Wikipedia articles.
"""

from dataclasses import dataclass

import numpy as np

from psos.vault.sketches import Ids, Vector

WIDTH = 384
PASSAGES, IN_A_SECTION = 200, 5  # of a document
FIELDS = 60  # of knowledge; a document mixes two, so that clusters overlap
FALLOFF = 85  # a direction's variance falls by a factor of e in so many
SHARES = (0.035, 0.09, 0.18, 0.18, 0.55)  # of a vector: the common part, field, document, section, its own
UNEVEN = 0.45  # how much those shares vary between passages
VOCABULARY, WORDS = 500_000, 80
SUBJECT_WORDS, SUBJECT_SHARE = 100, 0.2  # that a document keeps coming back to
QUOTED, UNQUOTED, LITTLE_WORDS = 6, 4, 100  # a question's words: from its passage, and from the commonest


@dataclass(frozen=True)
class Question:
    text: str
    vector: Vector


@dataclass(frozen=True)
class Article:
    terms: list[list[str]]
    vectors: Vector


class Author:
    def __init__(self, seed: int = 0) -> None:
        self._dice = dice = np.random.default_rng(seed)
        spread = np.exp(-np.arange(WIDTH) / FALLOFF / 2)
        axes = np.linalg.qr(dice.standard_normal((WIDTH, WIDTH)))[0]
        self._axes = (spread[:, None] / np.linalg.norm(spread) * axes).astype(np.float32)
        self._common, self._fields = self._directions(1), self._directions(FIELDS)
        self._words = np.array([f"w{rank}" for rank in range(VOCABULARY + 1)], object)

    def article(self) -> Article:
        dice = self._dice
        parts = (
            self._common,
            self._fields[dice.integers(FIELDS, size=2)].sum(axis=0) / np.float32(2**0.5),
            self._directions(1),
            self._directions(PASSAGES // IN_A_SECTION).repeat(IN_A_SECTION, axis=0),
            self._directions(PASSAGES),
        )
        weights = np.sqrt(SHARES)[:, None, None] * dice.lognormal(0, UNEVEN, (len(SHARES), PASSAGES, 1))
        vectors = np.sum(
            [w * part for w, part in zip(weights.astype(np.float32), parts, strict=True)], axis=0
        )
        ranks = self._zipf(VOCABULARY, PASSAGES, WORDS)
        subject = SUBJECT_WORDS * self._zipf(VOCABULARY // SUBJECT_WORDS, SUBJECT_WORDS + 1)
        subject -= dice.integers(SUBJECT_WORDS // 2, size=len(subject))
        on_subject = dice.random(ranks.shape) < SUBJECT_SHARE
        ranks[on_subject] = subject[self._zipf(SUBJECT_WORDS, int(on_subject.sum()))]
        return Article(self._words[ranks].tolist(), _unit(vectors))

    def question(self, article: Article) -> Question:
        about = self._dice.integers(PASSAGES)
        quoted = self._dice.choice(article.terms[about], QUOTED, replace=False)
        words = [*quoted, *self._words[self._zipf(LITTLE_WORDS, UNQUOTED)]]
        others = article.vectors[self._dice.integers(PASSAGES, size=2)].mean(axis=0)
        vector = article.vectors[about] + 0.6 * others + self._directions(1)
        return Question(" ".join(words), _unit(vector)[0])

    def _directions(self, count: int) -> Vector:
        return np.asarray(self._dice.standard_normal((count, WIDTH), np.float32) @ self._axes)

    def _zipf(self, most: int, *shape: int) -> Ids:
        """Ranks from 1, each about as likely as its inverse."""
        return np.rint(0.5 * (2 * most) ** self._dice.random(shape)).astype(np.int64).clip(1)


def _unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
