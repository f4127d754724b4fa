"""Simulated marks, whose true gain is known because it is put in."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from psos.core.evaluation.case import Aspect, Marked

ACCURACY = 0.6
CONFIDENCE = 0.6
MISSING_EVERY = 5
Outcomes = NDArray[np.bool_]


def parents(cases: int, chance: np.random.Generator) -> Outcomes:
    return chance.random(cases) < ACCURACY


def varied(parent: Outcomes, points: float, churn: float, chance: np.random.Generator) -> Outcomes:
    """A share `churn` of the cases is drawn anew, which gains nothing. Then wrong ones are put right."""
    drawn = np.where(chance.random(len(parent)) < churn, parents(len(parent), chance), parent)
    return np.asarray(drawn | (chance.random(len(parent)) < points / 100 / (1 - ACCURACY)))


def marked(outcomes: Outcomes, confidence: float = CONFIDENCE) -> list[Marked]:
    return [_mark(at % MISSING_EVERY == 0, right, confidence) for at, right in enumerate(outcomes.tolist())]


@cache
def _mark(missing: bool, right: bool, confidence: float) -> Marked:
    aspect = Aspect.MISSING if missing else Aspect.PLAIN
    return Marked(aspect=aspect, right=right, declined=missing and right, confidence=confidence)
