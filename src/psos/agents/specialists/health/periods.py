"""The days that a question about results names: "on 8 Dec", "in October", "before 2025", "last month"."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from psos.agents.specialists.health.days import Day, mentions
from psos.agents.specialists.health.rhythms import COUNTS
from psos.text.dates import month_number
from psos.text.past import days_meant

MONTH = re.compile(
    r"(?i)\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! i\b)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
RECENT = re.compile(r"(?i)\b(?:yesterday|(?:this|last) (?:week|month|year))\b")
BACK = re.compile(
    rf"(?i)\b(?:(last|past) )?(\d\d?|{'|'.join(COUNTS)}) (day|week|month|year)s?(?(1)\b| ago\b)"
)
OPEN_ENDED = re.compile(r"(?i)\b(before|until|since|after)\b")
A_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def holds(self, day: Day | None) -> bool:
        return any(self.first <= on <= self.last for on in _readings(day))


def period_in(question: str, today: date) -> tuple[Period | None, str]:
    """And the rest of the question. Without a year, a day or a month is the last one that has begun."""
    text, ends = MONTH.sub(lambda month: month[0].title(), question), []
    for found in reversed(mentions(f"{text}\n({today})")):
        if found.end <= len(text):
            is_ahead = not found.day.has_year and found.day.on > today
            days = [on - relativedelta(years=is_ahead) for on in _readings(found.day)]
            ends += [*days, _end(max(days), found.day.exact_to)]
            text = text[: found.start] + text[found.end :]
    for month in filter(None, (month_number(name[:3]) for name in MONTH.findall(text))):
        ends += [start := date(today.year - (month > today.month), month, 1), _end(start, "month")]
    for year in map(int, YEAR.findall(text)):
        ends += [date(year, 1, 1), date(year, 12, 31)]
    for wording in RECENT.findall(text):
        ends += days_meant(wording, today)[:2]
    for is_a_span, count, unit in BACK.findall(text):
        step = relativedelta(**{f"{unit.lower()}s": 1})  # type: ignore[arg-type]
        then = today - step * (COUNTS.get(count.lower()) or int(count))
        slack = (today - (today - step)) / 2
        ends += [then, today] if is_a_span else [then - slack, then + slack]
    if not ends:
        return None, question
    for wording in (MONTH, YEAR, RECENT, BACK):
        text = wording.sub("", text)
    first, last, side = min(ends), max(ends), OPEN_ENDED.search(text)
    sides = {
        "before": Period(date.min, first - A_DAY),
        "until": Period(date.min, last),
        "since": Period(first, date.max),
        "after": Period(last + A_DAY, date.max),
    }
    return sides[side[1].lower()] if side else Period(first, last), OPEN_ENDED.sub("", text)


def _readings(day: Day | None) -> tuple[date, ...]:
    return (day.on, *day.otherwise) if day else ()


def _end(start: date, unit: str) -> date:
    return start + relativedelta(**{f"{unit}s": 1}) - A_DAY  # type: ignore[arg-type]
