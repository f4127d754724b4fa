"""Saves rows of a table, with numbers as numbers and dates as dates."""

import re

from psos.agents.tools.destinations import suffix_of, written
from psos.agents.tools.documents import require_writable
from psos.agents.tools.job import Job, Work
from psos.agents.tools.reading import TABLES
from psos.core.documents.grids import Cell, write_grid
from psos.core.effects.workspace import Entry
from psos.core.tables.sheet import Column, Sheet
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

MOST_NAMED = 5


def rows_into(job: Job, sheet: Sheet, rows: list[int], name: str, outcome: Outcome) -> Work:
    if name in outcome.inputs:
        raise PsosError(f"Saving the rows as {name} would replace the file that they come from.")
    data, checks = table_file(sheet, rows, name)
    bare = [c for c in sheet.columns if suffix_of(name) == ".xlsx" and _shared_unit(c)]
    notes = tuple(f"{c.name} is in {_shared_unit(c)}, and is saved as bare numbers." for c in bare)
    said = f"{outcome.said}\nSaved as {name}."
    outcome = outcome.but(said=said, paths=(name,), checks=checks, assumed=(*outcome.assumed, *notes))
    return Work(outcome, [written(job, name, data)])


def table_file(sheet: Sheet, rows: list[int], name: str) -> tuple[bytes, tuple[Check, ...]]:
    require_writable(name)
    cells = [_cells(column, bare=suffix_of(name) == ".xlsx") for column in sheet.columns]
    data = write_grid(name, [c.name for c in sheet.columns], [[own[row] for own in cells] for row in rows])
    return data, (Check(kind="rows", subject=name, count=len(rows)),) if suffix_of(name) in TABLES else ()


def cells_lost(job: Job, entry: Entry) -> tuple[str, ...]:
    """Names the titles, remarks and totals that stand in a file beside its rows."""
    content = job.door.files.content(entry.path)
    if content.warning:
        raise PsosError(f"{entry.path}: {content.warning}")
    rows = {start for table in content.tables for start in table.lines}
    lost = [line[0] for line in re.finditer(r"(?m)^(?!# ).+", content.text) if line.start() not in rows]
    named = ", ".join(f"“{line}”" for line in lost[:MOST_NAMED]) + (" and more" if lost[MOST_NAMED:] else "")
    return (f"Left out of {entry.path}, as a title, a remark or a total: {named}.",) if lost else ()


def _shared_unit(column: Column) -> str:
    units = set(column.units) - {""}
    return units.pop() if len(units) == 1 and "%" not in units else ""


def _cells(column: Column, bare: bool) -> list[Cell]:
    """`bare` drops a unit that the whole column shares, so that a spreadsheet can calculate with it."""
    if column.kind == "number" and (not any(column.units) or (bare and _shared_unit(column))):
        numbers = zip(column.numbers, column.texts, strict=True)
        return [text or None if number is None else number for number, text in numbers]
    if column.kind == "date":
        days = zip(column.dates, column.texts, strict=True)
        return [day if day and text == day.isoformat() else text or None for day, text in days]
    return [text or None for text in column.texts]
