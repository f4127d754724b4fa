"""Labels a sequence: a linear-chain conditional random field, small enough to fit in seconds.

Beside a score for each label, each item has one for keeping the label of the item before it. That is how
"…and put it in a file" comes to belong to whichever step it follows.
"""

import io
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Features = Sequence[Sequence[str]]  # for each item of a sequence
Matrix = NDArray[np.float32]
BIAS = "every item"
BATCH, EPOCHS, RATE, DROPOUT, LEAST_SEEN = 32, 10, 0.15, 0.4, 2


@dataclass(frozen=True)
class Chain:
    labels: tuple[str, ...]
    index: dict[str, int]  # of each feature's row
    weights: Matrix  # a column for each label, and the last for keeping the label
    moves: Matrix  # from label to label

    @classmethod
    def fitted(
        cls,
        given: Iterable[tuple[Features, Sequence[str]]],
        now_and_then: Callable[[], object] = lambda: None,
    ) -> Self:
        """By AdaGrad, with features dropped at random so that none is leant on alone. Deterministic."""
        examples = list(given)
        seen = Counter(feature for items, _ in examples for item in items for feature in item)
        index = {
            feature: row
            for row, feature in enumerate([BIAS, *(f for f, n in seen.items() if n >= LEAST_SEEN)])
        }
        labels = tuple(sorted({label for _, own in examples for label in own}))
        size = len(labels)
        chain = cls(
            labels, index, np.zeros((len(index), size + 1), np.float32), np.zeros((size, size), np.float32)
        )
        order, dice, by_length = random.Random(0), np.random.default_rng(0), defaultdict(list)
        for items, own in order.sample(examples, len(examples)):
            by_length[len(own)].append((items, [labels.index(label) for label in own]))
        batches = [
            _Batch(chain, same[at : at + BATCH])
            for same in by_length.values()
            for at in range(0, len(same), BATCH)
        ]
        by_length.clear()
        while examples:  # to free them all at once would hold up other threads
            examples.pop()
        by_feature, by_move = (
            np.full_like(chain.weights, 0.1),
            np.full_like(chain.moves, 0.1),
        )  # squared slopes
        for _ in range(EPOCHS):
            for batch in order.sample(batches, len(batches)):
                now_and_then()
                kept = ((dice.random((len(batch.used), 1)) > DROPOUT) / (1 - DROPOUT)).astype(np.float32)
                scores = np.add.reduceat(chain.weights[batch.used] * kept, batch.item_starts)
                of_items, of_moves = chain._gradients(scores.reshape(*batch.truth.shape, -1), batch.truth)
                of_uses = of_items.reshape(len(scores), -1)[batch.item_of] * kept
                of_rows = np.add.reduceat(of_uses[batch.by_row], batch.row_starts)
                by_feature[batch.rows] += of_rows**2
                chain.weights[batch.rows] += RATE * of_rows / np.sqrt(by_feature[batch.rows])
                by_move += of_moves**2
                chain.moves[:] += RATE * of_moves / np.sqrt(by_move)
        return chain

    def chances(self, items: Features) -> list[dict[str, float]]:
        """For each item, how likely each label is, given the whole sequence."""
        scores = np.array([[self.weights[self.rows_of(item)].sum(0) for item in items]])
        return [dict(zip(self.labels, row.tolist(), strict=True)) for row in self._marginals(scores)[0][0]]

    def as_bytes(self) -> bytes:
        names = {
            "labels": np.array(self.labels),
            "features": np.frombuffer("\n".join(self.index).encode(), np.uint8),
        }
        np.savez(buffer := io.BytesIO(), weights=self.weights, moves=self.moves, allow_pickle=False, **names)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as kept:
            lines = io.BytesIO(kept["features"].tobytes() + b"\n")  # one split would hold up other threads
            index = {line[:-1].decode(): row for row, line in enumerate(lines)}
            return cls(tuple(kept["labels"].tolist()), index, kept["weights"], kept["moves"])

    def rows_of(self, item: Sequence[str]) -> list[int]:
        return [0, *filter(None, map(self.index.get, dict.fromkeys(item)))]

    def _marginals(self, scores: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        """By forward and backward passes: of each label, of each move in sum, and of keeping the label."""
        own, keep = scores[..., :-1].astype(float), np.exp(np.clip(scores[..., -1], -30, 30)).astype(float)
        emitted, moves = np.exp(own - own.max(-1, keepdims=True)) + 1e-30, np.exp(self.moves.astype(float))
        staying = np.diag(moves) * (keep[..., None] - 1)
        ahead, behind, length = emitted.copy(), np.ones_like(emitted), own.shape[1]
        ahead[:, 0] /= ahead[:, 0].sum(-1, keepdims=True)
        totals = np.ones_like(keep)
        for at in range(1, length):
            ahead[:, at] *= np.maximum(ahead[:, at - 1] @ moves + ahead[:, at - 1] * staying[:, at], 0)
            totals[:, at] = ahead[:, at].sum(-1)
            ahead[:, at] /= totals[:, at, None]
        moved, kept = np.zeros_like(moves), np.zeros_like(keep)
        for at in range(length - 1, 0, -1):
            onward = emitted[:, at] * behind[:, at] / totals[:, at, None]
            behind[:, at - 1] = onward @ moves.T + onward * staying[:, at]
            extra = ahead[:, at - 1] * onward
            moved += ahead[:, at - 1].T @ onward * moves + np.diag((extra * staying[:, at]).sum(0))
            kept[:, at] = (extra * np.diag(moves)).sum(-1) * keep[:, at]
        return (ahead * behind).astype(np.float32), moved.astype(np.float32), kept.astype(np.float32)

    def _gradients(self, scores: Matrix, truth: NDArray[np.intp]) -> tuple[Matrix, Matrix]:
        """What was seen, less what the model expected."""
        labels, moved, kept = self._marginals(scores)
        by_item, by_move = -np.concatenate([labels, kept[..., None]], -1), -moved
        by_item[..., :-1] += np.eye(len(self.labels), dtype=np.float32)[truth]
        by_item[:, 1:, -1] += truth[:, 1:] == truth[:, :-1]
        np.add.at(by_move, (truth[:, :-1], truth[:, 1:]), 1)
        return by_item, by_move


class _Batch:
    """Sequences of one length. Each use of a feature is listed by its item, and again by its row."""

    def __init__(self, chain: Chain, examples: Sequence[tuple[Features, list[int]]]) -> None:
        rows = [chain.rows_of(item) for items, _ in examples for item in items]
        self.truth = np.array([labels for _, labels in examples])
        self.used = np.concatenate(rows)
        self.item_of = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        self.item_starts = np.searchsorted(self.item_of, np.arange(len(rows)))
        self.by_row = np.argsort(self.used, kind="stable")
        self.rows, self.row_starts = np.unique(self.used[self.by_row], return_index=True)
