"""One line of the benchmark: ours, what it is held against, and the ratio of their medians."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Self


@dataclass(frozen=True)
class Figure:
    median: float
    low: float
    high: float
    runs: int

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(median(values), min(values), max(values), len(values))

    def __str__(self) -> str:
        spread = f" ({_short(self.low)} to {_short(self.high)}, n = {self.runs})" if self.runs > 1 else ""
        return _short(self.median) + spread


@dataclass(frozen=True)
class Row:
    what: str
    unit: str
    ours: Figure
    against: str = ""
    theirs: Figure | None = None
    ratio: float | None = None
    target: str = ""

    @classmethod
    def alone(cls, what: str, unit: str, ours: Sequence[float], target: str = "") -> Self:
        return cls(what, unit, Figure.of(ours), target=target)

    @classmethod
    def beside(
        cls,
        what: str,
        unit: str,
        ours: Sequence[float],
        against: str,
        theirs: Sequence[float],
        target: str = "",
        sooner: bool = False,
    ) -> Self:
        """The ratio is ours to theirs or, with `sooner`, theirs to ours."""
        mine, other = Figure.of(ours), Figure.of(theirs)
        ratio = other.median / mine.median if sooner else mine.median / other.median
        return cls(what, unit, mine, against, other, round(ratio, 2), target)

    def __str__(self) -> str:
        lines = [f"{self.what}: {self.ours} {self.unit}".rstrip()]
        lines += [f"  {self.against}: {self.theirs} {self.unit}; ratio {self.ratio}"] if self.theirs else []
        return "\n".join([*lines, *[f"  Target: {self.target}"] * bool(self.target)])


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
