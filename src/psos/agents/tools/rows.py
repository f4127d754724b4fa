"""Picks, orders and de-duplicates a table's rows. The original is left as it is."""

import re

from psos.agents.tools.delivery import GRIDS, destination, suffix_of
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.ledgers import figures_meant
from psos.agents.tools.table_words import as_question, no_rows, understood
from psos.core.documents.grids import Cell, write_grid
from psos.core.effects.changes import Edit, Kind
from psos.core.tables.sheet import Column, Sheet
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Grid, Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import terms

ORDERED = re.compile(r"(?i)\b(?:sort|order|rank)\w*\b.*\b(by .+)")
FALLING = re.compile(r"(?i)\b(desc\w*|(highest|largest|biggest|newest|latest)( first| to)|high to)\b")
UNIQUE = re.compile(r"(?i)\b(dedup\w*|duplicates?|unique|repeated)\b")
DROPPING = re.compile(
    r"(?i)\b(remove|delete|drop(?! (them|it|those))|strip|exclude|get rid|skip|omit|ignore|(leave|take) out)\b(?! (the )?dup)"
)
SHOWN_ROWS = 50


def filter_rows(job: Job) -> Work:
    entries, sheet = figures_meant(job)
    question = as_question(job, sheet)
    order = ORDERED.search(question)
    key = next((c for c in sheet.columns if order and set(terms(c.name)) & set(terms(order[1]))), None)
    reading = understood(job, sheet, question[: order.start(1)] if order else question)
    unique, dropping = (
        UNIQUE.search(job.request.text),
        reading.conditions and DROPPING.search(job.request.text),
    )
    if not (reading.conditions or key or unique) or (order and not key):
        raise Misfit(f"I cannot tell which rows of {sheet.source.name} you mean, or in what order.")
    if reading.conditions and re.search(r"(?i)\bfilter out\b", job.request.text):
        raise PsosError("“Filter out” can mean keeping those rows or dropping them. Say “keep” or “remove”.")
    rows = sheet.select(reading.conditions)
    if dropping:
        rows = sorted(set(range(sheet.size)) - set(rows))
    if unique:
        rows = sorted({tuple(c.texts[row] for c in sheet.columns): row for row in reversed(rows)}.values())
    if key:
        rows = _ordered(rows, key, bool(FALLING.search(question)))
    if not rows:
        raise no_rows(sheet, reading)
    where = " and ".join(condition.wording for condition in reading.conditions)
    how = (
        f"{'leaving out those ' * bool(dropping)}where {where}" if where else "",
        f"by {key.name}" if key else "",
    )
    said = ", ".join(filter(None, (f"Picked {counted(len(rows), 'row')} of {sheet.source.name}", *how)))
    first = entries[0]
    name = destination(
        job,
        f"{first.path.removesuffix(first.name)}{first.stem}-rows",
        first.suffix if dropping or key or unique else "",
    )
    return rows_into(
        sheet, rows, name, Outcome(said=f"{said}.", inputs=tuple(entry.path for entry in entries))
    )


def rows_into(sheet: Sheet, rows: list[int], name: str, outcome: Outcome) -> Work:
    """With no name, the first of them are shown."""
    header = tuple(column.name for column in sheet.columns)
    if not name:
        shown = tuple(tuple(column.texts[row] for column in sheet.columns) for row in rows[:SHOWN_ROWS])
        more = (f"… and {len(rows) - SHOWN_ROWS:,} more",) * (len(rows) > SHOWN_ROWS)
        return Work(outcome.but(grid=Grid(header=header, rows=shown), notes=more))
    cells = [_cells(column, bare=suffix_of(name) == ".xlsx") for column in sheet.columns]
    data = write_grid(name, header, [[column[row] for column in cells] for row in rows])
    checks = (Check(kind="rows", subject=name, count=len(rows)),) if suffix_of(name) in GRIDS[:3] else ()
    said = f"{outcome.said}\nSaved as {name}."
    return Work(outcome.but(said=said, paths=(name,), checks=checks), [Edit(Kind.WRITE, name, data=data)])


def _ordered(rows: list[int], key: Column, falling: bool) -> list[int]:
    """Empty cells come last."""
    if key.doubt:
        raise PsosError(key.doubt)
    values = {"number": key.numbers, "date": key.dates}.get(key.kind) or [
        text.casefold() or None for text in key.texts
    ]
    filled = sorted((row for row in rows if values[row] is not None), key=values.__getitem__, reverse=falling)  # type: ignore[arg-type]
    return [*filled, *(row for row in rows if values[row] is None)]


def _cells(column: Column, bare: bool) -> list[Cell]:
    """`bare` drops a unit that the whole column shares, so that a spreadsheet can calculate with it."""
    units = set(column.units) - {""}
    if column.kind == "number" and (not units or (bare and len(units) == 1 and "%" not in units)):
        return [
            text or None if number is None else number
            for number, text in zip(column.numbers, column.texts, strict=True)
        ]
    if column.kind == "date":
        return [
            day if day and text == day.isoformat() else text or None
            for day, text in zip(column.dates, column.texts, strict=True)
        ]
    return [text or None for text in column.texts]
