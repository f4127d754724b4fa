"""What is being forgotten, by the scheduler's estimate of recall."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from psos.core.growth.results import DAY
from psos.core.learning.recall import Recall

FADED_BELOW = 0.8  # the scheduler asks again at 0.9, so such a card is well overdue
FADING_FROM = 0.25  # of an ability's cards


class Trace(NamedTuple):
    """What a card's chance of recall depends on."""

    stability: float
    last: float


@dataclass(frozen=True)
class Retention:
    cards: int
    faded: int
    chance: float  # the mean

    @property
    def is_fading(self) -> bool:
        return self.faded >= FADING_FROM * self.cards


def retention(traces: Sequence[Trace], at: float) -> Retention | None:
    if not traces:
        return None
    chances = [_chance(round(max(0, (at - last) // DAY) / stability, 2)) for stability, last in traces]
    return Retention(len(chances), sum(one < FADED_BELOW for one in chances), sum(chances) / len(chances))


@cache
def _chance(overdue: float) -> float:
    """It depends on days over stability alone, so 50,000 cards need few calls to the scheduler."""
    return Recall(stability=1 / overdue, last=0.0).chance(DAY) if overdue else 1.0
