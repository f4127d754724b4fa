"""Sets recognised words out as a PDF page, so that columns, tables and prose are told apart alike."""

from dataclasses import replace
from itertools import groupby
from statistics import median

from psos.vault.library.readers.ocr.scans import Scan
from psos.vault.library.readers.pdf.margins import Page
from psos.vault.library.readers.pdf.spans import Span, joined, rows_of

BODY_SIZE = 10.0
_LETTERS_PER_SIZE = 0.92  # how much of a font's size its letters span
_WIDEST_SPACE = 1.5  # in font sizes: boxes hug the ink, and a typewriter's full stop has little


def page_of(scan: Scan, body_size: float = BODY_SIZE) -> Page:
    """Straightened, and scaled so that its usual text has this size. A span's `order` counts `scan.words`."""
    if not scan.lines:
        return Page([], 0, 0, 0, [])
    usual = median(line.size for line in scan.lines for _ in line.words)
    slope = median(line.slope for line in scan.lines for _ in line.words)
    scale = body_size * _LETTERS_PER_SIZE / usual
    spans: list[Span] = []
    order, margin = 0, float("-inf")
    for _, group in groupby(scan.lines, key=lambda line: line.paragraph):
        lines = list(group)
        for line in lines:
            # Measured sizes waver, and a small change of size would end a paragraph.
            ratio = median(each.size for each in lines if 0.75 < each.size / line.size < 1.33) / usual
            size = body_size * (1 if 0.7 < ratio < 1.25 else ratio)
            y, shift = (line.baseline - slope * line.left) * scale, slope * line.baseline
            words = [
                Span(
                    word.text,
                    (word.box[0] + shift) * scale,
                    (word.box[2] + shift) * scale,
                    y,
                    size,
                    False,
                    0,
                    at,
                )
                for at, word in enumerate(line.words, order)
            ]
            order += len(words)
            # So do margins, and columns are found by lines that start alike.
            if abs(words[0].left - margin) < 0.7 * size:
                words[0] = replace(words[0], left=margin)
            margin = words[0].left
            spans += joined(words, _WIDEST_SPACE)
    return Page(rows_of(spans), 0, scan.size[1] * scale, scan.size[0] * scale, [])


def says_more(recognised: Page, own: Page) -> bool:
    """If not, the page is typed text on a picture, as a slide is, and its own text is the exact one."""
    found, typed = (sum(len(span.text) for row in page.rows for span in row) for page in (recognised, own))
    return found > 1.2 * typed
