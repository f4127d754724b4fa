"""Phrases that name an hour, a part of the day, or a wait."""

import re
from datetime import date, timedelta
from fractions import Fraction

from psos.errors import PsosError
from psos.text.times.days import months_later
from psos.text.times.phrases import Clock, Day, Part, Phrase, impossible
from psos.text.times.words import NO_NOUN, SPELLED, count

MORNING, EVENING = Part(9, range(13)), Part(18, range(16, 25))
_NIGHT = Part(20, range(17, 30))
_PARTS = {
    "morning": MORNING,
    "lunchtime": Part(12, range(11, 15)),
    "afternoon": Part(15, range(12, 20)),
    "evening": EVENING,
    "night": _NIGHT,
}
PART = rf"(?:{'|'.join(_PARTS)})"

_AT = r"(?:at (?:about |around )?|around |@ ?)"
_HOUR = rf"(?P<hour>\d\d?|{SPELLED})"
_HALF = r"(?P<half>[ap])(?:m|\.m\.?)"
_SHARP = r"(?: sharp)?"

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "f": 1209600}
_SHORT = r"(?:seconds?|secs?|minutes?|mins?|m|hours?|hrs?|h)"
_LONG = r"(?:days?|weeks?|fortnights?|months?|years?)"
_VAGUE = {"a": 1, "an": 1, "a couple of": 2, "half a": 0.5, "half an": 0.5, "a half": 0.5}
_VAGUE |= {"a quarter of an": 0.25, "quarter of an": 0.25, "three quarters of an": 0.75}
_AMOUNT = rf"(?:\d{{1,5}}(?:\.\d\d?)? ?|(?:{'|'.join(sorted(_VAGUE, key=len, reverse=True))}|{SPELLED}) )"
_AND_HALF = "and a half"
_TERM = re.compile(rf"({_AMOUNT})({_AND_HALF} )?({_LONG}|{_SHORT})(?![a-z])( {_AND_HALF})?", re.IGNORECASE)


def _terms(unit: str) -> str:
    return rf"{_AMOUNT}(?:{_AND_HALF} )?{unit}(?: {_AND_HALF})?"


_WAIT = rf"(?:{_terms(f'(?:{_LONG}|{_SHORT})')},? ?(?:and )?){{0,3}}{_terms(_SHORT)}"
_DAYS = rf"(?:{_terms(_LONG)},? (?:and )?){{0,3}}{_terms(_LONG)}"


def _clock(found: re.Match[str], _: date) -> Clock:
    said = found.groupdict()
    hour, minute = count(said["hour"]), count(said.get("minute") or "0")
    half = (said.get("half") or "").lower()
    if minute > 59 or hour > 24 or (hour == 24 and minute) or (hour > 12 and half == "a"):
        raise impossible(found)
    if offset := (said.get("offset") or "").lower():
        minute = {"half": 30, "quarter": 15}.get(offset) or count(offset)
        minute *= -1 if said["way"].lower() == "to" else 1
    if half:
        return Clock(hour % 12 + 12 * (half == "p"), minute)
    return Clock(hour, minute, certain=hour > 12 or said["hour"].startswith("0"))


def part_in(words: str) -> Part | None:
    named = re.search(rf"\b(?:to)?({PART})", words.lower())
    return _PARTS[named[1]] if named else None


def _part(found: re.Match[str], _: date) -> Part:
    return part_in(found[0]) or MORNING


def _length(found: re.Match[str]) -> tuple[int, timedelta]:
    """Months, which differ in length, and the rest."""
    months = seconds = Fraction()
    for written, before, unit, after in _TERM.findall(found[0].lower()):
        written = written.strip()
        amount = Fraction(written if written[0].isdecimal() else _VAGUE.get(written) or count(written))
        amount += Fraction(bool(before or after), 2)
        if unit.startswith(("month", "year")):
            months += amount * (12 if unit[0] == "y" else 1)
        else:
            seconds += amount * _SECONDS[unit[0]]
    if months.denominator > 1:
        raise PsosError(f'"{found[0]}" is not a whole number of months. Give it in weeks or days.')
    return int(months), timedelta(seconds=float(seconds))


def _wait(found: re.Match[str], today: date) -> timedelta:
    months, rest = _length(found)
    return months_later(today, months) - today + rest


def _days_on(found: re.Match[str], today: date) -> Day:
    wait = _wait(found, today)
    if wait.seconds:
        raise PsosError(f'"{found[0]}" is not a whole number of days. Give it in days or hours.')
    return Day(today + wait)


def _from_now(length: str) -> str:
    return rf"(?:in|within) (?:about )?{length}(?: from now|['’]?s? time)?|{length} from (?:now|today)"


TODAYS_PART = Phrase("part", rf"(?:by )?(?:tonight|this {PART})", _part)
BARE_PART = Phrase("part", PART, _part, needs_company=True)
BARE_HOUR = Phrase("clock", rf"{_AT}{_HOUR}(?:\.(?P<minute>\d\d))?{_SHARP}", _clock)
LASTING = Phrase("length", rf"for (?:the next )?{_DAYS}", _wait)
HOUR_AFTER_DAY = Phrase("clock", rf"(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))?{NO_NOUN}", _clock, True)
PHRASES = (
    BARE_HOUR,
    Phrase("clock", rf"{_AT}?{_HOUR}(?:[:. ]?(?P<minute>\d\d))? ?{_HALF}{_SHARP}", _clock),
    Phrase("clock", rf"{_AT}?(?P<hour>\d\d?):(?P<minute>\d\d)(?::00)?(?: ?{_HALF}| ?h)?{_SHARP}", _clock),
    Phrase("clock", rf"{_AT}(?P<hour>\d\d?)h(?P<minute>\d\d)?", _clock),
    Phrase("clock", rf"{_AT}{_HOUR} (?P<minute>[0-5]\d|{SPELLED})(?: {_HALF}|{NO_NOUN})", _clock),
    Phrase("clock", rf"{_AT}?{_HOUR} ?o['’]?clock{_SHARP}", _clock),
    Phrase("clock", rf"(?:(?<=by )|(?<=before )){_HOUR}{NO_NOUN}", _clock, needs_company=True),
    Phrase(
        "clock",
        rf"(?:{_AT}|(?=half|(?:a )?quarter))(?:a )?"
        r"(?P<offset>half|quarter|5|10|2[05]|five|ten|twenty(?:[- ]five)?)"
        rf"(?: minutes)? (?P<way>past|to) {_HOUR}(?: ?{_HALF})?",
        _clock,
    ),
    Phrase("clock", rf"{_AT}?(?:12 )?(?:noon|midday)", lambda *_: Clock(12)),
    Phrase("clock", rf"{_AT}?(?:12 )?midnight", lambda *_: Clock(24)),
    Phrase("clock", r"(?:at )?(?:the )?end of (?:the )?day|eod", lambda *_: Clock(17)),
    HOUR_AFTER_DAY,
    LASTING,
    TODAYS_PART,
    BARE_PART,
    Phrase("part", rf"in the {PART}|at (?:night|lunchtime)", _part),
    Phrase("span", _from_now(_WAIT), _wait),
    Phrase(
        "span",
        r"in (\d\d?)h([0-5]\d)",
        lambda found, _: timedelta(hours=int(found[1]), minutes=int(found[2])),
    ),
    Phrase("day", _from_now(_DAYS), _days_on),
)
