"""The cells and rows that a reader hands over."""

import re
from typing import Literal, NamedTuple

from psos.text.dates import parse_dated
from psos.text.numbers import Amount, parse_amount, spell

# One line of tidy text, or a number that the file stores as a number.
Cell = str | Amount
Kind = Literal["empty", "unknown", "text", "number", "date"]

NOT_CALCULATED = "(not calculated)"

_EMPTY = frozenset({"", "-", "--", "–", "—"})
_UNKNOWN = re.compile(
    rf"#[A-Z/0]+[!?]?|#+|n/?a|n\.a\.|nan|-?inf(?:inity)?|null|tb[cd]|\?+|{re.escape(NOT_CALCULATED)}", re.I
)


class Row(NamedTuple):
    number: int  # as the owner's spreadsheet counts, from 1
    cells: list[Cell]

    def cell(self, place: int) -> Cell:
        return self.cells[place] if place < len(self.cells) else ""

    def filled(self) -> dict[int, Cell]:
        return {place: cell for place, cell in enumerate(self.cells) if cell}

    def values(self) -> set[int]:
        """The places that hold a number or a date."""
        return {place for place, cell in enumerate(self.cells) if kind_of(cell) in ("number", "date")}


def text_of(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return "" if cell.value is None else spell(cell.value, cell.unit)


def amount_of(cell: Cell) -> Amount | None:
    return parse_amount(cell) if isinstance(cell, str) else cell


def kind_of(cell: Cell) -> Kind:
    if cell in _EMPTY:
        return "empty"
    if not isinstance(cell, str) or parse_amount(cell):
        return "number"
    if parse_dated(cell):
        return "date"
    return "unknown" if _UNKNOWN.fullmatch(cell) else "text"


def kind_of_column(cells: list[Cell]) -> Kind:
    """What at least half of the cells that say anything are, judged by a sample of long columns."""
    filled = [cell for cell in cells if cell]
    kinds = [kind_of(cell) for cell in filled[:: len(filled) // 500 + 1]]
    numbers, dates, texts = kinds.count("number"), kinds.count("date"), kinds.count("text")
    if dates and dates >= numbers + texts:
        return "date"
    return "number" if numbers and numbers >= dates + texts else "text"


def repeated(text: str) -> str:
    """What the further rows of a merged cell hold: a label applies to each, but an amount counts once."""
    return "" if kind_of(text) == "number" else text
