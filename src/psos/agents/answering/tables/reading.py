"""Reads a question against one table: which rows it means, their grouping, and the words left over."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from psos.agents.answering.settings import Settings, TableWords
from psos.agents.answering.tables.cells import bound_conditions, word_conditions
from psos.agents.answering.tables.dates import date_conditions
from psos.agents.answering.tables.phrase import Phrase
from psos.core.tables.sheet import Column, Condition, Grouping, Sheet
from psos.text.numbers import CURRENCY
from psos.text.terms import terms

CENTS = re.compile(r"[.,]\d0$")  # a measurement is seldom written with a trailing zero


@dataclass(frozen=True)
class Reading:
    conditions: list[Condition]
    grouping: Grouping | None
    asks_which: bool  # "Which shop…" wants the best group, and "per shop" wants them all
    asked_for: list[Column]  # named in the question, other than to pick rows or to group them
    money: list[Column]  # if the question is about money
    flow: Literal["out", "in", ""]
    unknown: list[str]  # words that would narrow the rows, if the table knew them
    matches: int  # words that the table does know


def read(question: str, sheet: Sheet, settings: Settings, today: date) -> Reading:
    cues, language = settings.tables, settings.language
    plain = cues.neutral | language.function
    phrase = Phrase(question, plain | cues.spending)
    flow: Literal["out", "in", ""] = (
        "out"
        if cues.spending.intersection(phrase.stems)
        else "in"
        if cues.earning.intersection(phrase.stems)
        else ""
    )
    named = [
        (c, places[0]) for c in sheet.columns if (places := phrase.take_stems(set(language.content(c.name))))
    ]
    dates = next((column for column in sheet.columns if column.kind == "date"), None)
    grouping, asks_which = _grouping(phrase, named, dates, cues)

    numeric = [column for column in sheet.columns if column.kind == "number"]
    bounded = [column for column, _ in named if column.kind == "number"] or numeric
    if len(bounded) > 1:
        bounded = [column for column in bounded if _is_money(column, cues)]
    conditions = bound_conditions(phrase, bounded[0], settings) if len(bounded) == 1 else []
    conditions += date_conditions(phrase, dates, settings, today) if dates else []
    conditions += word_conditions(phrase, sheet, settings)
    phrase.take_stems(set(language.content(f"{sheet.source.title} {sheet.source.name} {sheet.name}")))
    # Counted before the words of money, so that tables with a "Cost" and an "Amount" fit equally well.
    matches = sum(
        not phrase.is_free(at) and stem not in cues.spending for at, stem in enumerate(phrase.stems)
    )
    money = _money(sheet, cues, flow)
    if money:
        phrase.take_stems(cues.spending if flow == "out" else cues.earning)
    used = [grouping and grouping.column, *(c.column for c in conditions if c.column.kind != "number")]
    return Reading(
        conditions,
        grouping,
        asks_which,
        [column for column, _ in named if not any(column is other for other in used)],
        money,
        flow,
        [phrase.words[at] for at in phrase.free() if phrase.stems[at] not in plain],
        matches,
    )


def _grouping(
    phrase: Phrase, named: list[tuple[Column, int]], dates: Column | None, cues: TableWords
) -> tuple[Grouping | None, bool]:
    for column, at in named:
        if column.kind != "number" and (
            (which := phrase.take_cue(at, cues.which)) or phrase.take_cue(at, cues.grouping)
        ):
            return Grouping(column, column.texts), which
    for at in phrase.free():
        digits = 7 if phrase.words[at] in cues.months else 4 if phrase.words[at] in cues.years else 0
        if dates and digits and phrase.words[at - 1] not in cues.this | cues.last:
            phrase.take([at])
            labels = tuple(str(day or "")[:digits] for day in dates.dates)
            return Grouping(dates, labels), phrase.take_cue(at, cues.which)
    return None, False


def _money(sheet: Sheet, cues: TableWords, flow: str) -> list[Column]:
    """The columns that "spend" or "earn" can mean: not the planets' diameters, and not each other."""
    kind, other = (cues.spending, cues.earning) if flow == "out" else (cues.earning, cues.spending)
    title, numeric = (
        set(terms(f"{sheet.source.title} {sheet.name}")),
        [c for c in sheet.columns if c.kind == "number"],
    )
    by_name = [column for column in numeric if kind.intersection(terms(column.name))]
    money = [
        column for column in numeric if _is_money(column, cues) and not other.intersection(terms(column.name))
    ]
    if title & kind:
        return by_name + [column for column in money or numeric if column not in by_name]
    fitting = [
        c for c in money if not title & other and (flow == "out" or has_both_signs(c)) and c not in by_name
    ]
    return by_name + fitting if flow else []


def has_both_signs(column: Column) -> bool:
    return len({number > 0 for number in column.numbers if number}) == 2


def _is_money(column: Column, cues: TableWords) -> bool:
    named = cues.money.intersection(terms(column.name)) or CURRENCY.search(column.name)
    return bool(
        named or any(map(CURRENCY.fullmatch, set(column.units))) or any(map(CENTS.search, column.texts))
    )
