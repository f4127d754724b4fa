"""Questions about the calendar: a date so long after another, the time between two, a weekday."""

import re
from datetime import date, timedelta

from psos.core.calculator.figures import NotUnderstood, Reckoning
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.dates import parse_date, parse_dated
from psos.text.times.days import months_later
from psos.text.times.words import COUNT, LONG_WEEKDAY, MONTH, WEEKDAYS, count, weekday_number

_NEAR = {"today": 0, "now": 0, "tomorrow": 1, "yesterday": -1}
_FEASTS = {"christmas": "25 dec", "christmas day": "25 dec", "christmas eve": "24 dec", "halloween": "31 oct"}
_FEASTS |= {"new year": "1 jan", "new year's day": "1 jan", "new year's eve": "31 dec"}
_FEASTS |= {"end of the year": "31 dec", "end of this year": "31 dec"}
_DATE = re.compile(
    rf"(?:{LONG_WEEKDAY},? )?(?:the )?(?:\d\d?\w?\w? (?:of )?{MONTH}|{MONTH} \d\d?\w?\w?)"
    r"(?P<year>,? \d{4})?|(?P<numeric>\d+[-/.]\d+[-/.]\d+)",
    re.IGNORECASE,
)
_UNIT = r"(?:(?:working|business|work|week) ?day|(?:calendar )?day|week|month|year)s?"
_TERM = re.compile(rf"({COUNT}|an?) ({_UNIT})")
_SPAN = rf"(?P<span>(?:{COUNT}|an?) {_UNIT}(?:,? (?:and )?(?:{COUNT}|an?) {_UNIT}){{0,3}})"
_WHICH = r"(?:(?:on )?(?:what|which) )?(?:day of the week|weekday|day|date)"
_IS = r"(?: (?:is|was|will|would|does|did)(?: it)?(?: be)?)?"
_ASK = rf"(?:(?:{_WHICH}|when){_IS} )?"
_THERE = r"(?: (?:are|is|were|have|has|it|there|been|left|passed))*"
_MANY = rf"(?:how many |number of )?(?P<unit>{_UNIT}){_THERE}"
_INCLUSIVE = r"(?P<inclusive>,? \(?inclusive\)?)?"

_SHIFTS = tuple(
    map(
        re.compile,
        (
            rf"{_ASK}{_SPAN} (?P<way>after|from|before) (?P<day>.+?)(?: be)?",
            rf"{_ASK}(?P<day>.+?) (?P<way>plus|minus|[-+]) {_SPAN}",
            rf"(?P<way>add|subtract) {_SPAN} (?:to|from) (?P<day>.+)",
            rf"{_ASK}{_SPAN} (?P<way>ago)",
            rf"what will the date be (?P<way>in) {_SPAN}",
            rf"{_WHICH}{_IS} (?P<way>in) {_SPAN}(?:'? time)?",
        ),
    )
)
_BETWEEN = re.compile(rf"{_MANY} (?:between|from) (?P<start>.+?) (?:and|to|until) (?P<end>.+?){_INCLUSIVE}")
_UNTIL = re.compile(
    rf"(?:{_MANY}|how long(?: is it)?) (?P<way>until|till|to|before|since|ago was) (?P<day>.+)"
)
_WITHIN = re.compile(rf"{_MANY} in (?P<month>{MONTH} )?(?P<year>\d{{4}})", re.IGNORECASE)
_WEEKDAY = re.compile(rf"(?P<ask>{_WHICH}{_IS})(?: (?:on |of )?(?P<day>.+?))?(?: be| fall)?(?: on)?")
_BACKWARDS = ("before", "minus", "-", "subtract", "ago")
_NO_HOLIDAYS = "Monday to Friday, with no holidays taken off"


def work_out(text: str, today: date) -> Reckoning:
    """Raises `NotUnderstood` unless all of `text` is one such question."""
    try:
        return _answer(text.lower(), today)
    except (OverflowError, ValueError):
        raise PsosError("That date is outside the years 1 to 9999.") from None


def _answer(text: str, today: date) -> Reckoning:
    past = bool(re.search(r"\b(?:was|did|since)\b", text))
    if found := next((found for form in _SHIFTS if (found := form.fullmatch(text))), None):
        start = _day(found.groupdict().get("day", "today"), today, today, past)
        return _shifted(start, found["span"], -1 if found["way"] in _BACKWARDS else 1)
    if found := _BETWEEN.fullmatch(text):
        # A date without a year is the one nearest to the other date, on the proper side of it.
        dated = re.search(r"\d{4}", found["end"]) or found["end"] in _NEAR
        near = _day(found["end"], today, today) if dated else today.replace(month=1, day=1)
        start = _day(found["start"], today, near, past=bool(dated))
        return _between(found["unit"], start, _day(found["end"], today, start), bool(found["inclusive"]))
    if found := _UNTIL.fullmatch(text):
        day = _day(found["day"], today, today, past)
        if day > today if past else day < today:
            raise PsosError(f"{_named(day)} {'is still to come' if past else 'has already passed'}.")
        return _between(found["unit"] or "day", today, day)
    if (found := _WITHIN.fullmatch(text)) and "day" in found["unit"]:
        first = _day(f"1 {found['month'] or 'jan '}{found['year']}", today, today)
        return _between(found["unit"], first, months_later(first, 0 if found["month"] else 11, -1), True)
    if (found := _WEEKDAY.fullmatch(text)) and (found["day"] or found["ask"].endswith("is it")):
        day = _day(found["day"] or "today", today, today, past)
        weekday = WEEKDAYS[day.weekday()]
        return Reckoning(str(day) if "date" in found["ask"] else weekday, f"{day} is a {weekday}")
    raise NotUnderstood(text)


