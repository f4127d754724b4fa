"""The lines of text, and the tables, that a grid of cells stands for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from psos.vault.library.content import Column
from psos.vault.library.readers.tables.cells import Kind, Row, kind_of, kind_of_column, text_of
from psos.vault.library.readers.tables.columns import make_column
from psos.vault.library.readers.tables.headers import YEAR, Section, sections
from psos.vault.library.readers.tables.totals import find_totals

_MOST_FIELDS = 60


@dataclass(frozen=True)
class Written:
    """One table, before it has a place in a document."""

    above: list[str]
    lines: list[str]
    data: list[int]  # which of the lines are rows of `columns`
    columns: list[Column]


def write_tables(rows: list[Row], *, headed: bool, spreadsheet: bool) -> Iterator[Written]:
    """`rows` holds no empty row: a gap in their numbers stands for those."""
    for section in sections(rows, headed):
        if not headed and _are_fields(section, spreadsheet):
            yield Written([*map(_plain, section.above), *map(_field, _with_header(section))], [], [], [])
        else:
            yield _write(section, respell=spreadsheet)


def _with_header(section: Section) -> list[Row]:
    return [Row(0, list(section.names)), *section.body] if section.names else section.body


def _are_fields(section: Section, spreadsheet: bool) -> bool:
    """Whether all rows, the first included, are the names and values of a form: "Tenant, Ben"."""
    rows = [list(row.filled().values()) for row in _with_header(section)[: _MOST_FIELDS + 1]]
    if not section.body or len(rows) > _MOST_FIELDS or max(map(len, rows)) != 2 or len(_names(section)) != 2:
        return False
    if any(kind_of(row[0]) != "text" for row in rows):
        return False
    values = [row[1] for row in rows[bool(section.names) :] if len(row) == 2]
    kinds, usual = {kind_of(value) for value in values}, kind_of_column(values)
    if usual == "number" and "date" not in kinds:
        return False
    colons = all(text_of(row[0]).endswith(":") for row in rows)
    return colons or kinds >= {"number", "date"} or (usual == "text" and not spreadsheet)


def _field(row: Row) -> str:
    name, *value = map(text_of, row.filled().values())
    return f"{name.removesuffix(':')}: {value[0]}" if value else name


def _write(section: Section, respell: bool) -> Written:
    above = [_plain(row) for row in section.above]
    if not section.body:
        return Written(above, ["; ".join(filter(None, section.names))], [], [])
    names = _names(section)
    kinds = {place: kind_of_column([row.cell(place) for row in section.body]) for place in names}
    if list(kinds.values()) == ["text"]:  # a sheet of remarks
        return Written([*above, *filter(None, section.names), *map(_plain, section.body)], [], [], [])
    notes = _notes(section.body, kinds)
    totals = find_totals([row for row in section.body if row.number not in notes], kinds)
    data = [row for row in section.body if row.number not in notes and row.number not in totals.rows]
    numbers = [row.number for row in data]
    doubt = _overflow(section, data) or totals.doubt

    columns = []
    for place, name in names.items():
        cells = [row.cell(place) for row in data]
        column = make_column(name, kind_of_column(cells), cells, numbers, respell)
        if column.kind == "number" and not column.doubt:
            column = column.model_copy(update={"doubt": doubt or _year_on_top(section, column)})
        columns.append(column)

    # An invented name would only be noise in a quote.
    labels = [f"{name}: " if any(section.names[place : place + 1]) else "" for place, name in names.items()]
    written = dict(zip(numbers, zip(*(column.texts for column in columns), strict=True), strict=True))
    lines = []
    for row in section.body:
        if row.number in written:
            lines.append(_line(labels, written[row.number]))
        elif row.number in notes:
            lines.append(_plain(row))
        else:
            lines.append(_total_line(row, labels, kinds))
    return Written(
        above, lines, [at for at, row in enumerate(section.body) if row.number in written], columns
    )


def _names(section: Section) -> dict[int, str]:
    """A name of its own for each place that has a name or a value."""
    named = {place: name for place, name in enumerate(section.names) if name}
    used = {place for row in section.body for place, cell in enumerate(row.cells) if cell}
    names, seen = {}, Counter[str]()
    for position, place in enumerate(sorted(used | named.keys()), 1):
        name = named.get(place, f"Column {position}").removesuffix(":")
        seen[name] += 1
        names[place] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names


def _notes(body: Sequence[Row], kinds: Mapping[int, Kind]) -> set[int]:
    """Rows that are a lone remark or subheading: set apart, or standing where a date or a number would."""
    if len(kinds) < 2:
        return set()
    notes, previous = set(), body[0].number
    for row in body:
        if len(row.cells) - row.cells.count("") == 1:
            [(place, cell)] = row.filled().items()
            if kind_of(cell) == "text" and (kinds[place] != "text" or row.number > previous + 1):
                notes.add(row.number)
        previous = row.number
    return notes


def _overflow(section: Section, data: Sequence[Row]) -> str:
    """In a CSV file, an unquoted "12,50" shifts the rest of its row."""
    width = len(section.names)
    row = next((row for row in data if any(row.cells[width:])), None) if width else None
    if row is None:
        return ""
    return (
        f'Row {row.number} has more cells than the header, ending in "{text_of(row.cells[-1])[:60]}". '
        "Put quotes around values that hold the separator, or name every column."
    )


def _year_on_top(section: Section, column: Column) -> str:
    first, *rest = column.texts
    year = first.removesuffix(".00")
    if section.names or not YEAR.fullmatch(year) or not rest or any(map(YEAR.match, rest)):
        return ""
    return (
        f'Row {section.body[0].number} has "{year}", which may be an amount or the name of its column. '
        "Add a header row in words."
    )


def _line(labels: Sequence[str], texts: Sequence[str]) -> str:
    return "; ".join([label + text for label, text in zip(labels, texts, strict=True) if text])


def _total_line(row: Row, labels: Sequence[str], kinds: Mapping[int, Kind]) -> str:
    cells = [row.cell(place) for place in kinds]
    own = ["" if kind_of(cell) == "text" else label for label, cell in zip(labels, cells, strict=True)]
    return _line(own, [text_of(cell) for cell in cells])


def _plain(row: Row) -> str:
    return "; ".join(map(text_of, row.filled().values()))
