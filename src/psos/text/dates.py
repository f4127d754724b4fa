"""Dates as people and spreadsheets write them, in English, German, Spanish and French."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

_MONTH_NAMES = (
    "january jan januar janner jaenner enero ene janvier janv",
    "february feb februar febrero fevrier fevr fev",
    "march mar marz maerz mrz marzo mars",
    "april apr abril abr avril avr",
    "may mai mayo",
    "june jun juni junio juin",
    "july jul juli julio juillet juil",
    "august aug agosto ago aout",
    "september sep sept septiembre setiembre septembre",
    "october oct oktober okt octubre octobre",
    "november nov noviembre novembre",
    "december dec dezember dez diciembre dic decembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_WEEKDAY = r"(?:[^\W\d]{2,10}\.?, |(?:mon|tue|wed|thu|fri|sat|sun)[a-z]* )?"
_TIME = r"(?:(?:T|,? )(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?))?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_NAME = r"(?P<month>[^\W\d]{3,10})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = tuple(
    re.compile(_WEEKDAY + spelling + _TIME, re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"{_DAY}(?:\. ?|[-/ ])(?:de |of )?{_NAME},?[-/ ](?:del? )?{_YEAR}",
        rf"{_NAME}[- ]{_DAY},?[- ]{_YEAR}",
        # "1.2.24" is more often a version or a section than a date.
        rf"(?=\d\d\.\d\d\.|.*\d{{4}})(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<day>\d\d?)[-/](?P<month>\d\d?)[-/]{_YEAR}",
    )
)
_EITHER_WAY = _SPELLINGS[-1]
_THREE_DIGITS = re.compile(r"\d\D*\d\D*\d")
_LONGEST = 64


class Dated(NamedTuple):
    """What a written date means in each order. "01/02/2024" has two meanings, "31/01/2024" has one."""

    day_first: date | None
    month_first: date | None
    time: str = ""

    @property
    def value(self) -> date | None:
        """The meaning, if there is only one."""
        if self.day_first is None:
            return self.month_first
        return self.day_first if self.month_first in (None, self.day_first) else None


def month_number(word: str) -> int | None:
    """1 to 12 for a month's name or usual abbreviation, with or without accents."""
    letters = unicodedata.normalize("NFKD", word.strip().removesuffix(".").casefold())
    return _MONTHS.get("".join(letter for letter in letters if not unicodedata.combining(letter)))


def parse_date(text: str) -> date | None:
    """A lone date. None for anything else, and for "01/02/2024"."""
    dated = parse_dated(text)
    return dated.value if dated else None


def parse_dated(text: str) -> Dated | None:
    if len(text) > _LONGEST or not _THREE_DIGITS.search(text):
        return None
    text = unicodedata.normalize("NFKC", text.replace("º", "")).strip()
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(text):
            return _meanings(found)
    return None


def _meanings(found: re.Match[str]) -> Dated | None:
    year, day = int(found["year"]), int(found["day"])
    if len(found["year"]) == 2:
        year += 2000 if year < 69 else 1900  # as POSIX has it
    month = int(found["month"]) if found["month"].isdecimal() else month_number(found["month"]) or 0
    as_named, swapped = _date(year, month, day), _date(year, day, month)
    time = found["time"] or ""
    if found.re is _EITHER_WAY:
        return Dated(as_named, swapped, time) if as_named or swapped else None
    return Dated(as_named, as_named, time) if as_named else None


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
