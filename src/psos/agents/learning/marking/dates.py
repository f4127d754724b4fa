"""Answers that are a date, a year of an era, or a time of day."""

import re
from typing import NamedTuple

from psos.agents.learning.marking.numerals import in_digits
from psos.agents.learning.marking.spelling import Likeness, likeness
from psos.agents.learning.marking.verdicts import DENIED, GUESSES, RIGHT, WRONG, unsure, wrong
from psos.agents.learning.marking.wording import is_negative, stems
from psos.core.learning.exercise import Mark
from psos.text.dates import month_number, parse_dated
from psos.text.times.words import MONTHS

_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<month>[^\W\d]{3,10})\.?"
_YEAR, _ERA = r"(?P<year>\d{3,4}|\d\d?(?= ?[ab]\.?[cd]))", r"(?P<era>b\.?c\.?e?|a\.?d|c\.?e)\.?"
_AND_YEAR = rf"(?:,?[ -](?:of |de |in )?{_YEAR}(?: ?{_ERA})?)"
_SPELLINGS = tuple(
    re.compile(rf"(?<!\w){spelling}(?!\w)", re.IGNORECASE)
    for spelling in (
        r"(?P<digits>\d{1,4}[-/.]\d\d?[-/.]\d{2,4})",
        rf"{_YEAR},? {_MONTH} {_DAY}",
        rf"{_DAY}[ -]?(?:day )?(?:of |de )?{_MONTH}{_AND_YEAR}?",
        rf"{_MONTH}[ -](?:the )?{_DAY}{_AND_YEAR}?",
        rf"{_MONTH}{_AND_YEAR}",
        r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\.?",
        r"(?P<hour>\d\d?):(?P<minute>[0-5]\d)",
        rf"(?P<year>\d{{1,4}}) ?{_ERA}",
        r"(?P<era>a\.?d)\.? ?(?P<year>\d{1,4})",
    )
)
_LONE_YEAR = re.compile(r"(?<![\w.,])(?P<year>\d{3,4})(?!\w|[.,]\d)")
_BOUND = re.compile(r"\b(?:before|after|between|until)\b", re.IGNORECASE)


class Moment(NamedTuple):
    """What is not stated is None. A year before the era is negative."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    minute: int | None = None

    @property
    def parts(self) -> set[str]:
        return {name for name, part in self._asdict().items() if part is not None}

    def agrees_with(self, other: "Moment") -> bool:
        shared = [(own, its) for own, its in zip(self, other, strict=True) if None not in (own, its)]
        return bool(shared) and all(own == its for own, its in shared)


Readings = tuple[Moment, ...]  # "04/07/1776" has two


def is_date(question: str, key: str, answer: str) -> bool:
    """A key that is only a year counts where the answer names a day or an era."""
    found, rest = _moments(key)
    if not found and _LONE_YEAR.fullmatch(key):
        return any(each[0].year for each in _moments(answer)[0])
    return len(found) == 1 and set(stems(rest)) <= set(stems(question)) and "ratio" not in stems(question)


def mark_date(question: str, key: str, answer: str) -> Mark:
    (wanted,), (said, rest) = _moments(key, years=True)[0][:1], _moments(answer, years=True)
    given = _moments(question, years=True)[0]
    said = [each for each in said if each not in given] or said
    hits = [each for each in said if _agree(wanted, each)]
    if not hits:
        return _missed(wanted[0], said, answer)
    if len(hits) < len(said):
        is_listed = "or" in stems(rest) or len(stems(rest)) < 2
        return GUESSES if is_listed and not is_negative(rest) else unsure("It names more than one date.")
    if is_negative(rest):
        return DENIED
    if _BOUND.search(rest) and len(stems(rest)) < 3:
        return wrong("Give the date itself, not a limit.")
    if "or" in stems(rest):
        return GUESSES
    stated = {part for each in (*hits, *given) for part in each[0].parts}
    asked = re.search(r"(?i)\b(?:what|which) (year|month)\b", question)
    needed = {asked[1].lower()} if asked else wanted[0].parts
    return RIGHT if needed <= stated else unsure("It is less exact than the key.")


def _missed(wanted: Moment, said: list[Readings], answer: str) -> Mark:
    if wanted.year and wanted.parts == {"year"} and stems(answer) == [str(abs(wanted.year))]:
        return unsure("Say which era the year is in.")
    if said:
        return WRONG
    is_attempt = re.search(r"\d|night", answer) or any(map(_month, answer.split()))
    return unsure("No whole date or time could be read in it.") if is_attempt else wrong("A date is wanted.")


def _agree(wanted: Readings, said: Readings) -> bool:
    if len(wanted) == len(said) == 2:  # both in digits, and taken to be in the same order
        return wanted == said
    return any(one.agrees_with(other) for one in wanted for other in said)


def _moments(text: str, years: bool = False) -> tuple[list[Readings], str]:
    """Those that a text names, and the rest of it."""
    found: list[Readings] = []
    text = re.sub(r"(?i)\b(?:12 )?(?:noon|midday)\b", "12:00", in_digits(text))
    for spelling in (*_SPELLINGS, *([_LONE_YEAR] if years else [])):
        position = 0
        while written := spelling.search(text, position):
            position = written.start() + 1
            if readings := _read(written.groupdict()):
                found.append(readings)
                text = f"{text[: written.start()]}|{text[written.end() :]}"
    return found, text


def _read(parts: dict[str, str]) -> Readings:
    if digits := parts.get("digits"):
        dated = parse_dated(digits) or (None, None)
        return tuple(dict.fromkeys(Moment(day.year, day.month, day.day) for day in dated[:2] if day))
    if parts.get("hour"):
        hour, half = int(parts["hour"]), parts.get("half", "").lower()
        return (
            Moment(
                minute=60 * (hour % 12 + 12 * (half == "p") if half else hour) + int(parts["minute"] or 0)
            ),
        )
    month = _month(parts["month"]) if "month" in parts else None
    if "month" in parts and not month:
        return ()
    sign = -1 if (parts.get("era") or "").lower().startswith("b") else 1
    year, day = (int(digits) if (digits := parts.get(name)) else None for name in ("year", "day"))
    return (Moment(year and sign * year, month, day),)


def _month(word: str) -> int | None:
    near = (
        n for n, name in enumerate(MONTHS, 1) if likeness(name.lower(), word.lower()) is Likeness.MISSPELT
    )
    return None if word in ("ago", "Mars") else month_number(word) or next(near, None)
