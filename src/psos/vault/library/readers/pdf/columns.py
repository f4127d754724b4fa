"""Reading order: columns of prose are read one after the other, but tables across."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from psos.vault.library.readers.pdf.spans import Row, Span, rows_of
from psos.vault.library.readers.wrapping import is_unspaced

_MOST_GUTTERS_TRIED = 8
_MOST_COLUMNS = 8


@dataclass(frozen=True)
class Block:
    rows: list[Row]
    depth: int  # 0 for text that has the width of the page to itself


def blocks_of(rows: list[Row], depth: int = 0) -> Iterator[Block]:
    starts = Counter(round(span.left) for row in rows for span in row)
    gutters = sorted(left - 2 for left, count in starts.most_common(_MOST_GUTTERS_TRIED) if count > 1)
    for gutter in gutters if depth < _MOST_COLUMNS else ():
        bands = [list(band) for _, band in groupby(rows, key=lambda row: _crosses(row, gutter))]
        sides = [_columns(band, gutter) for band in bands]
        if not any(sides):
            continue
        for has_columns, group in groupby(zip(bands, sides, strict=True), key=lambda pair: bool(pair[1])):
            pairs = list(group)
            if has_columns:
                for column in (column for _, columns in pairs for column in columns):
                    yield from blocks_of(column, depth + 1)
            else:
                yield from blocks_of([row for band, _ in pairs for row in band], depth)
        return
    if rows:
        yield Block(rows, depth)


def _crosses(row: Row, gutter: float) -> bool:
    return any(span.left < gutter < span.right for span in row)


def _columns(band: list[Row], gutter: float) -> list[list[Row]]:
    """The two columns that the band has at this gutter, or none."""
    left = rows_of(span for row in band for span in row if span.right <= gutter)
    right = rows_of(span for row in band for span in row if span.left >= gutter)
    if len(left) < 2 or len(right) < 2 or _crosses(band[0], gutter):
        return []
    if right[0][0].y > left[-1][0].y or left[0][0].y > right[-1][0].y:
        return []
    facing = [row[-1] for row in left], [row[0] for row in right]
    if not all(fmean(map(_is_wordy, side)) >= 0.5 for side in facing):
        return []
    # A table is drawn row by row. If the columns are too, only sentences that run on can tell them apart.
    drawn = [span.left >= gutter for span in sorted(facing[0] + facing[1], key=lambda span: span.order)]
    drawn_apart = len(list(groupby(drawn))) <= max(2, len(drawn) // 6)
    flowing = all(fmean(span.text[0].islower() for span in side[1:]) >= 0.3 for side in facing)
    return [left, right] if drawn_apart or (flowing and min(len(left), len(right)) > 2) else []


def _is_wordy(span: Span) -> bool:
    letters = sum(map(str.isalpha, span.text))
    long = span.text.count(" ") >= 2 or letters >= 20 or is_unspaced(span.text[0])
    return long and letters >= 10 and letters * 2 > len(span.text)
