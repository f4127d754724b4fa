"""A test's result. It is high or low only by its own record's flag or range: no range is known here."""

import re
from dataclasses import dataclass
from decimal import Decimal

from psos.agents.specialists.health.days import Day
from psos.text.numbers import parse_amount
from psos.text.terms import words

NUMBER = r"\d+(?:[.,]\d+)*"
BOUND = r"(?:[<>]=?|[≤≥]|(?i:up to|under|below|less than|over|above|more than|greater than))"
RANGE = re.compile(rf"(?P<low>{NUMBER}) ?(?:[-–—]|to|bis) ?(?P<high>{NUMBER})|(?P<bound>{BOUND}) ?({NUMBER})")
VALUE = re.compile(rf"(?P<bound>[<>]=?|[≤≥])? ?(?P<number>-?{NUMBER})(?P<second>/\d+)?")
UPPER = re.compile(r"(?i)[<≤]|up to|under|below|less")
DECIMAL_COMMA = re.compile(r"\d,\d\d?(?!\d)|\b0,\d")
FLAGS = {
    "high": re.compile(r"(?i)hh?|hi|high|hoch|alto|elevated|raised|↑+|\++"),
    "low": re.compile(r"(?i)ll?|lo|low|niedrig|bajo|↓+"),
    "flagged": re.compile(r"(?i)a|abn|abnormal|critical|borderline|out of range|[*!]+"),
}
FOUND = re.compile(r"(?i)pos(?:itive?)?|detected|reactive|\++")
NOT_FOUND = re.compile(r"(?i)neg(?:ative?)?|not detected|non-?reactive")
# Spellings of one name, so that a test is followed from one laboratory to the next.
SPELLING = re.compile(r"(?<=[hnl])[ao](?=em)|\b(?:serum|plasma|levels?|your|my|the)\b")


@dataclass(frozen=True)
class Result:
    test: str
    value: str  # each as it is written
    unit: str = ""
    range: str = ""
    mark: str = ""
    day: Day | None = None  # if it has one of its own

    def __str__(self) -> str:
        return f"{self.test} {self.amount}"

    @property
    def amount(self) -> str:
        return f"{self.value} {self.unit}".strip()

    @property
    def key(self) -> str:
        return " ".join(sorted(SPELLING.sub("", " ".join(words(self.test))).split()))

    @property
    def number(self) -> Decimal | None:
        found = VALUE.fullmatch(self.value)
        return self._read(found["number"]) if found and not (found["bound"] or found["second"]) else None

    @property
    def flag(self) -> str:
        """One of `FLAGS`, or empty."""
        marked = next((flag for flag, marks in FLAGS.items() if marks.fullmatch(self.mark)), "")
        if FOUND.fullmatch(self.value) and NOT_FOUND.fullmatch(self.range):
            return "flagged"
        return marked if marked in ("high", "low") else self._side() or marked

    @property
    def remark(self) -> str:
        if side := self._side():
            return f"{'above' if side == 'high' else 'below'} the record's range, which is {self.range}"
        marked = f"marked “{self.mark}” in the record" if self.flag and self.mark else ""
        return ", ".join(filter(None, (marked, self.range and f"the record's range is {self.range}")))

    def _side(self) -> str:
        value, span = VALUE.fullmatch(self.value), RANGE.fullmatch(self.range)
        if not value or not span or value["second"] or (number := self._read(value["number"])) is None:
            return ""
        low, high = self._read(span["low"]), self._read(span["high"])
        if span["bound"]:
            low, high = (
                (None, self._read(span[4])) if UPPER.match(span["bound"]) else (self._read(span[4]), None)
            )
        # "<5" is never known to be high, nor ">90" to be low.
        is_at_most = bool(value["bound"] and UPPER.match(value["bound"]))
        is_at_least = bool(value["bound"]) and not is_at_most
        if high is not None and not is_at_most and (number > high or (is_at_least and number == high)):
            return "high"
        is_low = low is not None and not is_at_least and (number < low or (is_at_most and number == low))
        return "low" if is_low else ""

    def _read(self, written: str | None) -> Decimal | None:
        """A value and its range are written alike, so either can settle what a comma is."""
        if not (amount := parse_amount(written or "")):
            return None
        if amount.value is not None:
            return amount.value
        return amount.with_comma if DECIMAL_COMMA.search(f"{self.value} {self.range}") else amount.with_point
