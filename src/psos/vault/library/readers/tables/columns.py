"""What the cells of one column mean. The column decides as a whole, and says so where it cannot."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import TypeVar

from psos.text.dates import Dated, parse_date, parse_dated
from psos.text.numbers import Amount, spell
from psos.vault.library.content import Column
from psos.vault.library.readers.tables.cells import Cell, Kind, amount_of, kind_of, text_of

_Meaning = TypeVar("_Meaning", Decimal, date)

_IDENTIFIER = re.compile(r"0\d[\d ]*|\d{16,}|\+\d{9,}")  # postcodes, accounts, telephones
_DATE_NAME = re.compile(r"\b(?:date|fecha|buchungstag)\b|datum\b", re.IGNORECASE)
_SERIAL_EPOCH = date(1899, 12, 30)
_SERIALS = range(20_000, 60_000)  # 1954 to 2064


def make_column(name: str, kind: Kind, cells: Sequence[Cell], rows: Sequence[int], respell: bool) -> Column:
    """`rows` has each cell's row number. With `respell`, numbers and dates get their standard spelling."""
    if kind == "number" and _DATE_NAME.search(name.replace("_", " ")) and (coded := _coded_dates(cells)):
        kind, cells = "date", coded
    if kind == "date":
        return _dates(name, [text_of(cell) for cell in cells], rows, respell)
    if kind == "number" and not any(isinstance(cell, str) and _IDENTIFIER.fullmatch(cell) for cell in cells):
        return _numbers(name, cells, rows, respell)
    return Column(name=name, kind="text", texts=tuple(map(text_of, cells)))


def _numbers(name: str, cells: Sequence[Cell], rows: Sequence[int], respell: bool) -> Column:
    amounts = {cell: amount_of(cell) for cell in dict.fromkeys(cells)}
    choose = _convention(amount[:2] for amount in amounts.values() if amount)
    numbers = {cell: choose(*amount[:2]) if amount else None for cell, amount in amounts.items()}
    units = {cell: amount.unit if amount else "" for cell, amount in amounts.items()}
    # A spreadsheet stores 12.50 as 12.5, so cents are filled in to make it read like its CSV export.
    places = {number.as_tuple().exponent for number in numbers.values() if number is not None}
    cents = Decimal("0.00") if -2 in places and places <= {0, -1, -2} else Decimal(0)
    texts = {
        cell: spell(number + cents, units[cell]) if respell and number is not None else text_of(cell)
        for cell, number in numbers.items()
    }
    odd = next(
        (cell for cell, number in numbers.items() if number is None and kind_of(cell) != "empty"), None
    )
    return Column(
        name=name,
        kind="number",
        texts=tuple(texts[cell] for cell in cells),
        numbers=tuple(numbers[cell] for cell in cells),
        units=tuple(units[cell] for cell in cells) if any(units.values()) else (),
        doubt="" if odd is None else _doubt(name, rows[cells.index(odd)], odd, _number_fault(amounts[odd])),
    )


def _dates(name: str, cells: Sequence[str], rows: Sequence[int], respell: bool) -> Column:
    written = {cell: parse_dated(cell) for cell in dict.fromkeys(cells)}
    choose = _convention(dated[:2] for dated in written.values() if dated)
    days = {cell: choose(*dated[:2]) if dated else None for cell, dated in written.items()}
    texts = {
        cell: f"{days[cell]} {dated.time}".rstrip() if respell and dated and days[cell] else cell
        for cell, dated in written.items()
    }
    odd = next((cell for cell, day in days.items() if day is None and kind_of(cell) != "empty"), None)
    return Column(
        name=name,
        kind="date",
        texts=tuple(texts[cell] for cell in cells),
        dates=tuple(days[cell] for cell in cells),
        doubt="" if odd is None else _doubt(name, rows[cells.index(odd)], odd, _date_fault(written[odd])),
    )


def _convention(
    meanings: Iterable[tuple[_Meaning | None, _Meaning | None]],
) -> Callable[[_Meaning | None, _Meaning | None], _Meaning | None]:
    """Cells that can be read only one way settle the others, if they all agree."""
    witnesses = {second is None for first, second in meanings if first is None or second is None}

    def choose(first: _Meaning | None, second: _Meaning | None) -> _Meaning | None:
        if first is None or second is None or first == second:
            return second if first is None else first
        if len(witnesses) != 1:
            return None
        return first if True in witnesses else second

    return choose


def _coded_dates(cells: Sequence[Cell]) -> list[str]:
    """Dates that were exported as 20240301, or as a spreadsheet's day count. Empty unless all were."""
    days = []
    for text in map(text_of, cells):
        day = None
        if text.isdecimal() and len(text) == 8:
            day = parse_date(f"{text[:4]}-{text[4:6]}-{text[6:]}")
        elif text.isdecimal() and len(text) == 5 and int(text) in _SERIALS:
            day = _SERIAL_EPOCH + timedelta(int(text))
        if text and not day:
            return []
        days.append(str(day or ""))
    return days


def _doubt(name: str, row: int, cell: Cell, fault: str) -> str:
    return f'Row {row} has "{text_of(cell)[:60]}" under "{name}", which {fault}.'


def _number_fault(amount: Amount | None) -> str:
    if not amount or amount.with_point is None or amount.with_comma is None:
        return "is not a number. Write a number there, or empty the cell"
    fraction, whole = sorted((amount.with_point, amount.with_comma), key=abs)
    return f"may have thousands or decimals. Write it as {whole} or as {fraction}0"


def _date_fault(dated: Dated | None) -> str:
    if not dated:
        return "is not a date. Write a date there, or empty the cell"
    return f"may be {dated.day_first} or {dated.month_first}. Write the dates with the year first"
