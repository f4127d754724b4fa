"""The days that a question about the past means: "yesterday", "last week", "on Monday"."""

import calendar
import re
from datetime import date, timedelta
from itertools import pairwise

from psos.text.dates import parse_date

WEEKDAYS = [name.lower() for name in calendar.day_name]
MONTHS = [name.lower() for name in calendar.month_name]
USUAL_DAYS = 7


def days_meant(text: str, today: date) -> tuple[date, date, str]:
    """The first day, the last, and how to say them. With none named, the last seven."""
    said, day = text.lower(), timedelta(days=1)
    words = re.findall(r"[\w./-]*\w", said)
    monday, first = today - day * today.weekday(), today.replace(day=1)
    spans = (" ".join(words[at : at + size]) for size in (3, 1) for at in range(len(words)))
    pairs = (f"{a} {b} {today.year}" for a, b in pairwise(words))
    if named := next(filter(None, map(parse_date, (*spans, *pairs))), None):
        return named, named, f"on {named}"
    if ago := re.search(r"\b(\d{1,4}) days ago|\b(?:last|past) (\d{1,4}) days", said):
        start = today - day * int(ago[1] or ago[2])
        return (start, start, f"on {start}") if ago[1] else (start, today, f"since {start}")
    if month := next((MONTHS.index(word) for word in words if word in MONTHS[1:]), None):
        start = date(today.year - (month > today.month), month, 1)
        return start, start.replace(day=calendar.monthrange(start.year, month)[1]), f"in {start:%B %Y}"
    periods = {
        "day before yesterday": (today - 2 * day, today - 2 * day),
        "yesterday": (today - day, today - day),
        "last night": (today - day, today),
        **dict.fromkeys(("today", "this morning", "this afternoon"), (today, today)),
        "this week": (monday, today),
        "last week": (monday - 7 * day, monday - day),
        "this year": (date(today.year, 1, 1), today),
        "last year": (date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)),
        "this month": (first, today),
        "last month": ((first - day).replace(day=1), first - day),
        **{name: (today - day * ((today.weekday() - at) % 7 or 7),) * 2 for at, name in enumerate(WEEKDAYS)},
    }
    for wording, (start, end) in periods.items():
        if wording in said:
            spoken = f"on {start}" if wording in WEEKDAYS or "before" in wording else wording
            return (start, today, f"since {start}") if "since" in words else (start, end, spoken)
    return today - day * USUAL_DAYS, today, f"in the last {USUAL_DAYS} days"
