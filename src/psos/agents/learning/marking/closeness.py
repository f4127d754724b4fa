"""Whether one figure is the one that is wanted: in a fitting unit, a fitting form, and close enough."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from psos.agents.learning.marking.figures import Figure
from psos.agents.learning.marking.units import DEGREES, MONEY, PERCENT, converted, leading_unit
from psos.agents.learning.marking.verdicts import RIGHT, UNFINISHED, WRONG, unsure, wrong
from psos.core.learning.exercise import Mark

# Shares of the key, by which an answer may differ from it.
ROUGH, ROUNDED, ROUND, FINER = Fraction(2, 100), Fraction(11, 1000), Fraction(5, 1000), Fraction(15, 10000)
_ROUGHLY = re.compile(r"\b(?:about(?= \W?\d| how)|approx|roughly|around(?= \W?\d)|estimate|circa)|[~≈]", re.I)
_PRECISELY = re.compile(
    r"\b(?:decimal places?|d\.?p|nearest|exact(?:ly)?|significant|s\.?f|round(?:ed)?)\b", re.I
)
_UNIT_ASKED = re.compile(r"\b(?:how many|what(?= percent)|in|into|to) ", re.IGNORECASE)
_NOTATION = re.compile(r"\b(?:as|to|into) an? (?:\w+ )?(decimal|fraction|percent)", re.IGNORECASE)
_REDUCED = re.compile(r"\b(?:simplif|simplest|lowest terms|reduce)", re.IGNORECASE)
_UNSAID = MONEY | {PERCENT, DEGREES, "degC", "degF", "year"}  # what people leave out, and are understood


@dataclass(frozen=True)
class Wanted:
    question: str
    figure: Figure
    asked_in: str  # the unit that the question names
    is_rough: bool

    @classmethod
    def of(cls, question: str, key: str, figure: Figure) -> Self:
        asked = question.replace("percentage", "percent")
        after = (asked[found.end() : found.end() + 60] for found in _UNIT_ASKED.finditer(asked))
        units = [unit for unit, length in map(leading_unit, after) if length > 1]
        named = figure.unit if figure.unit in units else next(iter(units), "")
        is_year = figure.value.denominator == 1 and 1000 <= figure.value <= 2100 and not figure.unit
        return cls(question, figure, named, bool(_ROUGHLY.search(f"{question} {key}")) and not is_year)

    def mark(self, said: Figure) -> Mark:
        unit = self.figure.unit or self.asked_in
        readings = self._readings(said, unit)
        if not any(self._is_close(*reading, is_converted=said.unit != unit) for reading in readings):
            return wrong("Check the unit.") if said.value == self.figure.value else WRONG
        if not self._is_in_form(said):
            return UNFINISHED
        if unit and not said.unit and unit not in (*_UNSAID, self.asked_in):
            return unsure("Give the unit too.")
        return RIGHT

    def _is_in_form(self, said: Figure) -> bool:
        if _REDUCED.search(self.question) and not said.is_reduced:
            return False
        asked = _NOTATION.search(self.question)
        is_sign_left_out = said.value == self.figure.value and self.figure.unit == PERCENT
        return not asked or is_sign_left_out or said.notation in (asked[1].lower(), self.figure.notation)

    def _readings(self, said: Figure, unit: str) -> list[tuple[Fraction, Fraction]]:
        """Its value in the key's unit, with the worth of its last digit."""
        if unit == PERCENT and not said.unit:
            return [(said.value, said.step), (said.value * 100, said.step * 100)][: 1 + (said.value < 1)]
        if said.unit == PERCENT and not unit:
            is_percent = re.search(r"(?i)percent|%", self.question) and self.figure.value > 1
            return [(said.value, said.step) if is_percent else (said.value / 100, said.step / 100)]
        if not said.unit or not unit:
            return [(said.value, said.step)]
        value, next_up = (converted(said.value + more, said.unit, unit) for more in (0, said.step))
        if value is None or next_up is None:
            # The question's unit may be part of a longer one, as in "16 hours a week".
            is_harmless = not self.figure.unit and (said.unit in MONEY or unit in said.unit)
            return [(said.value, said.step)] if is_harmless else []
        return [(value, next_up - value)]

    def _is_close(self, value: Fraction, step: Fraction, is_converted: bool) -> bool:
        key = self.figure
        gap = abs(value - key.value)
        if not gap or not key.value or _PRECISELY.search(self.question):
            return not gap
        share, is_measure = gap / abs(key.value), key.unit not in ("", "year", *MONEY)
        if self.is_rough and share <= ROUGH:
            return True
        if is_measure and share <= ROUND and _is_rounding(*sorted((value, key.value), key=_zeros)):
            return True
        is_other_system = (
            key.unit.startswith(("deg", "kelvin")) or not _is_decimal(step) or step.numerator > 1
        )
        if is_converted and is_other_system:
            return share <= ROUNDED and gap <= step / 2
        if key.fraction or step > key.step:
            # A short decimal, such as 0.125 or a price, is exact, and is wanted whole.
            may_round = (is_measure and key.unit != PERCENT) or (key.value * 1000).denominator > 1 or step > 1
            allowed = FINER if step == 1 else 2 * ROUGH if step <= Fraction(1, 100) else ROUNDED
            return may_round and share <= allowed and gap <= step / 2
        is_key_rounded = key.step < 1 and abs(key.value) / key.step > 30 and key.unit not in MONEY
        return is_key_rounded and gap <= key.step / 2 and share <= (FINER if _is_decimal(value) else ROUNDED)


def _is_decimal(number: Fraction) -> bool:
    return (number * 10**12).denominator == 1


def _zeros(number: Fraction) -> int:
    return len(str(number)) - len(str(number).rstrip("0")) if number.denominator == 1 else 0


def _is_rounding(exact: Fraction, rough: Fraction) -> bool:
    """As 300,000 is of 299,792."""
    return _zeros(rough) >= 3 and round(exact, -_zeros(rough)) == rough
