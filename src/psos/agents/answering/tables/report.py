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

MOST_GROUPS = 30
QUOTED_ROWS = 3
EXTREMES = {Operation.HIGHEST: max, Operation.LOWEST: min}


@dataclass(frozen=True)
class Result:
    sheet: Sheet
    figures: list[Figure]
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
    rows = sum(figure.value for figure in sheet.calculate(Operation.COUNT, None, conditions))
    where = f" where {' and '.join(condition.wording for condition in conditions)}" if conditions else ""
    by = f" by {grouping.column.name}" if grouping else ""
    method = f"{what}{by}, over {counted(int(rows), 'row')} of {sheet.source.name}{where}."
    return Result(sheet, figures, method + _signs(operation, column, figures))


def report(results: Sequence[Result], confidence: float) -> Answer:
    """Several tables are never added together: one may be a copy of another."""
    results = [result for result in results if result.figures]
    lines, quotes = [], []
    for result in results:
        origin = (
            " ".join(dict.fromkeys((result.sheet.source.name, result.sheet.name))).strip()
            if len(results) > 1
            else ""
        )
        for figure in result.figures[:MOST_GROUPS]:
            lines.append(": ".join(filter(None, (origin, figure.group, _spelled(figure)))))
        if len(result.figures) > MOST_GROUPS:
            lines.append(f"and {len(result.figures) - MOST_GROUPS} more")
        rows = sorted(row for figure in result.figures for row in figure.rows)
        quotes += [result.sheet.row(row) for row in rows[: QUOTED_ROWS if len(results) == 1 else 1]]
    return Answer(
        status=Status.ANSWERED,
        text=lines[0] if len(lines) == 1 else "\n".join(f"• {line}" for line in lines),
        citations=cited(quotes),
        confidence=confidence,
        note=" ".join(result.method for result in results),
    )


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
