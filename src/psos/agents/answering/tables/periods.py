"""Spans of days as a question names them: "2024", "March", "3 March 2024", "last month"."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from psos.agents.answering.settings import TableWords
from psos.text.dates import month_number, parse_date

YEAR = re.compile(r"(?:19|20)\d\d")
ANY_YEAR = 4  # stands for a year that was not named; a leap year, so that every day has its place


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    wording: str

    def place(self, day: date) -> date:
        """The day as it compares with this period."""
        return day.replace(year=ANY_YEAR) if self.first.year == ANY_YEAR else day

    def holds(self, day: date) -> bool:
        from_start, to_end = self.first <= self.place(day), self.place(day) <= self.last
        wraps = not self.year and self.first > self.last  # "November to January"
        return (from_start or to_end) if wraps else (from_start and to_end)

    @property
    def year(self) -> int | None:
        return None if self.last.year == ANY_YEAR else self.last.year

    @property
    def is_year(self) -> bool:
        return self.wording == str(self.year)

    def in_year(self, year: int) -> "Period":
        if self.year:
            return self
        return Period(
            _in_year(self.first, year - (self.first > self.last)),
            _in_year(self.last, year),
            f"{self.wording} {year}",
        )

    def through(self, end: "Period") -> "Period":
        """In "from November to January 2025", the year counts for both, less one where they wrap round."""
        first, last = self.first, end.last
        wraps = (first.month, first.day) > (last.month, last.day)
        if end.year and not self.year:
            first = _in_year(first, last.year - wraps)
        elif self.year and not end.year:
            last = _in_year(last, first.year + wraps)
        return Period(first, last, f"{self.wording} to {end.wording}")


def period_at(words: Sequence[str], at: int, cues: TableWords, today: date) -> tuple[Period, int] | None:
    """The period that starts at this word, and how many words it takes."""
    for size in (3, 1):
        if at + size <= len(words) and (day := parse_date(" ".join(words[at : at + size]))):
            return Period(day, day, str(day)), size
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if day := parse_date(f"{word} {following} 2004"):  # "30 May", in a leap year
        day = day.replace(year=ANY_YEAR)
        return Period(day, day, f"{day.day} {calendar.month_name[day.month]}"), 2
    if word in cues.this | cues.last:
        back = word in cues.last
        if following in cues.years:
            return _year(today.year - back), 2
        if following in cues.months:
            year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
            return _month(year, month + 1), 2
    if (month := month_number(word) or 0) and (at or word != "may") and word != "ago":
        return (
            (_month(int(following), month), 2) if YEAR.fullmatch(following) else (_month(ANY_YEAR, month), 1)
        )
    return (_year(int(word)), 1) if YEAR.fullmatch(word) else None


def _in_year(day: date, year: int) -> date:
    return date(year, day.month, min(day.day, calendar.monthrange(year, day.month)[1]))


def _year(year: int) -> Period:
    return Period(date(year, 1, 1), date(year, 12, 31), str(year))


def _month(year: int, month: int) -> Period:
    name = calendar.month_name[month] + ("" if year == ANY_YEAR else f" {year}")
    return Period(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]), name)
