"""Phrases that say how often, and the RRULE for each."""

import re
from datetime import date

from psos.text.dates import month_number
from psos.text.times.hours import PART
from psos.text.times.phrases import Phrase, Rule, impossible
from psos.text.times.words import (
    COUNT,
    LONG_WEEKDAY,
    MONTH,
    NO_NOUN,
    NTH,
    WEEKDAY,
    WEEKDAYS,
    count,
    weekday_number,
)

_UNITS = {
    "min": Rule("MINUTELY"),
    "half": Rule("MINUTELY", 30),
    "hour": Rule("HOURLY"),
    "da": Rule("DAILY"),
    "night": Rule("DAILY"),
    "week": Rule("WEEKLY"),
    "fortnight": Rule("WEEKLY", 2),
    "month": Rule("MONTHLY"),
    "quarter": Rule("MONTHLY", 3),
    "year": Rule("YEARLY"),
    "annual": Rule("YEARLY"),
}
_SHORTEST_MONTH = 28
_EVERY = r"(?:every|each)(?: single)?"
_INTERVAL = rf"(?:(?P<interval>other|{COUNT}|{NTH}) )?"
_WORKDAY = r"(?:week ?day|work ?day|working day|business day)"
_JOIN = r"(?:,? (?:and|&) |, ?|/| (?:to|through) | ?[-–] ?| )"
_LIST = rf"{WEEKDAY}s?(?:{_JOIN}{WEEKDAY}s?){{0,6}}"
_MONTHLY = r"(?:(?:of|in) )?(?:every|each) month"
_PLACE = r"(?P<place>first|second|third|fourth|last|1st|2nd|3rd|4th)"


def _interval(found: re.Match[str]) -> int:
    written = (found.groupdict().get("interval") or "1").lower()
    if interval := 2 if written == "other" else count(written):
        return interval
    raise impossible(found)


def _plain(found: re.Match[str], _: date) -> Rule:
    unit = found["unit"].lower()
    rule = next((rule for start, rule in _UNITS.items() if unit.startswith(start)), Rule("DAILY"))
    return Rule(rule.frequency, rule.interval * _interval(found))


def _weekdays(text: str) -> tuple[int, ...]:
    if re.match(_WORKDAY, text, re.IGNORECASE):
        return (0, 1, 2, 3, 4)
    if text.lower().startswith("weekend"):
        return (5, 6)
    days: list[int] = []
    for through, name in re.findall(rf"(to |through |[-–] ?)?({WEEKDAY})", text, re.IGNORECASE):
        day = weekday_number(name)
        days += [(days[-1] + step) % 7 for step in range((day - days[-1]) % 7 + 1)] if through else [day]
    return tuple(sorted(set(days)))


def _weekly(found: re.Match[str], _: date) -> Rule:
    return Rule("WEEKLY", _interval(found), _weekdays(found["days"]))


def _placed(found: re.Match[str], _: date) -> Rule:
    place = -1 if found["place"].lower() == "last" else count(found["place"])
    if found["days"].lower() == "day":
        return Rule("MONTHLY", monthday=place)
    return Rule("MONTHLY", weekdays=_weekdays(found["days"]), place=place)


def _monthly(found: re.Match[str], _: date) -> Rule:
    written = found["day"].lower()
    monthday = {"end": -1, "start": 1, "beginning": 1}.get(written) or count(written)
    if not monthday or monthday > 31:
        raise impossible(found)
    return Rule("MONTHLY", monthday=monthday)


def _yearly(found: re.Match[str], _: date) -> Rule:
    month, monthday = month_number(found["month"]) or 0, count(found["day"])
    try:
        date(2000, month, monthday)
    except ValueError:
        raise impossible(found) from None
    return Rule("YEARLY", monthday=monthday, month=month)


def written(rule: Rule) -> str:
    parts = [f"FREQ={rule.frequency}"]
    if rule.interval > 1:
        parts.append(f"INTERVAL={rule.interval}")
    if rule.month:
        parts.append(f"BYMONTH={rule.month}")
    if rule.weekdays:
        parts.append("BYDAY=" + ",".join(WEEKDAYS[day][:2].upper() for day in rule.weekdays))
    if rule.place:
        parts.append(f"BYSETPOS={rule.place}")
    if rule.monthday > _SHORTEST_MONTH and rule.month in (0, 2):
        # A plain BYMONTHDAY would skip the months that lack the day.
        parts.append(
            f"BYMONTHDAY={','.join(map(str, range(_SHORTEST_MONTH, rule.monthday + 1)))};BYSETPOS=-1"
        )
    elif rule.monthday:
        parts.append(f"BYMONTHDAY={rule.monthday}")
    return ";".join(parts)


_ADVERB = r"(?P<unit>hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually)"
_UNIT = r"minute|min|half(?: an)?[- ]hour|hour|day|week|fortnight|month|quarter|year"
OPENING = Phrase("rule", rf"^{_ADVERB}", _plain)
PHRASES = (
    Phrase("rule", _ADVERB + NO_NOUN, _plain),
    OPENING,
    Phrase("rule", rf"(?:once )?{_EVERY} {_INTERVAL}(?P<unit>{_UNIT}|{PART})s?", _plain),
    Phrase("rule", rf"once (?:an?|per) (?P<unit>{_UNIT})", _plain),
    Phrase("rule", rf"every(?P<unit>day){NO_NOUN}", _plain),
    Phrase("rule", rf"{_EVERY} (?P<days>{_WORKDAY}|weekend)", _weekly),
    Phrase("rule", rf"{_EVERY} (?:(?P<interval>other|second) )?(?P<days>{_LIST})", _weekly),
    Phrase("rule", rf"(?:on )?(?P<days>{_WORKDAY}s|weekends|(?={LONG_WEEKDAY}s){_LIST})", _weekly),
    Phrase(
        "rule",
        rf"(?:{_EVERY} {_INTERVAL}week|weekly),? on (?P<days>{_LIST})",
        _weekly,
    ),
    Phrase("rule", rf"(?:on )?(?:the )?{_PLACE} (?P<days>day|{_WORKDAY}|{WEEKDAY}) {_MONTHLY}", _placed),
    Phrase(
        "rule", rf"{_EVERY} {_PLACE} (?P<days>day|{_WORKDAY}|{WEEKDAY}) of (?:the|each|every) month", _placed
    ),
    Phrase(
        "rule", rf"(?:{_EVERY} month|monthly),? on the {_PLACE} (?P<days>day|{_WORKDAY}|{WEEKDAY})", _placed
    ),
    Phrase(
        "rule",
        rf"(?:(?:on|at|by) )?(?:the )?(?P<day>{NTH}|end|start|beginning)(?: day)? {_MONTHLY}",
        _monthly,
    ),
    Phrase("rule", rf"{_EVERY} (?P<day>{NTH}) (?:day )?of (?:the|each|every) month", _monthly),
    Phrase("rule", rf"{_EVERY} (?P<day>{NTH}|\d\d?) (?:of )?(?P<month>{MONTH})", _yearly),
    Phrase("rule", rf"{_EVERY} (?P<month>{MONTH}) (?P<day>{NTH}|\d\d?)", _yearly),
)
