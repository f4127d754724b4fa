"""Makes a calculation, and says exactly what was calculated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.inquiry import cited
from psos.agents.answering.tables.reading import Reading, has_both_signs
from psos.core.tables.sheet import Column, Condition, Figure, Operation, Sheet
from psos.text.counting import counted
from psos.text.numbers import spell
from psos.text.terms import fold

REFUND = re.compile(r"(?i)\b(refund|reimburs|rebate|discount|returned|erstatt|gutschrift|reembols|rembours)")
MOST_LINES = 30
QUOTED_ROWS = 3
EXTREMES = {Operation.HIGHEST: max, Operation.LOWEST: min}


@dataclass(frozen=True)
class Result:
    sheet: Sheet
    lines: list[str]
    rows: list[int]  # that it rests on
    method: str
    figures: Sequence[Figure] = ()
    column: Column | None = None


def work_out(sheet: Sheet, reading: Reading, operation: Operation, column: Column | None) -> Result:
    if (
        column
        and reading.flow
        and has_both_signs(column)
        and not (reading.flow == "out" and has_only_refunds(sheet, column))
    ):
        return _by_sign(sheet, reading, operation, column)
    figures, what = _figures(sheet, reading, operation, column)
    by = f" by {reading.grouping.column.name}" if reading.grouping else ""
    lines = [": ".join(filter(None, (figure.group, _spelled(figure)))) for figure in figures]
    rows = sorted(row for figure in figures for row in figure.rows)
    return Result(sheet, lines, rows, f"{what}{by}, over {_selection(sheet, reading)}.", figures, column)


def has_only_refunds(sheet: Sheet, column: Column) -> bool:
    """Whether each negative row says that it is one, so that the plain sum is what was spent."""
    negative = (row for row, number in enumerate(column.numbers) if number and number < 0)
    return all(any(REFUND.search(c.texts[row]) for c in sheet.columns) for row in negative)


def _figures(
    sheet: Sheet, reading: Reading, operation: Operation, column: Column | None
) -> tuple[list[Figure], str]:
    grouping, name = reading.grouping, column.name if column else "rows"
    best_group = reading.asks_which and operation in EXTREMES
    per_period = not reading.asks_which and operation is Operation.AVERAGE  # "average monthly spending"
    if not grouping or not (best_group or (per_period and grouping.column.kind == "date")):
        what = f"{operation.capitalize()} of {name}" if column else "Count"
        return sheet.calculate(operation, column, reading.conditions, grouping), what
    totals = sheet.calculate(Operation.TOTAL, column, reading.conditions, grouping)
    by_unit = [
        [total for total in totals if total.unit == unit] for unit in dict.fromkeys(t.unit for t in totals)
    ]
    if not best_group:
        return list(map(_mean, by_unit)), f"Average of {counted(len(totals), 'total')} of {name}"
    best = [
        f for same in by_unit for f in same if f.value == EXTREMES[operation](total.value for total in same)
    ]
    return best, f"{operation.capitalize()} total of {name}"


def _by_sign(sheet: Sheet, reading: Reading, operation: Operation, column: Column) -> Result:
    """A bank writes spending as negative, and a list of expenses writes a refund so.

    Mostly negative rows are a bank's. Otherwise both signs are shown, and neither is guessed.
    """
    sizes = column.model_copy(
        update={"numbers": tuple(None if n is None else abs(n) for n in column.numbers)}
    )
    sides = {}
    for side, positive in (("negative", False), ("positive", True)):
        rows = frozenset(
            row for row, number in enumerate(column.numbers) if number and (number > 0) == positive
        )
        narrowed = replace(
            reading, conditions=[*reading.conditions, Condition(column, rows, f"{column.name} is {side}")]
        )
        if (result := work_out(sheet, narrowed, operation, sizes)).lines:
            sides[side] = result
    numbers = [number for number in column.numbers if number]
    wanted, other = ("negative", "positive") if reading.flow == "out" else ("positive", "negative")
    if wanted in sides and 2 * sum(number < 0 for number in numbers) > len(numbers):
        left_out = f" The {other} rows are left out." if other in sides else ""
        return replace(sides[wanted], method=sides[wanted].method + left_out)
    label = "{side} rows: " if len(sides) > 1 else ""
    lines = [
        label.format(side=side.capitalize()) + line for side, result in sides.items() for line in result.lines
    ]
    if len(sides) > 1 and operation is Operation.TOTAL and not reading.grouping:
        lines += [f"Net: {_spelled(net)}" for net in sheet.calculate(operation, column, reading.conditions)]
    rows_used = [row for result in sides.values() for row in result.rows]
    return Result(sheet, lines, rows_used, " ".join(result.method for result in sides.values()), (), column)


def count_distinct(sheet: Sheet, reading: Reading, column: Column) -> Result:
    rows = [row for row in sheet.select(reading.conditions) if column.texts[row]]
    different = len({fold(column.texts[row]) for row in rows})
    line = (
        str(different)
        if different == len(rows)
        else f"{different} different ones, in {counted(len(rows), 'row')}"
    )
    return Result(
        sheet, [line] if rows else [], rows, f"Count of {column.name}, over {_selection(sheet, reading)}."
    )


def look_up(sheet: Sheet, reading: Reading) -> Result:
    """The rows themselves or, if the question names another column, their cells in it."""
    rows = sheet.select(reading.conditions)
    wanted = [*([reading.grouping.column] if reading.grouping else []), *reading.asked_for]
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
    rows = counted(len(sheet.select(reading.conditions)), "row")
    return f"{rows} of {sheet.source.name}{where and f' where {where}'}"


def _mean(totals: list[Figure]) -> Figure:
    rows = tuple(row for total in totals for row in total.rows)
    return Figure("", sum((total.value for total in totals), Decimal()) / len(totals), totals[0].unit, rows)


def _spelled(figure: Figure) -> str:
    value, places = figure.value, -int(figure.value.as_tuple().exponent)
    return spell(round(value, 2 if abs(value) >= 1 else 4) if places > 6 else value, figure.unit)
