"""Picks, orders and de-duplicates a table's rows. The original is left as it is."""

import posixpath
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from psos.agents.answering.tables.reading import Reading
from psos.agents.tools.destinations import destination
from psos.agents.tools.exporting import rows_into
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.ledgers import figures_meant
from psos.agents.tools.table_words import as_question, no_rows, understood
from psos.core.tables.sheet import Column, Sheet
from psos.core.tasks.task import Grid, Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import terms

# "sorted by date"
ORDERED = re.compile(r"(?i)\b(?:sort|order|rank)\w*\b.*?\b(by .+)")
FALLING = re.compile(r"(?i)\b(desc\w*|(highest|largest|biggest|newest|latest)( first| to)|high to|z to a)\b")
UNIQUE = re.compile(r"(?i)\b(dedup\w*|duplicates?|unique|repeated)\b")
# "Show the duplicates" wants the very rows that de-duplicating drops.
THE_DUPLICATES = re.compile(
    r"(?i)\b(show|list|find|which|only|copy|extract)( me| are| all)?( the)? "
    r"(duplicate|repeated)"
)
# "Remove the rows for travel", but not "drop them in a.csv" or "remove the duplicates"
DROPPING = re.compile(
    r"(?i)\b(remove|delete|drop(?! (them|it|those))|strip|exclude|get rid|skip|omit|ignore"
    r"|(leave|take) out)\b(?! (the )?dup)"
)
SUMMING = re.compile(r"(?i)\b(add|sum|tot|total|average) (them|those|these|up)\b(?! (to|into|in) )")
FILTER_OUT = re.compile(r"(?i)\bfilter out\b")
SHOWN_ROWS = 50


def filter_rows(job: Job) -> Work:
    entries, sheet = figures_meant(job)
    question = as_question(job, sheet)
    order = ORDERED.search(question)
    key = _key(sheet, order[1]) if order else None
    reading = understood(job, sheet, question[: order.start(1)] if order else question)
    unique, dropping = job.says(UNIQUE), bool(reading.conditions) and job.says(DROPPING)
    _require_plain(job, sheet, reading, is_rearranged=bool(key) or unique)
    rows = _picked(sheet, reading, dropping, unique)
    if key:
        rows = _ordered(rows, key, falling=bool(FALLING.search(question)))
    said = [f"Picked {counted(len(rows), 'row')} of {sheet.source.name}"]
    if where := " and ".join(condition.wording for condition in reading.conditions):
        said.append(f"leaving out those where {where}" if dropping else f"where {where}")
    if key:
        said.append(f"by {key.name}")
    outcome = Outcome(said=f"{', '.join(said)}.", inputs=tuple(entry.path for entry in entries))
    first = entries[0]
    usual = first.suffix if dropping or key or unique else ""
    name = destination(job, posixpath.join(first.folder, f"{first.stem}-rows"), usual)
    return rows_into(job, sheet, rows, name, outcome) if name else _shown(sheet, rows, outcome)


def _key(sheet: Sheet, by: str) -> Column:
    keys = [column for column in sheet.columns if set(terms(column.name)) & set(terms(by))]
    if len(keys) > 1:  # "by unit price", beside a column "Price"
        whole = [key for key in keys if set(terms(key.name)) <= set(terms(by))] or keys
        keys = [k for k in whole if not any(set(terms(k.name)) < set(terms(other.name)) for other in whole)]
    if not keys:
        raise Misfit(f"I cannot tell which rows of {sheet.source.name} you mean, or in what order.")
    if len(keys) > 1 or re.search(r"\b\d", by):
        raise PsosError("I can order rows by one column. Say which rows first, and the order last.")
    return keys[0]


def _require_plain(job: Job, sheet: Sheet, reading: Reading, is_rearranged: bool) -> None:
    if job.says(SUMMING) and not any(s.tool == "total" for s in (*job.earlier_steps, *job.later_steps)):
        raise Misfit("I cannot tell whether you want those rows, or their total.")
    if not (reading.conditions or is_rearranged):
        raise Misfit(f"I cannot tell which rows of {sheet.source.name} you mean, or in what order.")
    if reading.conditions and job.says(FILTER_OUT):
        raise PsosError("“Filter out” can mean keeping those rows or dropping them. Say “keep” or “remove”.")
    if job.says(THE_DUPLICATES) or (job.says(UNIQUE) and reading.grouping):
        raise PsosError("Of duplicates, I can only remove rows that are the same in every column.")


def _picked(sheet: Sheet, reading: Reading, dropping: bool, unique: bool) -> list[int]:
    rows = sheet.select(reading.conditions)
    if dropping:
        rows = sorted(set(range(sheet.size)) - set(rows))
    if unique:
        rows = sorted({_texts(sheet, row): row for row in reversed(rows)}.values())
    if not rows:
        raise PsosError("That would leave no row.") if dropping else no_rows(sheet, reading)
    return rows


def _ordered(rows: list[int], key: Column, falling: bool) -> list[int]:
    """Empty cells come last."""
    if key.doubt:
        raise PsosError(key.doubt)
    values: Sequence[Decimal | date | str | None] = (
        key.numbers or key.dates or [text.casefold() or None for text in key.texts]
    )
    filled = {row: value for row in rows if (value := values[row]) is not None}
    return [*sorted(filled, key=filled.__getitem__, reverse=falling), *(r for r in rows if r not in filled)]


def _shown(sheet: Sheet, rows: list[int], outcome: Outcome) -> Work:
    first = rows[:SHOWN_ROWS]
    header, shown = tuple(c.name for c in sheet.columns), tuple(_texts(sheet, row) for row in first)
    more = [f"… and {len(rows) - SHOWN_ROWS:,} more rows"] if len(rows) > SHOWN_ROWS else []
    figures = tuple(
        at
        for at, c in enumerate(sheet.columns)
        if c.numbers and not any(c.units) and all(c.numbers[row] is not None for row in first)
    )
    lines = [
        "; ".join(f"{name}: {text}" for name, text in zip(header, row, strict=True) if text) for row in shown
    ]
    grid = Grid(header=header, rows=shown, figures=figures)
    return Work(outcome.but(grid=grid, result="\n".join([*lines, *more])))


def _texts(sheet: Sheet, row: int) -> tuple[str, ...]:
    return tuple(column.texts[row] for column in sheet.columns)
