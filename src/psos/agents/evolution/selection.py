"""Elitist Boltzmann selection. Pure."""

import math
import random
from collections.abc import Sequence

from psos.core.evaluation.run import Candidate


def best(candidates: Sequence[Candidate], start: Candidate) -> Candidate:
    return max(candidates, key=lambda candidate: (candidate.is_as_safe_as(start), candidate.fitness))


def drawn(candidates: Sequence[Candidate], sharpness: float, chance: random.Random) -> Candidate:
    top = max(candidate.fitness for candidate in candidates)
    return chance.choices(candidates, [math.exp(sharpness * (c.fitness - top)) for c in candidates])[0]


def sharpness_at(generation: int, cooling: float) -> float:
    return math.log(1 + generation) / cooling


def survivors(
    candidates: Sequence[Candidate], start: Candidate, size: int, sharpness: float, chance: random.Random
) -> list[Candidate]:
    """The best comes first."""
    kept = [best(candidates, start)]
    while len(kept) < size and (left := [candidate for candidate in candidates if candidate not in kept]):
        kept.append(drawn(left, sharpness, chance))
    return kept
