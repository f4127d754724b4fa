"""Tools for tables: total and filter. The table engine calculates, and no model touches a figure."""

import re
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import Reading, read
from psos.agents.answering.tables.totals import calculate
from psos.agents.tasks.request import STAND_IN
from psos.agents.tools.delivery import GRIDS, destination, suffix_of
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.reading import TABLES
from psos.agents.tools.selection import NoneFit, described, one
from psos.core.documents.grids import Cell, write_grid
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tables.sheet import Column, Grouping, Operation, Sheet
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Grid, Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import terms, words

OPERATIONS = {
    Operation.AVERAGE: r"\b(averag\w+|avg|mean|typical)\b",
    Operation.HIGHEST: r"\b(max\w*|highest|largest|biggest|greatest|dearest|priciest|peak|top|most)\b",
    Operation.LOWEST: r"\b(min|minimum|lowest|smallest|cheapest|(?<!at )least)\b",
    Operation.COUNT: r"\b(how many|number of|count)\b",
    Operation.TOTAL: r"\b((sub)?total\w*|sum(s|med)?|add\w*|tot|altogether|c[oa]mes? to)\b",
}
# Said of the work, and so never of a row, even in a table with a category "Work" or "Savings".
OF_THE_WORK = r"(?i)\b(work(s|ed)? out|(and|then|please|just|,|\.|^) ?(write|save|put|note|store|record|list|copy|pull|make|create|call|name|leave|keep|find|pick|drop|get|give|show)|at the moment|new table|may i|you may)\b"
REWORDED = {
    r">=|≥": " least ",
    r"<=|≤": " most ",
    r"(?<!-)>|exceed\w*|higher than|bigger than|larger than": " over ",
    r"<|lower than|smaller than|cheaper than": " under ",
    r"(\S+) or (?:more|above|over)": r"least \1",
    r"(\S+) or (?:less|below|under)": r"most \1",
    r"\bevery\b|\bfor each\b": "each",
    r"!=|≠|other than": " not ",
}
SHOWN_ROWS = 50
MOST_GROUPS = 12


def total(job: Job) -> Work:
    entry, sheet, question = _table(job)
    reading = _understood(job, sheet, question)
    if re.search(r"(?i)\b(median|percent\w*|variance|deviation|difference|ratio)\b", job.request.text):
        raise PsosError(
            "I can work out totals, averages, counts, and the highest or lowest, and nothing else yet."
        )
    inquiry, lines, rows, notes = Inquiry(job.door), list[str](), list[tuple[str, ...]](), list[str]()
    operations, column = _operations(job, question), None
    for operation in operations:
        if not (result := calculate(inquiry, question, sheet, reading, operation)):
            raise PsosError(f"{entry.path} has no column of figures.")
        if not result.lines:
            raise PsosError(
                f"No row of {entry.path} has {' and '.join(c.wording for c in reading.conditions)}."
            )
        label = f"{operation.capitalize()}: " if len(operations) > 1 else ""
        lines += [label + line for line in result.lines]
        rows += [(f.group or operation.capitalize(), _figure(f.value)) for f in result.figures]
        notes.append(result.method)
        column = result.column or column
    name = (
        f"{operations[0].capitalize()} {column.name if column else 'rows'}"
        if len(operations) == 1
        else "Value"
    )
    header = (reading.grouping.column.name if reading.grouping else "Figure", name)
    said = f"{name}: {lines[0]}" if len(lines) == 1 else f"Worked out {counted(len(lines), 'figure')}."
    return Work(
        Outcome(
            said=said,
            result="\n".join(lines),
            grid=Grid(header=header, rows=tuple(rows), figures=(1,)) if len(rows) == len(lines) else None,
            detail=_breakdown(sheet, reading, column)
            if operations == [Operation.TOTAL] and not reading.grouping
            else None,
            title=f"{name} in {entry.name}",
            notes=tuple(notes),
            inputs=(entry.path,),
        )
    )


