"""The runs of text on a page, and where they stand."""

import ctypes
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

from psos.vault.library.readers.characters import one_line

# PDFium puts one of these two marks in place of a hyphen that ends a line.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_HYPHENS = str.maketrans("\x02\ufffe\xad\u2010\u2011", "-----")
_BOLD = re.compile(rb"bold|black|demi|-medi|cmbx|sfbx", re.IGNORECASE)
# TeX draws an accent and its letter as two glyphs.
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜ˇ])([aeiouynczrAEIOUN])")
_WIDEST_SPACE = 0.9  # in font sizes; the narrowest gutters between columns are about 1


@dataclass(slots=True)
class Span:
    """Words that follow each other on one line. Coordinates turn with the text, and `y` grows downwards."""

    text: str
    left: float
    right: float
    y: float  # of the baseline
    size: float
    bold: bool
    turn: int  # in quarter turns
    order: int  # in which the page draws it


Row = list[Span]


def joined(words: Iterable[Span], widest_space: float = _WIDEST_SPACE) -> list[Span]:
    """The first word of each span grows into it."""
    spans: list[Span] = []
    for word in words:
        last = spans[-1] if spans else None
        if last and _adjoins(last, word, widest_space):
            if len(word.text) > len(last.text):  # so that a bullet or a raised mark does not set the size
                last.y, last.size = word.y, word.size
            last.text += f" {word.text}"
            last.left, last.right = min(last.left, word.left), max(last.right, word.right)
            last.bold = last.bold and word.bold
        else:
            spans.append(word)
    for span in spans:
        span.text = one_line(_LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], span.text))
    return [span for span in spans if span.text]


def rows_of(spans: Iterable[Span]) -> list[Row]:
    """Spans that share a baseline, from top to bottom and from left to right."""
    rows: list[Row] = []
    for span in sorted(spans, key=lambda span: span.y):
        if rows and span.y - rows[-1][0].y < 0.5 * min(span.size, rows[-1][0].size) + 1:
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda span: span.left) for row in rows]


def _adjoins(span: Span, word: Span, widest_space: float) -> bool:
    size = max(span.size, word.size)
    gap = max(word.left - span.right, span.left - word.right)
    return span.turn == word.turn and abs(span.y - word.y) < 0.5 * size and -size < gap < widest_space * size


def words_of(text_page: Any) -> Iterator[Span]:
    handle = text_page.raw
    # Asked one by one, because positions in the page's whole text drift from the indices of its characters.
    codes = (pdfium.FPDFText_GetUnicode(handle, at) for at in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    matrix, box, font = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    for found in _WORD.finditer(text):
        first = found.start()
        pdfium.FPDFText_GetMatrix(handle, first, matrix)
        pdfium.FPDFText_GetCharOrigin(handle, first, x, y)
        pdfium.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        edges: list[float] = []
        for at in (first, found.end() - 1):
            pdfium.FPDFText_GetLooseCharBox(handle, at, box)
            edges += (upright(box.left, box.top, turn)[0], upright(box.right, box.bottom, turn)[0])
        yield Span(
            text=found[0][:-1].replace("\xad", "") + found[0][-1].translate(_HYPHENS),
            left=min(edges),
            right=max(edges),
            y=upright(x.value, y.value, turn)[1],
            size=abs(pdfium.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d) or 1,
            bold=bool(_BOLD.search(font.value)),
            turn=turn,
            order=first,
        )


def upright(x: float, y: float, turn: int) -> tuple[float, float]:
    """A point of the page, for a reader who has turned it to read."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]
