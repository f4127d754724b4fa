"""Phrases that name a day."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from psos.errors import PsosError
from psos.text.dates import month_number, parse_dated
from psos.text.times.phrases import Day, Phrase, impossible
from psos.text.times.words import COUNT, LONG_WEEKDAY, MONTH, NO_NOUN, NTH, WEEKDAY, count, weekday_number

_WEEK = timedelta(weeks=1)
_FRIDAY, _SATURDAY = 4, 5
_TOMORROW = r"(?:tomm?orr?ow|tmrw?)"
_ON = rf"(?:on )?(?:(?P<weekday>{WEEKDAY})\.?,? )?"
_YEAR = r"(?:,? (?P<year>(?:19|2\d)\d\d|(?:next|this) year))?"
_AHEAD = r"(?P<ahead>this|next)"


def months_later(day: date, months: int, monthday: int = 0) -> date:
    """A day that the month lacks, or -1, is its last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = monthrange(year, month + 1)[1]
    return date(year, month + 1, last if monthday < 0 else min(monthday or day.day, last))


def _coming(today: date, weekday: int) -> date:
    return today + timedelta((weekday - today.weekday()) % 7)


def _says(found: re.Match[str], word: str) -> bool:
    return word in found[0].lower().split()


def _weekday(found: re.Match[str], today: date) -> Day:
    weekday = weekday_number(found["weekday"])
    if _says(found, "week"):
        return Day(today + timedelta(weekday - today.weekday()) + _WEEK * _says(found, "next"))
    if _says(found, "next"):
        return Day(_coming(today + timedelta(1), weekday), weekday)
    only_today = _says(found, "this") or _says(found, "by")
    return Day(_coming(today, weekday), weekday, otherwise=timedelta() if only_today else _WEEK)


def _weeks_from(found: re.Match[str], today: date) -> Day:
    start = today + timedelta(bool(found["tomorrow"]))
    if found["weekday"]:
        start = _coming(today, weekday_number(found["weekday"]))
    return Day(start + _WEEK * count(found["weeks"] or "1"))


def _weekend(found: re.Match[str], today: date) -> Day:
    if _says(found, "next"):
        return Day(_coming(today + timedelta(1), _SATURDAY))
    return Day(max(today, today + timedelta(_SATURDAY - today.weekday())))


def _edge(found: re.Match[str], today: date) -> Day:
    """The start or the end of a week, month or year."""
    end, later, unit = (
        _says(found, "end") or _says(found, "last"),
        _says(found, "next"),
        found["unit"].lower(),
    )
    if unit == "week":
        weekday = _FRIDAY if end else 0
        return Day(_coming(_coming(today + timedelta(1), 0) if later else today, weekday))
    month = (12 if end else 1) if unit == "year" else month_number(unit) or 0
    first = date(today.year + later, month, 1) if month else months_later(today, later, 1)
    day = months_later(first, 0, -1 if end else 1)
    if day < today and not _says(found, "this"):
        day = months_later(day, 12 if month else 1, -1 if end else 1)
    return Day(day, monthday=-1 if end else 1, month=month)


def _checked(found: re.Match[str], day: Day) -> Day:
    if found["weekday"] and weekday_number(found["weekday"]) != day.date.weekday():
        raise PsosError(f'The weekday in "{found[0]}" does not fit the date, {day.date}.')
    return day


def _date(found: re.Match[str], today: date, month: int, monthday: int, year: str | None) -> Day:
    named = {"this year": today.year, "next year": today.year + 1}
    # A 29 February can be eight years away.
    years = [named.get(year.lower()) or int(year)] if year else range(today.year, today.year + 9)
    for each in years:
        with suppress(ValueError):
            if (day := date(each, month, monthday)) >= today or year:
                return _checked(found, Day(day, monthday=monthday, month=month))
    raise impossible(found)


def _named(found: re.Match[str], today: date) -> Day:
    return _date(found, today, month_number(found["month"]) or 0, count(found["day"]), found["year"])


def _numeric(found: re.Match[str], today: date) -> Day:
    written = found["date"]
    yearless = len(re.findall(r"\d+", written)) == 2
    mark = "/" if "/" in written else "."
    dated = parse_dated(f"{written.rstrip('.')}{mark}2000" if yearless else written)
    if dated is None:
        raise impossible(found)
    if (day := dated.value) is None:
        raise PsosError(f'"{written}" could have the day or the month first. Write the name of the month.')
    return _date(found, today, day.month, day.day, None if yearless else str(day.year))


