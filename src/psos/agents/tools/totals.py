"""Totals, averages and counts a table. The table engine calculates, and no model touches a figure."""

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal

from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import Reading
from psos.agents.answering.tables.report import Result, has_only_refunds
from psos.agents.answering.tables.totals import calculate
from psos.agents.tools.destinations import suffix_of
from psos.agents.tools.documents import GRIDS
from psos.agents.tools.job import Job, Work
from psos.agents.tools.ledgers import figures_meant
from psos.agents.tools.table_words import as_question, no_rows, understood
from psos.core.tables.sheet import Column, Grouping, Operation, Sheet
from psos.core.tasks.task import Grid, Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import fold

Results = dict[Operation, Result]

# The first that a request names counts, unless it lists several.
OPERATIONS = {
    Operation.AVERAGE: r"\b(averag\w+|avg|mean|typical)\b",
    Operation.HIGHEST: r"\b(max\w*|(high|larg|bigg|great|dear|prici)est|peak|top|most(?! +\d))\b",
    Operation.LOWEST: r"\b(min|minimum|lowest|smallest|cheapest|least(?! +\d))\b",
    Operation.COUNT: r"\b(how many|number of|count)\b",
    Operation.TOTAL: r"\b((sub)?total\w*|sum(s|med)?|add\w*|tot|altogether|c[oa]mes? to)\b",
}
# "the total and the average"
ANOTHER = re.compile(r"(?i)(,|\band) (the )?(total|sum|average|mean|max|min|highest|lowest|count)")
# "the median", "the top 5"
BEYOND_IT = re.compile(
    r"(?i)\b(median|percent\w*|variance|deviation|difference|ratio|second (highest|lowest|largest)"
    r"|(top|largest|highest|lowest) (\d|two|three|five|ten))"
)
# "per shop", "grouped by shop"
PER = re.compile(r"(?i)\b(?:per|(?:grouped|split|broken down) by) (\w+)")
MOST_GROUPS = 12


def total(job: Job) -> Work:
    if job.says(BEYOND_IT):
        raise PsosError("I can work out totals, averages, counts, and the one highest or lowest.")
    entries, sheet = figures_meant(job)
    question = as_question(job, sheet)
    reading = _grouped(job, understood(job, sheet, question))
    if not reading.grouping and (per := PER.search(question)) and fold(per[1]) in reading.unknown:
        raise PsosError(f"{sheet.source.name} has no column “{per[1]}” to group by.")
    results = {op: _worked_out(job, question, sheet, reading, op) for op in _operations(job, question)}
    name, lines = _name(results), _lines(results)
    paths = tuple(entry.path for entry in entries)
    notes = [result.method for result in results.values()]
    if len(paths) > 1:
        notes.append(f"From {', '.join(paths)}.")
    is_plain_total = list(results) == [Operation.TOTAL] and not reading.grouping
    outcome = Outcome(
        said=f"{name}: {lines[0]}" if len(lines) == 1 else f"Worked out {counted(len(lines), 'figure')}.",
        result="\n".join(lines),
        grid=_grid(results, reading, name),
        detail=_breakdown(sheet, reading, results[Operation.TOTAL].column) if is_plain_total else None,
        title=f"{name} in {sheet.source.name}",
        notes=tuple(notes),
        inputs=paths,
    )
    return Work(outcome)


def _grouped(job: Job, reading: Reading) -> Reading:
    """A table of one cell is never meant, so a column that is named for a table is what to group by."""
    kinds = [column for column in reading.asked_for if column.kind == "text"]
    if reading.grouping:
        return replace(reading, grouping=_groups(reading.grouping.column, reading.grouping.labels))
    if kinds and suffix_of(job.given("into")) in GRIDS:
        return replace(reading, grouping=_groups(kinds[0], kinds[0].texts))
    return reading


def _groups(column: Column, labels: tuple[str, ...]) -> Grouping:
    """Food, food and "Food." are one group, under the first of those spellings."""
    first: dict[str, str] = {}
    keys = (unicodedata.normalize("NFKC", label).casefold().rstrip(".") for label in labels)
    return Grouping(column, tuple(map(first.setdefault, keys, labels)))


def _operations(job: Job, question: str) -> list[Operation]:
    if named := [op for op, cue in OPERATIONS.items() if re.search(cue, question, re.IGNORECASE)]:
        return named if ANOTHER.search(question) else named[:1]
    return [Operation(job.door.choose("calculation", {"question": question}, list(Operation)).best)]


def _worked_out(job: Job, question: str, sheet: Sheet, reading: Reading, operation: Operation) -> Result:
    if not (result := calculate(Inquiry(job.door), question, sheet, reading, operation)):
        raise PsosError(f"{sheet.source.name} has no column of figures.")
    if not result.lines:
        raise no_rows(sheet, reading)
    return result


def _name(results: Results) -> str:
    (operation, result), *others = results.items()
    if others:
        return "Figures"
    return f"{operation.capitalize()} {result.column.name}" if result.column else "Count"


def _lines(results: Results) -> list[str]:
    labelled = len(results) > 1
    return [
        f"{operation.capitalize()}: {line}" if labelled else line
        for operation, result in results.items()
        for line in result.lines
    ]


def _grid(results: Results, reading: Reading, name: str) -> Grid | None:
    """None if a line is more than a figure, as when money in and money out are told apart."""
    figures = [(op.capitalize(), figure) for op, result in results.items() for figure in result.figures]
    if len(figures) < len(_lines(results)):
        return None
    header = [reading.grouping.column.name if reading.grouping else "Figure", name]
    rows = [[figure.group or operation, _spelled(figure.value)] for operation, figure in figures]
    # Without these, a table would not tell euros from dollars, or a group's total from its average.
    for heading, cells in (
        ("Unit", [figure.unit for _, figure in figures]),
        ("Figure", [operation if figure.group else "" for operation, figure in figures]),
    ):
        if len(set(cells)) > 1:
            header.append(heading)
            rows = [[*row, cell] for row, cell in zip(rows, cells, strict=True)]
    return Grid(header=tuple(header), rows=tuple(map(tuple, rows)), figures=(1,))


def _breakdown(sheet: Sheet, reading: Reading, column: Column | None) -> Grid | None:
    """For a write-up: the same total, by the column that has the fewest different entries."""
    rows = sheet.select(reading.conditions)
    kinds = [
        (len({c.texts[row] for row in rows}), c) for c in sheet.columns if c.kind == "text" and not c.doubt
    ]
    fitting = [(count, by) for count, by in kinds if 1 < count <= MOST_GROUPS]
    if not column or not fitting or not has_only_refunds(sheet, column):
        return None
    _, by = min(fitting, key=lambda pair: pair[0])
    figures = sheet.calculate(Operation.TOTAL, column, reading.conditions, _groups(by, by.texts))
    figures.sort(key=lambda figure: -figure.value)
    listed = tuple((f.group, f"{_spelled(f.value)} {f.unit}".strip()) for f in figures)
    return Grid(header=(by.name, column.name), rows=listed)


def _spelled(value: Decimal) -> str:
    """An average is rounded."""
    places = -int(value.as_tuple().exponent)
    if places > 6:
        value = round(value, 2 if abs(value) >= 1 else 4)
    return f"{value:f}"
