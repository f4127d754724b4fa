"""The results that chores ask for: strict about substance, lenient about form."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from psos.app.bench.chores.formats import decode, read_document, read_tables, write_document, write_table
from psos.app.bench.chores.job import Result

Cell = str | Decimal | date

# Not from `calendar`, whose names follow the locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
HALF_CENT = Decimal("0.005")
_GAP = "[ '\u00a0\u202f]"
_NUMBER = rf"(?:(?<!\w)-)?\d+(?:[.,]\d+|{_GAP}\d{{3}}(?!\d))*"


def numbers(text: str) -> set[Decimal]:
    """Every number that the text can be read to hold, as 1,234.5 or as 1.234,5."""
    found = set()
    for token in re.findall(_NUMBER, text):
        for spelling in {re.sub(_GAP, "", token), *re.split(_GAP, token)}:
            for reading in (spelling, spelling.translate(str.maketrans(".,", ",."))):
                if re.fullmatch(r"-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?", reading):
                    found.add(Decimal(reading.replace(",", "")))
    return found


def holds(text: str, value: Cell, tolerance: Decimal = HALF_CENT) -> bool:
    if isinstance(value, Decimal):
        return any(abs(number - value) <= tolerance for number in numbers(text))
    if isinstance(value, str):
        return " ".join(value.casefold().split()) in " ".join(text.casefold().split())
    months = {name[:3].lower(): str(number) for number, name in enumerate(MONTHS, 1)}
    parts = re.findall(rf"\d+|\b(?:{'|'.join(months)})", text.lower())
    said = f" {' '.join(months.get(part, part.lstrip('0')) for part in parts)} "
    year, month, day = value.year, value.month, value.day
    orders = (f" {year} {month} {day} ", f" {day} {month} {year} ", f" {month} {day} {year} ")
    return any(order in said for order in orders)


def stating(
    name: str, values: Sequence[Cell], rivals: Iterable[Cell] = (), tolerance: Decimal = HALF_CENT
) -> Result:
    """It holds the values and none of the rivals, so that listing every candidate does not pass."""
    wrong = set(rivals) - set(values)

    def check(content: bytes) -> bool:
        text = read_document(name, content)
        return all(holds(text, v, tolerance) for v in values) and not any(holds(text, v) for v in wrong)

    return Result(write_document(name, [str(value) for value in values]), check)


def lines_of(content: bytes) -> list[str]:
    return [line.rstrip() for line in decode(content).rstrip().splitlines()]


def edited(before: bytes, old: str, new: str) -> Result:
    example = decode(before).replace(old, new).encode()
    return Result(example, lambda content: lines_of(content) == lines_of(example))


def appended(before: bytes, line: str) -> Result:
    """A dictated line leaves its capitals, its bullet and its full stop open."""

    def check(content: bytes) -> bool:
        *kept, last = lines_of(content)
        same = last.strip(' -*."').casefold() == line.casefold()
        return same and lines_of("\n".join(kept).encode()) == lines_of(before)

    return Result("\n".join([*lines_of(before), line, ""]).encode(), check)


def tabulating(name: str, header: Sequence[str], rows: Sequence[Sequence[Cell]], headed: bool) -> Result:
    """These rows and no others, in any order. A title and a row for the total are matters of form."""

    def is_data(row: Sequence[str]) -> bool:
        has_figure = any(re.fullmatch(rf"\W*{_NUMBER}\W*", cell) for cell in row)
        return has_figure and not any(re.match(r"(?i)\s*((grand )?total|sum)\b", cell) for cell in row)

    def matches(row: Sequence[str], wanted: Sequence[Cell]) -> bool:
        filled = sum(bool(cell.strip()) for cell in row)
        return filled >= len(wanted) and all(any(holds(cell, value) for cell in row) for value in wanted)

    def fits(table: Sequence[Sequence[str]]) -> bool:
        data = list(filter(is_data, table))
        return (
            len(data) == len(rows)
            and all(any(matches(row, wanted) for row in data) for wanted in rows)
            and (not headed or any(matches(row, header) for row in table))
        )

    return Result(write_table(name, [header, *rows]), lambda made: any(map(fits, read_tables(name, made))))
