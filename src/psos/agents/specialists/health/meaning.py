"""What a message is about, by its likeness to labelled examples: kernel ridge regression on embeddings."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from psos.agents.specialists.health.settings import Settings
from psos.core.routing.door import Senses
from psos.text.terms import terms

Matrix = NDArray[np.float32]
BUCKETS = 1024


@dataclass(frozen=True)
class Sense:
    support: dict[str, float]  # by label: about 1 for one of its examples, and about 0 for another's
    nearest: dict[str, float]  # by label: the cosine of its closest example

    def among(self, labels: Sequence[str], support: float, nearest: float) -> str:
        """The likeliest of them, if together they have that much support."""
        is_near = max(self.nearest[label] for label in labels) >= nearest
        is_supported = sum(self.support[label] for label in labels) >= support
        return max(labels, key=self.support.__getitem__) if is_near and is_supported else ""


def senses(door: Senses, texts: Sequence[str]) -> list[Sense]:
    settings = Settings.of(door.release)
    lines = {label: text.strip().splitlines() for label, text in settings.examples.items()}
    examples = [line for own in lines.values() for line in own]
    owned = np.repeat(np.eye(len(lines), dtype=np.float32), [len(own) for own in lines.values()], axis=0)

    def likeness(cosines: Matrix) -> Matrix:
        return np.asarray(np.exp(settings.sharpness * (cosines - 1)), np.float32)

    def placed(some: Sequence[str]) -> Matrix:
        parts = door.embed(some) * (1 - settings.wording) ** 0.5, _worded(some) * settings.wording**0.5
        return np.hstack(parts, dtype=np.float32)

    def fit() -> Matrix:
        known = placed(examples)
        kernel = likeness(known @ known.T) + settings.smoothing * np.eye(len(known))
        return np.hstack([np.linalg.solve(kernel, owned), known], dtype=np.float32)

    weights, known = np.hsplit(
        door.embedded(settings.model_dump_json(exclude={"glossary"}), fit), [len(lines)]
    )
    return [
        Sense(
            dict(zip(lines, map(float, likeness(cosines) @ weights), strict=True)),
            dict(zip(lines, map(float, (cosines[:, None] * owned).max(axis=0)), strict=True)),
        )
        for cosines in np.einsum("td,kd->tk", placed(texts), known)  # BLAS would wait for a second core
    ]


def _worded(texts: Sequence[str]) -> Matrix:
    """Each text's words and pairs of words, as a unit vector."""
    rows = np.zeros((len(texts), BUCKETS), np.float32)
    for row, said in zip(rows, map(terms, texts), strict=True):
        features = (*said, *map(" ".join, pairwise(("^", *said))))
        row[[zlib.crc32(feature.encode()) % BUCKETS for feature in features]] = 1
        row /= np.linalg.norm(row) or 1
    return rows