def _monthday(found: re.Match[str], today: date) -> Day:
    monthday = count(found["day"])
    fixed = _says(found, "this") or _says(found, "next")
    for months in [int(_says(found, "next"))] if fixed else range(3):
        day = months_later(today, months, monthday)
        if day.day == monthday and (fixed or day >= today):
            return _checked(found, Day(day, monthday=monthday))
    raise impossible(found)


def _after(days: int) -> Phrase:
    words = (r"(?:later )?today", _TOMORROW, rf"(?:on )?(?:the )?day after {_TOMORROW}")[days]
    return Phrase("day", words, lambda _, today: Day(today + timedelta(days)))


NEAR = (_after(0), _after(1))
_DAYS = (
    _after(2),
    Phrase("day", rf"(?:on )?(?:(?:(?:this )?coming|this|next) )?(?P<weekday>{LONG_WEEKDAY})", _weekday),
    Phrase("day", rf"(?:on|this|next|(?<=by)|(?<=by ))\b ?(?P<weekday>{WEEKDAY})", _weekday),
    Phrase("day", rf"(?P<weekday>{WEEKDAY})", _weekday, needs_company=True),
    Phrase("day", rf"(?:on )?(?P<weekday>{WEEKDAY}),? (?:of )?{_AHEAD} week", _weekday),
    Phrase("day", rf"{_AHEAD} week,? (?:on )?(?P<weekday>{WEEKDAY})", _weekday),
    Phrase(
        "day",
        rf"(?:a|(?P<weeks>{COUNT})) weeks? (?:from |on )?"
        rf"(?:today|(?P<tomorrow>{_TOMORROW})|(?P<weekday>{WEEKDAY}))",
        _weeks_from,
    ),
    Phrase("day", r"(?:this|next|(?:at|on|over|(?<=by )) ?the) weekend", _weekend),
    Phrase("day", r"next (?P<unit>week|month)", _edge),
    Phrase(
        "day",
        r"(?:(?:at|on) )?(?:the )?(?:end|start|beginning|(?:first|last) day) of (?:the |this |next )?"
        rf"(?P<unit>week|month|year|{MONTH})(?! \d{{4}})",
        _edge,
    ),
    Phrase(
        "day",
        rf"{_ON}(?:the )?(?P<day>{NTH}|\d\d?)\.? ?(?:of )?(?P<month>{MONTH})(?! (?:be|have|not)\b){_YEAR}",
        _named,
    ),
    Phrase(
        "day",
        rf"{_ON}(?P<month>{MONTH})\.? (?:the )?(?P<day>{NTH}|\d\d?(?! (?:[ap]\.?m|times)\b)){_YEAR}",
        _named,
    ),
    Phrase("day", rf"{_ON}(?P<date>\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}})", _numeric),
    Phrase("day", rf"{_ON}(?P<date>\d\d?/\d\d?/\d\d|[0-3]\d/[0-3]\d{NO_NOUN})", _numeric),
    Phrase(
        "day",
        rf"(?:on |(?<=by )|(?<=due )|(?<=until )){_ON}(?P<date>\d\d?/\d\d?|\d\d?\.\d\d?\.(?:\d\d)?){NO_NOUN}",
        _numeric,
    ),
    Phrase("day", rf"{_ON}(?P<date>\d\d?/\d\d?){NO_NOUN}", _numeric, needs_company=True),
    Phrase(
        "day",
        rf"(?=on |{WEEKDAY}|the \d|(?<=by )){_ON}(?:the )?(?P<day>{NTH})"
        rf"(?: (?:of )?(?:the|this|next) month|(?! of\b){NO_NOUN})",
        _monthday,
    ),
    Phrase("day", rf"on {_ON}the (?P<day>{NTH})(?! (?:of|floor)\b)", _monthday, needs_company=True),
)
PHRASES = (
    *NEAR,
    *_DAYS,
    *(replace(phrase, slot="start") for phrase in (*NEAR, *_DAYS)),
    *(replace(phrase, slot="end") for phrase in (*NEAR, *_DAYS)),
)