def _day(words: str, today: date, near: date, past: bool = False) -> date:
    """Without a year, it is the first such date from `near` on, or the last up to it."""
    if words in _NEAR:
        return today + timedelta(_NEAR[words])
    if found := re.fullmatch(rf"(next |last )?({LONG_WEEKDAY})", words, re.IGNORECASE):
        way = -1 if found[1] == "last " or (past and not found[1]) else 1
        start = today if found[1] else max(today, near)
        return start + timedelta(way * ((way * (weekday_number(found[2]) - start.weekday()) - 1) % 7 + 1))
    feast, year = re.findall(r"(?s)^(?:the )?(.*?)( \d{4})?$", words)[0]
    words = _FEASTS[feast] + year if feast in _FEASTS else words
    if not (found := _DATE.fullmatch(words)):
        raise NotUnderstood(words)
    if found["year"] or found["numeric"]:
        return _written(words)
    for step in range(9):  # as far as the next 29 February can be
        day = parse_date(f"{words.replace('the ', '')} {near.year + (-step if past else step)}")
        if day and (day <= near if past else day >= near):
            return _checked(words, day)
    raise PsosError(f'"{words}" is not a date that exists.')


def _written(words: str) -> date:
    dated = parse_dated(words.replace("the ", ""))
    if dated is None:
        raise PsosError(f'"{words}" is not a date that exists.')
    if dated.value is None:
        raise PsosError(f'"{words}" could have the day or the month first. Write the name of the month.')
    return _checked(words, dated.value)


def _checked(words: str, day: date) -> date:
    if re.match(LONG_WEEKDAY, words, re.IGNORECASE) and weekday_number(words) != day.weekday():
        raise PsosError(f'The weekday in "{words}" does not fit the date, {_named(day)}.')
    return day


def _named(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day}"


def _is_working(unit: str) -> bool:
    return bool(re.match(r"work|business|week ?day", unit))


def _shifted(start: date, span: str, way: int) -> Reckoning:
    terms = [(1 if amount in ("a", "an") else count(amount), unit) for amount, unit in _TERM.findall(span)]
    working = any(_is_working(unit) for _, unit in terms)
    if working and len(terms) > 1:
        raise NotUnderstood(span)
    if working:
        day, left = start, terms[0][0]
        while left:
            day += timedelta(way)
            left -= day.weekday() < 5
    else:
        months = sum(n * {"m": 1, "y": 12}.get(unit[0], 0) for n, unit in terms)
        days = sum(n * {"d": 1, "c": 1, "w": 7}.get(unit[0], 0) for n, unit in terms)
        day = months_later(start, way * months) + timedelta(way * days)
    said = f"{span} {'after' if way > 0 else 'before'} {_named(start)} = {_named(day)}"
    return Reckoning(str(day), f"{said} ({_NO_HOLIDAYS})" if working else said)


def _between(unit: str, one: date, other: date, inclusive: bool = False) -> Reckoning:
    start, end = sorted((one, other))
    days = (end - start).days + inclusive
    notes = ["counting both days"] if inclusive else []
    if _is_working(unit):
        weeks, odd = divmod(days, 7)
        value = counted(weeks * 5 + sum((end.weekday() - back) % 7 < 5 for back in range(odd)), "working day")
        notes = [*(notes or ["not counting the first day"]), _NO_HOLIDAYS]
    elif "day" in unit:
        value = counted(days, "day")
    else:
        noun, last = unit.removesuffix("s"), start + timedelta(days)
        whole, rest = divmod(days, 7)
        if noun != "week":
            months = (last.year - start.year) * 12 + last.month - start.month
            size = 12 if noun == "year" else 1
            whole = (months - (months_later(start, months) > last)) // size
            rest = (last - months_later(start, whole * size)).days
        value = counted(whole, noun) + (f" and {counted(rest, 'day')}" if rest else "")
    value = value.replace(",", "")
    note = f" ({'; '.join(notes)})" if notes else ""
    return Reckoning(value, f"{_named(start)} to {_named(end)} = {value}{note}")
