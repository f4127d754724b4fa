"""Filters, groups and totals a table in decimal arithmetic. No model takes part."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from psos.core.sources import Excerpt, Source
from psos.errors import PsosError
from psos.text.numbers import CURRENCY
from psos.vault.library.content import Column as Column
from psos.vault.library.content import Table as Table

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm")


class Doubtful(PsosError):
    """A column that the calculation needs can be read in more than one way."""


class Operation(StrEnum):
    TOTAL = "total"
    AVERAGE = "average"
    COUNT = "count"
    HIGHEST = "highest"
    LOWEST = "lowest"


ARITHMETIC: dict[Operation, Callable[[list[Decimal]], Decimal]] = {
    Operation.TOTAL: lambda numbers: sum(numbers, Decimal()),
    Operation.AVERAGE: lambda numbers: sum(numbers, Decimal()) / len(numbers),
    Operation.HIGHEST: max,
    Operation.LOWEST: min,
}


@dataclass(frozen=True)
class Condition:
    column: Column
    rows: frozenset[int]  # those that meet it
    wording: str  # such as "Shop is Mill"


@dataclass(frozen=True)
class Grouping:
    column: Column
    labels: tuple[str, ...]  # one for each row


@dataclass(frozen=True)
class Figure:
    group: str
    value: Decimal
    unit: str
    rows: tuple[int, ...]  # that it rests on


def _require_sure(columns: Iterable[Column | None]) -> None:
    for column in columns:
        if column and column.doubt:
            raise Doubtful(column.doubt)


class Sheet:
    def __init__(self, source: Source, table: Table, text: str) -> None:
        self.source, self.name, self.columns = source, table.name, table.columns
        self.size = len(table.lines)
        self._lines, self._text = table.lines, text

    def row(self, index: int) -> Excerpt:
        start = self._lines[index]
        end = self._text.find("\n", start)
        return Excerpt(self.source, start, self._text[start : end if end >= 0 else None])

    def holds(self, excerpt: Excerpt) -> bool:
        """A spreadsheet's own total is no better than ours. An invoice's may include a tax."""
        whole_file = self.source.path.lower().endswith(SPREADSHEETS)
        in_rows = self.size > 0 and self._lines[0] <= excerpt.start < self.row(-1).end
        return excerpt.source == self.source and (whole_file or in_rows)

    def _units(self, column: Column) -> Sequence[str]:
        """For each row: the unit written with the figure, or else the one in a column of currencies."""
        written = set(column.units) - {""}
        if len(written) == 1:  # people often write it on one row only
            return [*written] * self.size
        currencies = (
            c.texts
            for c in self.columns
            if any(c.texts) and all(map(CURRENCY.fullmatch, filter(None, c.texts)))
        )
        return column.units if written else next(currencies, [""] * self.size)

    def select(self, conditions: Sequence[Condition]) -> list[int]:
        _require_sure(condition.column for condition in conditions)
        return sorted(set(range(self.size)).intersection(*(condition.rows for condition in conditions)))

    def calculate(
        self,
        operation: Operation,
        column: Column | None,
        conditions: Sequence[Condition],
        by: Grouping | None = None,
    ) -> list[Figure]:
        """A figure for each group and unit, as euros and dollars do not add up. No column: a count."""
        _require_sure((column, by.column if by else None))
        rows = self.select(conditions)
        units = self._units(column) if column else [""] * self.size
        groups = defaultdict(list)
        for row in rows:
            if not column or column.numbers[row] is not None:
                groups[by.labels[row] if by else "", units[row]].append(row)
        figures = []
        for (group, unit), members in groups.items():
            if not column:
                figures.append(Figure(group, Decimal(len(members)), "", tuple(members)))
                continue
            value = ARITHMETIC[operation]([column.numbers[row] or Decimal() for row in members])
            if operation in (Operation.HIGHEST, Operation.LOWEST):
                members = [row for row in members if column.numbers[row] == value]
            figures.append(Figure(group, value, unit, tuple(members)))
        return figures