def filter_rows(job: Job) -> Work:
    entry, sheet, question = _table(job)
    order = re.search(r"(?i)\b(?:sort|order|rank)\w*\b.*\bby (.+)", question)
    key = next((c for c in sheet.columns if order and set(terms(c.name)) & set(terms(order[1]))), None)
    unique = re.search(r"(?i)\b(dedup\w*|duplicates?|unique|repeated)\b", job.request.text)
    reading = _understood(job, sheet, question[: order.start(1) - 3] if order else question)
    if not (reading.conditions or key or unique):
        raise Misfit(f"I cannot tell which rows of {entry.path} you mean.")
    rows = sheet.select(reading.conditions)
    if reading.conditions and re.match(
        r"(?i)(remove|delete|drop|strip|exclude|get rid)\b|.*\b(filter|leave|take) out\b",
        job.lexicon.bare(job.request.text),
    ):
        if re.search(r"(?i)\bfilter out\b", job.request.text):
            raise PsosError(
                "“Filter out” can mean keeping those rows or dropping them. Say “keep” or “remove”."
            )
        rows = sorted(set(range(sheet.size)) - set(rows))
    if unique:
        rows = sorted({tuple(c.texts[row] for c in sheet.columns): row for row in reversed(rows)}.values())
    if key:
        falling = re.search(
            r"(?i)\b(desc\w*|(highest|largest|biggest|newest|latest)( first| to)|high to)\b", question
        )
        rows.sort(
            key=lambda row: (
                not key.texts[row],
                _cell(key, row, bare=True) or 0 if key.kind != "text" else key.texts[row].lower(),
            ),
            reverse=bool(falling),
        )
    if not rows:
        raise PsosError(f"No row of {entry.path} has {' and '.join(c.wording for c in reading.conditions)}.")
    where = " and ".join(condition.wording for condition in reading.conditions)
    said = f"Picked {counted(len(rows), 'row')} of {entry.path}{where and f' where {where}'}."
    changes = not reading.conditions or len(rows) != len(sheet.select(reading.conditions))
    name = destination(job, f"{entry.path[: -len(entry.suffix)]}-rows", entry.suffix if changes else "")
    return rows_into(sheet, rows, name, Outcome(said=said, inputs=(entry.path,)))


def rows_into(sheet: Sheet, rows: list[int], name: str, outcome: Outcome) -> Work:
    header = tuple(column.name for column in sheet.columns)
    grid = Grid(
        header=header, rows=tuple(tuple(c.texts[row] for c in sheet.columns) for row in rows[:SHOWN_ROWS])
    )
    if not name:
        cut = [f"… and {len(rows) - SHOWN_ROWS:,} more"] * (len(rows) > SHOWN_ROWS)
        return Work(outcome.but(grid=grid, notes=tuple(cut)))
    bare = suffix_of(name) == ".xlsx"
    data = write_grid(name, header, [[_cell(column, row, bare) for column in sheet.columns] for row in rows])
    checks = (Check(kind="rows", subject=name, count=len(rows)),) if suffix_of(name) in GRIDS[:3] else ()
    said = f"{outcome.said}\nSaved as {name}."
    return Work(outcome.but(said=said, paths=(name,), checks=checks), [Edit(Kind.WRITE, name, data=data)])


def sheet_of(job: Job, entry: Entry) -> Sheet:
    sheets = [sheet for sheet in job.door.files.sheets(entry) if sheet.size]
    named = (
        [sheet for sheet in sheets if set(terms(sheet.name)) <= set(terms(job.step.words))]
        if len(sheets) > 1
        else sheets
    )
    if len(named) != 1:
        listed = f"has several tables. Name one: {', '.join(sheet.name for sheet in sheets)}"
        raise PsosError(f"{entry.path} {listed}.") if sheets else Misfit(f"{entry.path} holds no table.")
    return named[0]


