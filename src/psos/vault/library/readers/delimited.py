"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from psos.text.numbers import parse_amount
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.characters import decode, one_line
from psos.vault.library.readers.draft import Draft
from psos.vault.library.readers.tables.cells import Cell

_SEPARATORS = "\t;|,"  # on a tie the earlier wins, since commas also turn up inside cells
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_FENCE = re.compile(r"\A```\w*\n|\n```\s*\Z")
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 100


def read(name: str, data: bytes) -> Content:
    text = decode(data)
    if text.startswith("```"):
        text = _FENCE.sub("\n", text)
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = _separator(text[:_SAMPLE_CHARACTERS])
    draft = Draft()
    draft.table(_cells(text, separator), one_line(PurePath(name).stem), spreadsheet=True)
    return draft.content()


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _cells(text: str, separator: str) -> Iterator[list[Cell]]:
    # Left open, a quote swallows every row below it, and so this last one too.
    end = "\0"
    for number, row in enumerate(_rows(f"{text}\n{end}", separator), 1):
        if row == [end]:
            return
        if row and row[-1].endswith(end):
            raise Unreadable(f'Row {number} opens a quote (") that is never closed. Close it, or remove it.')
        yield [" ".join(cell.split()) for cell in row]


def _separator(sample: str) -> str:
    """The one that cuts most rows evenly. `csv.Sniffer` is misled by titles and by decimal commas."""
    lines = [line for line in sample.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS] if line.strip()]
    if len(lines) > 1 and "," not in lines[0] and all(map(parse_amount, lines[1:])):
        return ";"  # a single column, whose commas are decimal

    def evenness(separator: str) -> float:
        widths = Counter(len(row) for row in islice(_rows(sample, separator), _SAMPLE_ROWS) if len(row) > 1)
        return (max(widths.values(), default=0) + widths.total()) / 2

    return max(_SEPARATORS, key=evenness)
