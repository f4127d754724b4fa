"""Reading order: columns of prose are read one after the other, but tables across."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from psos.vault.library.readers.pdf.spans import Row, rows_of
from psos.vault.library.readers.wrapping import is_unspaced

_MOST_GUTTERS_TRIED = 12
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
    sides = [left, right]
    wordy = all(fmean(map(_is_wordy, side)) >= 0.5 for side in sides)
    flowing = [len(side) > 2 and fmean(map(_runs_on, side[1:])) >= 0.3 for side in sides]
    # A table is drawn row by row. If the columns are too, only sentences that run on can tell them apart.
    spans = sorted((span for row in band for span in row), key=lambda span: span.order)
    if len(list(groupby(span.left >= gutter for span in spans))) > max(2, len(band) // 4):
        return sides if wordy and all(flowing) else []
    # Prose may face a listing, but figures belong to the line that they stand on.
    figures = any(fmean(map(_is_figure, side)) >= 0.5 for side in sides)
    return sides if wordy or (any(flowing) and min(map(len, sides)) > 5 and not figures) else []


def _is_figure(row: Row) -> bool:
    return sum(map(str.isalpha, row[0].text)) * 2 <= len(row[0].text)


def _is_wordy(row: Row) -> bool:
    text = " ".join(span.text for span in row).replace(" .", "")
    letters = sum(map(str.isalpha, text))
    long = text.count(" ") >= 2 or letters >= 20 or any(map(is_unspaced, text))
    return long and letters >= 10 and letters * 2 > len(text)


def _runs_on(row: Row) -> bool:
    return row[0].text[0].islower() and _is_wordy(row[:1])