def _table(job: Job) -> tuple[Entry, Sheet, str]:
    """The table, and the step's words as a question about it."""
    try:
        entry = one(job, () if job.given("files") else TABLES)
    except NoneFit as missing:
        raise (missing if job.given("files") else Misfit(str(missing))) from None
    request, question = job.request, job.request.text
    if (
        (last := job.door.docket.earlier[-1:])
        and last[0].tool == "filter"
        and last[0].outcome
        and not last[0].outcome.paths
    ):
        request = job.parse(f"{last[0].words}. {job.step.words}")
        question = request.text
    question = re.sub(
        r"(?i)\b(leave|keep|don't (touch|change)) the (original|rest|source)\b[^.]*", " ", question
    )
    question = re.sub(OF_THE_WORK, " ", question.replace("->", " "))
    if not request.values("file") and described(job, question, [entry]):
        own = set(terms(entry.stem.replace("_", " ")))
        question = re.sub(
            r"(?i)\b(my|the|our|these)((?: \w+){1,3})",
            lambda m: " ".join(w for w in m[0].split() if not own.issuperset(terms(w))),
            question,
        )
    question = STAND_IN.sub(lambda m: request.names[m[0]].value if m[0].startswith('"') else " ", question)
    for pattern, plain in REWORDED.items():
        question = re.sub(pattern, plain, question, flags=re.IGNORECASE)
    return entry, sheet_of(job, entry), question


def _understood(job: Job, sheet: Sheet, question: str) -> Reading:
    """A total over all rows must never pass for a narrower one that the table knows nothing of."""
    reading = read(question, sheet, Inquiry(job.door).settings, datetime.now().astimezone().date())
    narrowing = set(words(" ".join([job.given("only"), *job.request.values("text")])))
    ordinary = job.lexicon.plain | job.lexicon.loose | set(terms(" ".join(job.lexicon.verbs)))
    unknown = [
        w for w in reading.unknown if w[0].isdigit() or (w in narrowing and terms(w)[0] not in ordinary)
    ]
    if unknown and not (
        reading.conditions and not any(w[0].isdigit() for w in unknown) and len(narrowing) > 3
    ):
        raise PsosError(f"Nothing in {sheet.source.name} matches “{' '.join(unknown)}”.")
    if (
        reading.grouping
        and reading.grouping.column.kind == "date"
        and not re.search(r"(?i)\b(per|each|by|monthly|yearly|which)\b", question)
    ):
        return replace(reading, grouping=None)
    return reading


def _operations(job: Job, question: str) -> list[Operation]:
    named = [operation for operation, cue in OPERATIONS.items() if re.search(cue, question, re.IGNORECASE)]
    if len(named) > 1 and not re.search(
        r"(?i)(,|\band) (the )?(total|sum|average|mean|max|min|highest|lowest|count)", question
    ):
        return named[:1]
    if named:
        return named
    return [Operation(job.door.choose("calculation", {"question": question}, list(Operation)).best)]


def _breakdown(sheet: Sheet, reading: Reading, column: Column | None) -> Grid | None:
    """For a write-up: the same total, by the column that has the fewest different entries."""
    rows = sheet.select(reading.conditions)
    kinds = [
        (len({c.texts[row] for row in rows}), at) for at, c in enumerate(sheet.columns) if c.kind == "text"
    ]
    fitting = sorted(kind for kind in kinds if 1 < kind[0] <= min(MOST_GROUPS, len(rows) - 1))
    if not column or not fitting or any(number and number < 0 for number in column.numbers):
        return None
    by = sheet.columns[fitting[0][1]]
    figures = sheet.calculate(Operation.TOTAL, column, reading.conditions, Grouping(by, by.texts))
    listed = tuple(
        (f.group, f"{_figure(f.value)} {f.unit}".strip()) for f in sorted(figures, key=lambda f: -f.value)
    )
    return Grid(header=(by.name, column.name), rows=listed)


def _figure(value: Decimal) -> str:
    return f"{round(value, 2 if abs(value) >= 1 else 4) if -int(value.as_tuple().exponent) > 6 else value:f}"


def _cell(column: Column, row: int, bare: bool) -> Cell:
    """`bare` drops a unit that the whole column shares, so that a spreadsheet can calculate with it."""
    if column.kind == "number" and column.numbers[row] is not None:
        units = set(column.units) - {""}
        return (
            column.numbers[row]
            if not units or (bare and len(units) == 1 and "%" not in units)
            else column.texts[row]
        )
    if column.kind == "date" and (day := column.dates[row]) and column.texts[row] == day.isoformat():
        return day
    return column.texts[row] or None
