"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from psos.text.counting import listed
from psos.text.numbers import CURRENCY, UNIT, Amount
from psos.vault.library.content import Content
from psos.vault.library.readers import limits
from psos.vault.library.readers.characters import one_line
from psos.vault.library.readers.draft import Draft
from psos.vault.library.readers.tables.cells import NOT_CALCULATED, Cell

_Sheet = dict[int, dict[int, Cell]]  # filled cells, by row and column

_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")  # how Excel stores control characters
_LITERAL = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\(.)')


class _Format(NamedTuple):
    unit: str
    scale: int
    zero: Decimal  # adding it fills in the decimals that the format shows, and rounds nothing away
    digits: int  # for codes with leading zeros


def read(name: str, data: bytes) -> Content:
    limits.check_cells(_cell_count(data))
    draft, uncalculated = Draft(), []
    with warnings.catch_warnings(action="ignore"), closing(_open(data, formulas=True)) as book:
        sheets: dict[str, _Sheet] = {sheet.title: {} for sheet in book.worksheets}
        formulas = set()
        for count, (title, cell) in enumerate(_stored_cells(book), 1):
            limits.check_cells(count)
            if cell.data_type == "f":
                formulas.add((title, cell.row, cell.column))
            elif value := _cell(cell):
                sheets[title].setdefault(cell.row, {})[cell.column] = value
        # openpyxl gives either the formulas or their saved results, and shows a missing result as empty.
        if formulas:
            with closing(_open(data, formulas=False)) as results:
                for title, cell in _stored_cells(results):
                    if (title, cell.row, cell.column) not in formulas:
                        continue
                    missing = cell.value is None and cell.data_type != "str"
                    if missing:
                        uncalculated.append(f"{one_line(title)}!{cell.coordinate}")
                    if value := NOT_CALCULATED if missing else _cell(cell):
                        sheets[title].setdefault(cell.row, {})[cell.column] = value

    filled = {one_line(title): sheet for title, sheet in sheets.items() if sheet}
    for title, sheet in filled.items():
        if len(filled) > 1:
            draft.heading(title, 1)
        draft.table(_grid(sheet), title, spreadsheet=True)
    return draft.content(book.properties.title or "", warning=_warning(uncalculated))


def _cell_count(data: bytes) -> int:
    """Never too high, and many times quicker than parsing."""
    count = 0
    with ZipFile(io.BytesIO(data)) as archive:
        for member in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(member) as sheet:
                while part := sheet.read(limits.MIB):
                    count += part.count(b"<c ") + part.count(b"<c>")
    return count


def _open(data: bytes, *, formulas: bool) -> Any:
    return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=not formulas, keep_links=False)


def _stored_cells(book: Any) -> Iterator[tuple[str, Any]]:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some exporters declare too few rows, and the rest would be lost
        for row in sheet.iter_rows():
            yield from ((sheet.title, cell) for cell in row if cell is not EMPTY_CELL)


def _grid(sheet: _Sheet) -> Iterator[list[Cell]]:
    columns = sorted({column for row in sheet.values() for column in row})
    for number in range(1, max(sheet) + 1):
        row = sheet.get(number)
        yield [row.get(column, "") for column in columns] if row else []


def _cell(cell: Any) -> Cell:
    match cell.value:
        case None:
            return ""
        case str(text):
            return one_line(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))
        case bool(truth):
            return "TRUE" if truth else "FALSE"
        case int(number) | float(number):
            return _number(number, _format(cell.number_format or ""))
        case datetime() as moment if moment.time() == time.min:
            return moment.date().isoformat()
        case datetime() as moment:
            return moment.isoformat(" ", "seconds" if moment.second else "minutes")
        case time() as moment:
            return moment.isoformat("seconds" if moment.second else "minutes")
        case other:
            return str(other)


def _number(number: float, shown: _Format) -> Cell:
    if isinstance(number, int) and shown.digits:
        return str(number).zfill(shown.digits)
    # Excel keeps 15 digits. Any more are the noise of binary fractions.
    scaled = number * shown.scale
    exact = Decimal(scaled if isinstance(scaled, int) else f"{scaled:.15g}") + shown.zero
    return Amount(exact, exact, shown.unit) if exact.is_finite() else str(number)


@lru_cache(maxsize=256)
def _format(code: str) -> _Format:
    positive = code.split(";")[0]
    pattern = _LITERAL.sub("", positive)
    literal = "".join("".join(found.groups("")) for found in _LITERAL.finditer(positive)).strip()
    unit = UNIT.fullmatch(literal) or CURRENCY.search(literal + pattern)
    decimals = re.search(r"\.0+", pattern)
    return _Format(
        unit="%" if "%" in pattern else unit[0] if unit else "",
        scale=100 if "%" in pattern else 1,
        zero=Decimal(decimals[0] if decimals else 0),
        digits=len(pattern) if re.fullmatch("00+", pattern) else 0,
    )


def _warning(cells: list[str]) -> str:
    if not cells:
        return ""
    return (
        f"Formulas without a saved result were not read: {listed(cells, 5)}. "
        "Open the workbook in a spreadsheet program and save it again."
    )
