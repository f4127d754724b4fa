"""Times said back to the owner, in words that do not depend on the system's locale."""

from collections.abc import Mapping
from datetime import date, datetime

from psos.text.counting import listed
from psos.text.times.words import MONTHS, ORDINALS, WEEKDAYS, weekday_number

_UNITS = {
    "MINUTELY": "minute",
    "HOURLY": "hour",
    "DAILY": "day",
    "WEEKLY": "week",
    "MONTHLY": "month",
    "YEARLY": "year",
}
_NEAR = {-1: "yesterday", 0: "today", 1: "tomorrow"}


def once(at: datetime, now: datetime) -> str:
    near = _NEAR.get((at.date() - now.date()).days)
    return f"{near or 'on ' + _day(at, now)} at {at:%H:%M}"


def recurring(rule: Mapping[str, str], at: datetime, now: datetime) -> str:
    unit, interval = _UNITS.get(rule["FREQ"], "second"), int(rule.get("INTERVAL", 1))
    every = {1: f"every {unit}", 2: f"every other {unit}"}.get(interval, f"every {interval} {unit}s")
    if unit in ("second", "minute", "hour"):
        words = every.replace(f"other {unit}", f"2 {unit}s")
    else:
        hours = [f"{int(hour):02}:{at:%M}" for hour in rule.get("BYHOUR", str(at.hour)).split(",")]
        words = f"{_days(rule, every, at)} at {listed(hours)}"
        # Only a start that could not be guessed is worth the words.
        usual_wait = {"day": 1, "week": 7, "month": 31, "year": 366}[unit] if interval == 1 else -1
        if (wait := (at.date() - now.date()).days) > usual_wait:
            words += f", from {_NEAR.get(wait) or _day(at, now)}"
    if "UNTIL" in rule:
        end = datetime.fromisoformat(rule["UNTIL"])
        words += f", until {_day(end.astimezone(now.tzinfo) if end.tzinfo else end, now)}"
    return words + (f", {rule['COUNT']} times" if "COUNT" in rule else "")


def _days(rule: Mapping[str, str], every: str, at: datetime) -> str:
    codes = rule["BYDAY"].split(",") if "BYDAY" in rule else []
    names = listed([WEEKDAYS[weekday_number(code[-2:])] for code in codes] or [WEEKDAYS[at.weekday()]])
    names = "weekday" if codes == ["MO", "TU", "WE", "TH", "FR"] else names
    monthday = int(rule.get("BYMONTHDAY", str(at.day)).split(",")[-1])
    match rule["FREQ"]:
        case "WEEKLY":
            return f"every {names}" if every == "every week" else f"{every} on {names}"
        case "MONTHLY" if codes:
            place = int(rule.get("BYSETPOS", 0))
            nth = "last" if place < 0 else ORDINALS[place - 1]
            return f"on the {nth} {names} of {every}" if place else f"every {names}"
        case "MONTHLY":
            return f"on the {'last day' if monthday < 0 else _nth(monthday)} of {every}"
        case "YEARLY":
            return f"{every} on {monthday} {MONTHS[at.month - 1]}"
    return every


def _day(day: date, now: datetime) -> str:
    year = "" if day.year == now.year else f" {day.year}"
    return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]}{year}"


def _nth(number: int) -> str:
    return f"{number}{'th' if 4 <= number <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
