"""Finds the numbers in a text, each with its unit and the way in which it was written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import gcd

from psos.agents.learning.marking.units import PERCENT, converted, leading_unit
from psos.core.calculator.figures import SCALES
from psos.text.numbers import parse_amount

_SCALES = SCALES | {"hundred": 100, "bn": 10**9, "k": 1000}
_DIGITS = r"\d{1,3}(?:[ ']\d{3}){1,6}(?!\d)(?:[.,]\d{1,20})?|\d{1,30}(?:[.,]\d{1,20}){0,6}|\.\d{1,20}"
_FIGURE = re.compile(
    r"(?<![\w^.])(?P<sign>(?<![\d)] )(?<![)%])-)?(?P<money>[$€£¥₹] ?)?(?P<inner>(?<=[$€£])-)?"
    r"(?:(?:(?P<whole>\d{1,9}) )?(?P<above>\d{1,9})"
    r" ?(?:/|out of|over|(?<=\b1 )in) ?(?P<below>[1-9]\d{0,8})(?![.,]?\d)"
    rf"|(?P<ten>10\^)(?=-?\d)|(?P<digits>{_DIGITS})(?:[eE](?=[-+]?\d)| ?[x*] ?10(?:\^|\*\*))?)"
    r"(?P<power>(?<=[eE^*])\(?[-+]?\d{1,2}\)?)?(?!\d)(?P<ordinal>st|nd|rd|th)?"
    rf"(?:(?: (?!k)|(?=k|bn))(?P<scale>{'|'.join(_SCALES)})\b)?"
)
_SEPARATOR = re.compile(r"[ ,;/?&:-]*(?:(?:and|or|to) )?", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    value: Fraction
    unit: str = ""
    step: Fraction = Fraction(1)  # what its last digit is worth
    fraction: tuple[int, int] | None = None  # as it was written

    @property
    def is_reduced(self) -> bool:
        return not self.fraction or gcd(*self.fraction) == 1

    @property
    def notation(self) -> str:
        return "percent" if self.unit == PERCENT else "fraction" if self.fraction else "decimal"

    def is_written_as(self, other: "Figure") -> bool:
        return (self.value, self.unit, self.fraction) == (other.value, other.unit, other.fraction)


def figures(text: str) -> list[Figure]:
    """Of a text whose number words are in digits already."""
    text = re.sub(r"\b\d+(?:,\d{1,2}){2,}\b", lambda listed: listed[0].replace(",", ";"), text)
    found: list[Figure] = []
    for written in _FIGURE.finditer(text):
        if (not found or written.start() >= found[-1].end) and (figure := _figure(written)):
            found[-1:] = _joined(text, found[-1], figure) if found else [figure]
    return found


def not_among(found: list[Figure], given: Sequence[Figure]) -> list[Figure]:
    """Those that are not merely repeated from the question, if there are any."""
    return [each for each in found if not any(map(each.is_written_as, given))] or found


def are_listed(text: str, found: Sequence[Figure]) -> bool:
    return all(_SEPARATOR.fullmatch(text, first.end, second.start) for first, second in pairwise(found))


def _figure(written: re.Match[str]) -> Figure | None:
    step, fraction = Fraction(1), None
    if written["above"]:
        fraction = int(written["above"]), int(written["below"])
        value = int(written["whole"] or 0) + Fraction(*fraction)
    else:
        amount = parse_amount(written["digits"] or "1")
        number = amount and (amount.with_comma if amount.with_point is None else amount.with_point)
        if number is None:
            return None
        value, step = Fraction(number), Fraction(10) ** int(number.as_tuple().exponent)
    scale = _SCALES.get(written["scale"], 1) * Fraction(10) ** int((written["power"] or "0").strip("()"))
    after = "" if written["ordinal"] else written.string[written.end() : written.end() + 60]
    unit, length = leading_unit(after)
    unit = leading_unit(written["money"])[0] if written["money"] else unit
    sign = -1 if written["sign"] or written["inner"] else 1
    return Figure(written.start(), written.end() + length, sign * value * scale, unit, step * scale, fraction)


def _joined(text: str, first: Figure, second: Figure) -> list[Figure]:
    """As one figure, where they are like "1 hour 30 minutes"."""
    is_next = text[first.end : second.start] in ("", " ", " and ")
    if is_next and first.unit and second.unit and "deg" not in first.unit + second.unit:
        worth = converted(Fraction(1), second.unit, first.unit)
        if worth and second.value * worth < 1 and worth < 1:
            return [replace(first, end=second.end, value=first.value + second.value * worth, step=worth)]
    return [first, second]
