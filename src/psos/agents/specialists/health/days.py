"""The dates in a record, each as exact as it was written and no more."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from psos.text.dates import Dated, month_number, parse_date, parse_dated

_DAY, _NAME, _YEAR = r"\d\d?(?:st|nd|rd|th|er)?", r"[^\W\d]{3,10}\.?", r"(?:19|20)\d\d"
# Longest first, and looked for at every place, since any word may stand where a month's name does.
WRITTEN = re.compile(
    r"(?<![\w./])(?<!\d[-:])(?=\w)"
    r"(?=(?P<whole>(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<mark>[-/.]) ?\d\d?(?P=mark) ?(?:19|20)?\d\d"
    rf"|{_DAY}(?:\. ?|\s)(?:of |de )?{_NAME},?\s(?:de )?{_YEAR}|\d\d?[-/]{_NAME}[-/](?:19|20)?\d\d"
    rf"|\d\d? [A-Z][a-z]{{2}} \d\d(?!:)|{_NAME}\s{_DAY},?\s{_YEAR})(?!\d|[./-]\d))?"
    rf"(?=(?P<month>(?P<name>{_NAME}|\d\d(?=/))(?:,?\s(?:of )?|/)(?P<of>{_YEAR}))(?![\d/]))?"
    rf"(?=(?P<yearless>{_DAY} (?:of )?[A-Z][a-z]{{2,8}}|[A-Z][a-z]{{2,8}} {_DAY})(?![\w:]|\.\d))?"
    rf"(?=(?P<year>{_YEAR})(?![\w/%-]|[.,]\d))?"
)
BEFORE_A_YEAR = re.compile(
    r"(?i)(?:\b(?:in|since|from|until|during|around|early|late|year:)\s|\(|^[-*•# ]*)$"
)
A_QUANTITY = re.compile(r"(?i)\s?(?:[mµu]?[gl]|mcg|iu|units?|kcal|steps|tablets?)\b")
BIRTH = re.compile(
    r"(?i)(?:\bd\.? ?o\.? ?b\b|\b(?:date|year) of birth|\bbirth ?(?:date|day)|\bborn|\bgeb(?:oren|urtsdatum)?"
    r"|\bnaci[dm]\w+|\bnaissance|\bnée?)\W*(?:(?:on|in|am|el|le|the)\W+)*$"
)


@dataclass(frozen=True, order=True)
class Day:
    on: date  # the earliest that it can mean
    exact_to: Literal["day", "month", "year"] = "day"
    otherwise: tuple[date, ...] = ()  # for 03/04/2026, where nothing in the record says which is the month
    has_year: bool = True  # if not, it is the nearest to the record's own date

    def __str__(self) -> str:
        if self.exact_to != "day":
            return f"{self.on:%B %Y}" if self.exact_to == "month" else str(self.on.year)
        return " or ".join(f"{day.day} {day:%B %Y}" for day in (self.on, *self.otherwise))

    @property
    def is_certain(self) -> bool:
        return self.exact_to == "day" and not self.otherwise

    @property
    def doubt(self) -> str:
        if self.otherwise:
            return "The record does not say whether the day or the month comes first."
        return "" if self.has_year else "No year is written here, so I took it from the record's date."


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    day: Day


def mentions(text: str) -> list[Mention]:
    """The whole record settles the order of day and month, and missing years. None is a birth date."""
    found = list(_written(text))
    meanings = [meaning for _, _, meaning in found if isinstance(meaning, Dated)]
    orders = {bool(m.day_first) for m in meanings if not (m.day_first and m.month_first)}
    dated = [Mention(start, end, _day(meaning, orders)) for start, end, meaning in found]
    births = {m.day for m in dated if BIRTH.search(text[max(0, m.start - 40) : m.start])}
    dated = [m for m in dated if m.day not in births]
    anchor = next((m.day.on for m in dated if m.day.has_year and m.day.exact_to == "day"), None)
    return [
        m if m.day.has_year or not anchor else replace(m, day=_near(m.day, anchor))
        for m in dated
        if m.day.has_year or anchor
    ]


def _written(text: str) -> Iterator[tuple[int, int, Dated | Day]]:
    reached = 0
    for found in WRITTEN.finditer(text):
        if found.lastindex and found.start() >= reached and (read := _read(found)):
            reached = found.end(read[0])
            yield found.start(), reached, read[1]


def _read(found: re.Match[str]) -> tuple[str, Dated | Day] | None:
    text, start = found.string, found.start()
    if found["whole"] and (dated := parse_dated(" ".join(found["whole"].split()))):
        return "whole", dated
    if name := found["name"]:
        month = int(name) if name.isdigit() else name[0].isupper() and month_number(name)
        if month and month <= 12 and not A_QUANTITY.match(text, found.end("month")):
            return "month", Day(date(int(found["of"]), month, 1), "month")
    is_yearless = found["yearless"] and not A_QUANTITY.match(text, found.end("yearless"))
    if is_yearless and (day := parse_date(f"{found['yearless']} 2001")):
        return "yearless", Day(day, has_year=False)
    before = text[max(0, start - 12) : start].rpartition("\n")[2]
    if found["year"] and BEFORE_A_YEAR.search(before) and not A_QUANTITY.match(text, found.end("year")):
        return "year", Day(date(int(found["year"]), 1, 1), "year")
    return None


def _day(meaning: Dated | Day, orders: set[bool]) -> Day:
    if isinstance(meaning, Day):
        return meaning
    day_first, month_first, _ = meaning
    if day_first and month_first and len(orders) == 1:
        return Day(day_first if True in orders else month_first)
    first, *others = sorted({day for day in (day_first, month_first) if day})
    return Day(first, otherwise=tuple(others))


def _near(day: Day, anchor: date) -> Day:
    years = (day.on.replace(year=anchor.year + step) for step in (-1, 0, 1))
    return replace(day, on=min(years, key=lambda one: abs(one - anchor)))
