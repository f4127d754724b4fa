"""So many out of so many, and how far that can be trusted."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

Z = 1.645  # for intervals of 90%
FEWEST_ANSWERS = 5  # on each side of a change. With fewer, its interval is too narrow.


@dataclass(frozen=True)
class Share:
    right: int
    of: int
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} ({self.right:,} of {self.of:,})"


def weighed(right: int, of: int, value: float, weight: float) -> Share:
    """With Wilson's interval, as if `value` came from `weight` answers."""
    middle = (weight * value + Z**2 / 2) / (weight + Z**2)
    reach = Z * math.sqrt(weight * value * (1 - value) + Z**2 / 4) / (weight + Z**2)
    return Share(right, of, value, max(0.0, min(value, middle - reach)), min(1.0, max(value, middle + reach)))


def share(outcomes: Iterable[bool]) -> Share | None:
    listed = list(outcomes)
    return weighed(sum(listed), len(listed), sum(listed) / len(listed), len(listed)) if listed else None


@dataclass(frozen=True)
class Change:
    value: float
    low: float
    high: float
    is_clear: bool  # of chance


def change(before: Share, after: Share) -> Change:
    """With Newcombe's interval."""
    value = after.value - before.value
    low = value - math.hypot(after.value - after.low, before.high - before.value)
    high = value + math.hypot(after.high - after.value, before.value - before.low)
    return Change(value, low, high, min(before.of, after.of) >= FEWEST_ANSWERS and (low > 0 or high < 0))
