"""Makes a calculation, and says exactly what was calculated."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.inquiry import cited
from psos.agents.answering.tables.reading import Reading
from psos.core.tables.sheet import Column, Figure, Operation, Sheet
from psos.text.counting import counted
from psos.text.numbers import spell

MOST_LINES = 30
QUOTED_ROWS = 3
EXTREMES = {Operation.HIGHEST: max, Operation.LOWEST: min}


@dataclass(frozen=True)
class Result:
    sheet: Sheet
    lines: list[str]
    rows: list[int]  # that it rests on
    method: str


def work_out(sheet: Sheet, reading: Reading, operation: Operation, column: Column | None) -> Result:
    conditions, grouping = reading.conditions, reading.grouping
    what = f"{operation.capitalize()} of {column.name}" if column else "Count"
    if grouping and reading.asks_which and operation in EXTREMES:
        totals = sheet.calculate(Operation.TOTAL, column, conditions, grouping)
        best = {f.unit: EXTREMES[operation](t.value for t in totals if t.unit == f.unit) for f in totals}
        figures = [figure for figure in totals if figure.value == best[figure.unit]]
        what = f"{operation.capitalize()} total of {column.name if column else 'rows'}"
    elif (
        grouping
        and not reading.asks_which
        and operation is Operation.AVERAGE
        and grouping.column.kind == "date"
    ):
        totals = sheet.calculate(Operation.TOTAL, column, conditions, grouping)  # "average monthly spending"
        figures = [
            _mean([total for total in totals if total.unit == unit])
            for unit in dict.fromkeys(t.unit for t in totals)
        ]
        what = f"Average of the {len(totals)} totals of {column.name if column else 'rows'}"
    else:
        figures = sheet.calculate(operation, column, conditions, grouping)
    method = f"{what}{f' by {grouping.column.name}' if grouping else ''}, over {_selection(sheet, reading)}."
    lines = [": ".join(filter(None, (figure.group, _spelled(figure)))) for figure in figures]
    rows = sorted(row for figure in figures for row in figure.rows)
    return Result(sheet, lines, rows, method + _signs(operation, column, figures))


def look_up(sheet: Sheet, reading: Reading) -> Result:
    """The rows themselves or, if the question names another column, their cells in it."""
    rows, filtered = sheet.select(reading.conditions), [condition.column for condition in reading.conditions]
    wanted = [column for column in reading.columns if column not in filtered]
    lines = ["; ".join(column.texts[row] for column in wanted) or sheet.row(row).text for row in rows]
    return Result(sheet, lines, rows, f"From {_selection(sheet, reading)}.")


def report(results: Sequence[Result], confidence: float) -> Answer:
    """Several tables are never added together: one may be a copy of another."""
    lines, quotes, several = [], [], len(results) > 1
    for result in results:
        source, name = result.sheet.source, result.sheet.name
        shares_file = sum(other.sheet.source == source for other in results) > 1
        origin = f"{source.name}{f' ({name})' * shares_file}: " * several
        lines += [origin + line for line in result.lines[:MOST_LINES]]
        if len(result.lines) > MOST_LINES:
            lines.append(f"{origin}and {len(result.lines) - MOST_LINES:,} more")
        quotes += [result.sheet.row(row) for row in result.rows[: 1 if several else QUOTED_ROWS]]
    return Answer(
        status=Status.ANSWERED,
        text=lines[0] if len(lines) == 1 else "\n".join(f"• {line}" for line in lines),
        citations=cited(quotes),
        confidence=confidence,
        note=" ".join(result.method for result in results),
    )


def _selection(sheet: Sheet, reading: Reading) -> str:
    where = " and ".join(condition.wording for condition in reading.conditions)
    return f"{counted(len(sheet.select(reading.conditions)), 'row')} of {sheet.source.name}{where and f' where {where}'}"


def _mean(totals: list[Figure]) -> Figure:
    rows = tuple(row for total in totals for row in total.rows)
    return Figure("", sum((total.value for total in totals), Decimal()) / len(totals), totals[0].unit, rows)


def _spelled(figure: Figure) -> str:
    value, places = figure.value, -int(figure.value.as_tuple().exponent)
    return spell(round(value, 2 if abs(value) >= 1 else 4) if places > 6 else value, figure.unit)


def _signs(operation: Operation, column: Column | None, figures: list[Figure]) -> str:
    """In a bank statement, a total nets what came in against what went out."""
    if operation is not Operation.TOTAL or not column or len(figures) != 1:
        return ""
    numbers = [column.numbers[row] or Decimal() for row in figures[0].rows]
    gains, losses = sum(n for n in numbers if n > 0), sum(n for n in numbers if n < 0)
    return (
        f" The positive rows add up to {gains}, and the negative ones to {losses}."
        if gains and losses
        else ""
    )
