"""Totals, averages and counts a table. The table engine calculates, and no model touches a figure."""

import re
from dataclasses import replace
from decimal import Decimal

from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import Reading
from psos.agents.answering.tables.report import Result
from psos.agents.answering.tables.totals import calculate
from psos.agents.tools.delivery import GRIDS, suffix_of
from psos.agents.tools.job import Job, Work
from psos.agents.tools.ledgers import figures_meant
from psos.agents.tools.table_words import as_question, no_rows, understood
from psos.core.tables.sheet import Column, Grouping, Operation, Sheet
from psos.core.tasks.task import Grid, Outcome
from psos.errors import PsosError
from psos.text.counting import counted

OPERATIONS = {
    Operation.AVERAGE: r"\b(averag\w+|avg|mean|typical)\b",
    Operation.HIGHEST: r"\b(max\w*|highest|largest|biggest|greatest|dearest|priciest|peak|top|most(?! +\d))\b",
    Operation.LOWEST: r"\b(min|minimum|lowest|smallest|cheapest|least(?! +\d))\b",
    Operation.COUNT: r"\b(how many|number of|count)\b",
    Operation.TOTAL: r"\b((sub)?total\w*|sum(s|med)?|add\w*|tot|altogether|c[oa]mes? to)\b",
}
ANOTHER = re.compile(r"(?i)(,|\band) (the )?(total|sum|average|mean|max|min|highest|lowest|count)")
BEYOND_IT = re.compile(
    r"(?i)\b(median|percent\w*|variance|deviation|difference|ratio|(top|largest|highest|lowest) (\d|two|three|five|ten))"
)
MOST_GROUPS = 12


def total(job: Job) -> Work:
    if BEYOND_IT.search(job.request.text):
        raise PsosError("I can work out totals, averages, counts, and the one highest or lowest.")
    entries, sheet = figures_meant(job)
    question = as_question(job, sheet)
    reading = _grouped(job, understood(job, sheet, question))
    results = {
        operation: _worked_out(job, question, sheet, reading, operation)
        for operation in _operations(job, question)
    }
    (first, result), alone = next(iter(results.items())), len(results) == 1
    name = (
        "Figures" if not alone else f"{first.capitalize()} {result.column.name}" if result.column else "Count"
    )
    lines = [
        line if alone else f"{op.capitalize()}: {line}" for op, own in results.items() for line in own.lines
    ]
    rows = [
        (f.group or op.capitalize(), _spelled(f.value)) for op, own in results.items() for f in own.figures
    ]
    header = (reading.grouping.column.name if reading.grouping else "Figure", name)
    is_plain_total = list(results) == [Operation.TOTAL] and not reading.grouping
    return Work(
        Outcome(
            said=f"{name}: {lines[0]}" if len(lines) == 1 else f"Worked out {counted(len(lines), 'figure')}.",
            result="\n".join(lines),
            grid=Grid(header=header, rows=tuple(rows), figures=(1,)) if len(rows) >= len(lines) else None,
            detail=_breakdown(sheet, reading, result.column) if is_plain_total else None,
            title=f"{name} in {sheet.source.name}",
            notes=tuple(own.method for own in results.values()),
            inputs=tuple(entry.path for entry in entries),
        )
    )


def _grouped(job: Job, reading: Reading) -> Reading:
    """A table of one cell is never meant, so a column that is named for a table is what to group by."""
    kinds = [column for column in reading.asked_for if column.kind == "text"]
    if reading.grouping or not kinds or suffix_of(job.given("into")) not in GRIDS:
        return reading
    return replace(reading, grouping=Grouping(kinds[0], kinds[0].texts))


def _operations(job: Job, question: str) -> list[Operation]:
    if named := [
        operation for operation, cue in OPERATIONS.items() if re.search(cue, question, re.IGNORECASE)
    ]:
        return named if ANOTHER.search(question) else named[:1]
    return [Operation(job.door.choose("calculation", {"question": question}, list(Operation)).best)]


def _worked_out(job: Job, question: str, sheet: Sheet, reading: Reading, operation: Operation) -> Result:
    if not (result := calculate(Inquiry(job.door), question, sheet, reading, operation)):
        raise PsosError(f"{sheet.source.name} has no column of figures.")
    if not result.lines:
        raise no_rows(sheet, reading)
    return result


def _breakdown(sheet: Sheet, reading: Reading, column: Column | None) -> Grid | None:
    """For a write-up: the same total, by the column that has the fewest different entries."""
    rows = sheet.select(reading.conditions)
    kinds = {
        at: len({c.texts[row] for row in rows}) for at, c in enumerate(sheet.columns) if c.kind == "text"
    }
    fitting = [at for at, count in kinds.items() if 1 < count <= MOST_GROUPS and not sheet.columns[at].doubt]
    if not column or not fitting or any(number and number < 0 for number in column.numbers):
        return None
    by = sheet.columns[min(fitting, key=kinds.__getitem__)]
    figures = sheet.calculate(Operation.TOTAL, column, reading.conditions, Grouping(by, by.texts))
    listed = (
        (f.group, f"{_spelled(f.value)} {f.unit}".strip()) for f in sorted(figures, key=lambda f: -f.value)
    )
    return Grid(header=(by.name, column.name), rows=tuple(listed))


def _spelled(value: Decimal) -> str:
    """An average is rounded."""
    return f"{round(value, 2 if abs(value) >= 1 else 4) if -int(value.as_tuple().exponent) > 6 else value:f}"
