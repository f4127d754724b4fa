"""Where each table of a grid starts, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from psos.text.numbers import UNIT
from psos.vault.library.readers.tables.cells import Row, kind_of, text_of
from psos.vault.library.readers.tables.totals import is_labelled_total

YEAR = re.compile(r"(?:19|20)\d\d")

_SAMPLE = 60
_BRACKETED = re.compile(r"[(\[].*[)\]]")


@dataclass(frozen=True)
class Section:
    above: list[Row]  # titles and export details
    names: list[str]  # empty if there is no header
    body: list[Row]


def sections(rows: list[Row], headed: bool) -> Iterator[Section]:
    """Tables that stand one below another. `headed` says that the file marks its first row as the header."""
    if headed:
        yield _section(rows, 0)
        return
    for part in _stacked(rows):
        yield _section(part, _find_header(part))


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    start = 0
    for at in range(1, len(rows) - 1):
        set_apart = _follows_gap(rows, at) or (_follows_gap(rows, at - 1) and _is_title(rows[at - 1]))
        if not (set_apart and _heads(rows[at], rows[at + 1])):
            continue
        titles = at
        while titles > start and _is_title(rows[titles - 1]):
            titles -= 1
        if titles > start and _starts_another(rows[start : min(titles, start + _SAMPLE)], *rows[at : at + 2]):
            yield rows[start:titles]
            start = titles
    yield rows[start:]


def _follows_gap(rows: list[Row], at: int) -> bool:
    return at > 0 and rows[at].number > rows[at - 1].number + 1


def _is_title(row: Row) -> bool:
    return len(row.filled()) == 1 and not row.values()


def _starts_another(earlier: list[Row], header: Row, first: Row) -> bool:
    """A header that is merely repeated, or a row with words in place of its numbers, starts nothing."""
    at = _find_header(earlier)
    if at is None:
        return all(row.values() != first.values() for row in earlier)
    if earlier[at].filled() == header.filled():
        return False
    shares_a_name = bool(earlier[at].filled().items() & header.filled().items())
    return shares_a_name or all(row.values() != first.values() for row in earlier[at + 1 :])


def _heads(row: Row, below: Row) -> bool:
    """Whether the row has a name above each number and date of the next."""
    if len(row.filled()) < 2 or not _is_labels(row, below) or is_labelled_total(row):
        return False
    return bool(below.values()) and below.values() <= row.filled().keys()


def _is_labels(row: Row, below: Row | None) -> bool:
    kinds = {place: kind_of(cell) for place, cell in row.filled().items()}
    values = [place for place, kind in kinds.items() if kind in ("number", "date")]
    if not values:
        return "unknown" not in kinds.values()
    if below is None:
        return False
    # Columns are also named by years or by dates: "Item, 2023, 2024".
    texts = [text_of(row.cells[place]) for place in values]
    if all(YEAR.fullmatch(text) for text in texts):
        steps = {int(later) - int(earlier) for earlier, later in pairwise(texts)}
        return steps in ({1}, {-1}) or any(kinds.get(place) == "text" for place in below.values())
    return all(kinds[place] == "date" and kind_of(below.cell(place)) == "number" for place in values)


def _find_header(rows: list[Row]) -> int | None:
    """The row of labels with the most names, above the first row of data."""
    sample = rows[:_SAMPLE]
    widths = [len(row.filled()) for row in sample]
    usual = Counter(reversed(widths)).most_common(1)[0][0]
    best, most_names, widest_other = None, 0, 0
    for at, (row, below) in enumerate(zip(sample, [*sample[1:], None], strict=True)):
        if not _is_labels(row, below):
            if best is not None and widths[best] >= usual and widths[at] > 2:
                break
            widest_other = max(widest_other, widths[at])
            continue
        # Among words alone, a fuller row further down is only a fuller row.
        settled = best is not None and widths[best] >= usual > 1 and not (below and _heads(row, below))
        spans_table = widths[at] * 2 > usual or (widths[at] == 1 == usual - 1 and not row.cells[0])
        names = len(set(row.filled().values()))
        if spans_table and widths[at] > widest_other and names > most_names and not settled:
            best, most_names = at, names
    return best


def _section(rows: list[Row], at: int | None) -> Section:
    if at is None:
        wide = next((at for at, row in enumerate(rows[:_SAMPLE]) if not _is_title(row)), 0)
        return Section(rows[:wide], [], rows[wide:])
    above, header, body = rows[:at], rows[at], rows[at + 1 :]
    names = [text_of(cell) for cell in header.cells]
    if len(body) > 1 and _is_units(body[0], body[1]):
        units = (text_of(body[0].cell(place)).strip("()[]") for place in range(len(names)))
        names = [
            f"{name} ({unit})" if unit.strip("-") else name for name, unit in zip(names, units, strict=True)
        ]
        body = body[1:]
    elif len(body) > 1 and _is_groups(header, body[0]) and _is_labels(body[0], None) and body[1].values():
        names, body = _grouped(header, body[0]), body[1:]
    elif above and above[-1].number == header.number - 1 and _is_groups(above[-1], header):
        names, above = _grouped(above[-1], header), above[:-1]
    return Section(above, names, [row for row in body if row.cells != header.cells])


def _is_units(row: Row, below: Row) -> bool:
    units = {
        place
        for place, cell in row.filled().items()
        if UNIT.fullmatch(text_of(cell)) or _BRACKETED.fullmatch(text_of(cell))
    }
    return not row.values() and bool(units & below.values()) and _is_labels(row, None)


def _is_groups(upper: Row, lower: Row) -> bool:
    """Whether the upper row spans groups of columns that the lower row alone does not name in full."""
    groups, names = upper.filled(), lower.filled()
    if len(groups) < 2 or len(names) < 2 or not _is_labels(upper, lower):
        return False
    spans = any(upper.cell(place) in ("", upper.cell(place - 1)) for place in names if place > min(groups))
    return spans and (len(set(names.values())) < len(names) or not groups.keys() <= names.keys())


def _grouped(upper: Row, lower: Row) -> list[str]:
    names, group = [], ""
    for place in range(max(len(upper.cells), len(lower.cells))):
        group, name = text_of(upper.cell(place)) or group, text_of(lower.cell(place))
        names.append(name if name == group else f"{group} {name}".strip())
    return names
