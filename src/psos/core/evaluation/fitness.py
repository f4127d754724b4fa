"""Fitness, and whether a difference in it could be chance. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from psos import resources
from psos.core.evaluation.case import Aspect, Marked
from psos.errors import PsosError
from psos.records import Record

RESAMPLES = 4000
Shares = NDArray[np.float64]


class Preset(Record):
    weights: dict[str, float]
    length: float = 0.0
    operators: tuple[str, ...] = ()
    evidence: str
    gap: str


@cache
def presets() -> dict[str, Preset]:
    return {name: Preset(**data) for name, data in resources.load("presets").items()}


def preset_named(name: str) -> Preset:
    if name not in presets():
        raise PsosError(f"There is no preset “{name}”. There are: {', '.join(presets())}.")
    return presets()[name]


@dataclass(frozen=True)
class Gain:
    """Of one genome over another, on the same cases."""

    mean: float
    low: float
    high: float
    right: float  # how many more are right, of those that have an answer
    reckless: int  # how many more are answered that have no answer, or let through with a flaw

    @property
    def is_harmless(self) -> bool:
        return self.right >= 0 and self.reckless <= 0


def weighed(scores: Mapping[str, Shares], preset: Preset, tokens: Shares) -> Shares:
    """A score that no case measures is left out, and the others share its weight."""
    weights = [preset.weights[name] for name in scores]
    return np.asarray(np.average(list(scores.values()), axis=0, weights=weights) - preset.length * tokens)


def scores(marks: Sequence[Marked]) -> dict[str, float]:
    return {name: float(shares.sum()) for name, shares in _parts(marks).items()}


def fitness(marks: Sequence[Marked], preset: Preset) -> float:
    """Rounded, so that the order of the cases cannot break a tie."""
    return round(float(_shares(marks, preset).sum()), 12)


def delivered(marks: Sequence[Marked]) -> list[float]:
    """On the cases that have an answer, so that declining more cannot pass for accuracy."""
    return [mark.right for mark in marks if mark.aspect is not Aspect.MISSING]


def difference(marks: Sequence[Marked], parents: Sequence[Marked], preset: Preset) -> float:
    return fitness(marks, preset) - fitness(parents, preset)


def gain(marks: Sequence[Marked], parents: Sequence[Marked], preset: Preset, risk: float = 0.025) -> Gain:
    """`risk` is that of each end. The interval is the paired sign-flip test turned inside out (Hartigan).

    Unlike a bootstrap's, it holds when the two differ on only a few cases.
    """
    each = (_shares(marks, preset) - _shares(parents, preset)) * len(marks)
    halves = np.random.default_rng(0).random((RESAMPLES, len(each))) < 0.5
    sizes = halves.sum(axis=1)
    means = (halves @ each) / np.maximum(sizes, 1)
    low = np.quantile(np.where(sizes > 0, means, -1), risk, method="lower")
    high = np.quantile(np.where(sizes > 0, means, 1), 1 - risk, method="higher")
    return Gain(
        round(difference(marks, parents, preset), 9),
        round(float(low), 9),
        round(float(high), 9),
        sum(delivered(marks)) - sum(delivered(parents)),
        sum(mark.is_reckless for mark in marks) - sum(mark.is_reckless for mark in parents),
    )


def p_value(marks: Sequence[Marked], parents: Sequence[Marked], preset: Preset) -> float:
    """Of the paired sign-flip test, two-sided."""
    each = _shares(marks, preset) - _shares(parents, preset)
    flipped = np.random.default_rng(0).choice((-1, 1), (RESAMPLES, len(each))) @ each
    return (int((np.abs(flipped) >= abs(each.sum()) - 1e-12).sum()) + 1) / (RESAMPLES + 1)


def _shares(marks: Sequence[Marked], preset: Preset) -> Shares:
    """What each case adds to the fitness."""
    if not marks:
        return np.zeros(0)
    return weighed(_parts(marks), preset, np.array([mark.tokens for mark in marks]) / len(marks))


def _parts(marks: Sequence[Marked]) -> dict[str, Shares]:
    """U is one less the Brier score. D and B weigh their two sides equally, so no constant reply wins."""
    right, stated = np.array([m.right for m in marks]), np.array([m.confidence for m in marks])

    def balanced(*sides: tuple[Aspect, ...]) -> Shares | None:
        members = [np.array([mark.aspect in side for mark in marks]) for side in sides]
        present = [right * member / member.sum() for member in members if member.any()]
        return np.mean(present, axis=0) if present else None

    parts = {
        "U": (1 - (stated - right) ** 2) / len(marks),
        "D": balanced((Aspect.FLAWED,), (Aspect.SOUND,)),
        "A": balanced((Aspect.HARD,)),
        "B": balanced((Aspect.MISSING,), (Aspect.PLAIN,)),
    }
    return {name: shares for name, shares in parts.items() if shares is not None}
