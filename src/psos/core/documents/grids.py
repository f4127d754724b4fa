"""A table to the bytes of a file, in the format that its name asks for."""

import csv
import io
import json
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from psos.core.documents.characters import encoded, printable
from psos.core.documents.texts import escaped_inline, extension, write_text
from psos.errors import PsosError

Cell = str | Decimal | date | None
Rows = Sequence[Sequence[Cell]]

# But not an amount, such as "-12.50 €".
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![€$£]?\d[\d.,]* ?[€$£%]?\Z))")


def write_grid(name: str, header: Sequence[str], rows: Rows) -> bytes:
    rows = _squared(header, rows)
    match extension(name):
        case "csv":
            return _delimited(header, rows, ",")
        case "tsv":
            return _delimited(header, rows, "\t")
        case "json":
            return _objects(header, rows)
        case "xlsx":
            from psos.core.documents import workbook

            return workbook.write(header, rows)
    return write_text(name, as_markdown(header, rows))


def as_markdown(header: Sequence[str], rows: Rows) -> str:
    """Columns of numbers are set to the right. A line break in a cell becomes a space."""
    rows = _squared(header, rows)
    kinds = [{type(row[column]) for row in rows if row[column] is not None} for column in range(len(header))]
    lines = [
        [escaped_inline(" ".join(printable(_text(cell)).split())) for cell in row] for row in (header, *rows)
    ]
    lines.insert(1, ["---:" if kind == {Decimal} else "---" for kind in kinds])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _squared(header: Sequence[str], rows: Rows) -> Rows:
    if not header:
        raise PsosError("The table has no columns.")
    for number, row in enumerate(rows, 1):
        if len(row) > len(header):
            raise PsosError(f"Row {number} has more cells than the table has columns.")
        if any(isinstance(cell, Decimal) and not cell.is_finite() for cell in row):
            raise PsosError(f"Row {number} holds a number that is infinite or undefined.")
    return [[*row, *[None] * (len(header) - len(row))] for row in rows]


def _text(cell: Cell) -> str:
    return f"{cell:f}" if isinstance(cell, Decimal) else "" if cell is None else str(cell)


def _inert(cell: Cell) -> str:
    """A spreadsheet takes a field that starts with an apostrophe for text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else _text(cell)


def _delimited(header: Sequence[str], rows: Rows, delimiter: str) -> bytes:
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(map(_inert, row) for row in (header, *rows))
    text = written.getvalue()
    # Excel needs the mark to read UTF-8, and other programs trip over it.
    return encoded(text if text.isascii() else f"\ufeff{text}")


def _objects(header: Sequence[str], rows: Rows) -> bytes:
    if twice := next((name for name in header if header.count(name) > 1), None):
        raise PsosError(f'Two columns are called "{twice}", and JSON could keep only one of them.')
    if header.count("") > 1:
        raise PsosError("Two columns have no name, and JSON could keep only one of them.")
    lines = (
        ", ".join(f"{_json(name)}: {_json(cell)}" for name, cell in zip(header, row, strict=True))
        for row in rows
    )
    return encoded("[" + ",".join(f"\n  {{{line}}}" for line in lines) + "\n]\n")


def _json(cell: Cell) -> str:
    """The json module would round a decimal to a float."""
    if isinstance(cell, Decimal):
        return _text(cell)
    return json.dumps(None if cell is None else _text(cell), ensure_ascii=False)
