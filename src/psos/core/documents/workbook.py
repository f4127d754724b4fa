"""An Excel file with one sheet of real numbers, dates and text."""

import io
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from psos.core.documents.characters import printable
from psos.core.documents.grids import Cell, Rows
from psos.errors import PsosError

# Excel's own limits.
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _MOST_DIGITS, _FIRST_DAY = (
    1_048_575,
    16_384,
    32_767,
    15,
    date(1900, 3, 1),
)
_NARROWEST, _WIDEST = 8, 60  # in characters
_MOST_PLACES = 10


class _InMemory(ExcelWriter):  # type: ignore[misc]
    """openpyxl would pass each sheet through a temporary file, where the owner's data lies unencrypted."""

    def write_worksheet(self, ws: Any) -> None:
        writer = WorksheetWriter(ws, io.BytesIO())
        writer.write()
        ws._drawing, ws._rels = None, writer._rels
        self._archive.writestr(ws.path[1:], writer.read())
        self.manifest.append(ws)


def write(header: Sequence[str], rows: Rows) -> bytes:
    if len(rows) > _MOST_ROWS or len(header) > _MOST_COLUMNS:
        raise PsosError("The table is larger than a sheet in Excel can be. Save it as .csv instead.")
    book = Workbook()
    book.properties.creator = None
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Table", "A2"
    for column, cells in enumerate(zip(header, *rows, strict=True), 1):
        longest = max(_put(sheet.cell(row, column), cell) for row, cell in enumerate(cells, 1))
        heading = sheet.cell(1, column)
        heading.font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[heading.column_letter].width = min(max(longest + 3, _NARROWEST), _WIDEST)
    data = io.BytesIO()
    _InMemory(book, ZipFile(data, "w", ZIP_DEFLATED)).save()
    return data.getvalue()


def _put(target: Any, cell: Cell) -> int:
    """Returns how many characters wide the cell is."""
    if cell is None:
        return 0
    if isinstance(cell, date) and cell.toordinal() >= _FIRST_DAY.toordinal():
        target.value = cell
        return len(str(cell))
    text = f"{cell:f}" if isinstance(cell, Decimal) else printable(str(cell))
    # A longer number, such as that of a card, would lose its last digits.
    if isinstance(cell, Decimal) and cell.adjusted() < _MOST_DIGITS:
        places = len(text.partition(".")[2])
        target.value = cell
        target.number_format = "General" if places > _MOST_PLACES else f"{0:.{places}f}"
        return min(len(text), _MOST_DIGITS + 2)
    if len(text) > _LONGEST_TEXT:
        raise PsosError(
            f"A cell in Excel holds at most {_LONGEST_TEXT:,} characters. Save it as .csv instead."
        )
    target.value = text
    target.data_type = "s"  # openpyxl takes "=A1" for a formula and "#N/A" for an error
    if text.startswith(("=", "+", "-", "@")):
        target.quotePrefix = True  # so that it stays text when it is edited
    if "\n" in text or len(text) > _WIDEST:
        target.alignment = Alignment(wrap_text=True)
    return max(map(len, text.split("\n")))
