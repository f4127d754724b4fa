"""A page as a picture, with a quote highlighted. Like the readers, this runs in their process."""

import io
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import accumulate
from typing import Any

import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageOps
from rapidfuzz import fuzz

from psos.vault.library.readers import formats, kinds, picture
from psos.vault.library.readers.characters import letters
from psos.vault.library.readers.facsimile import Facsimile, Wanted
from psos.vault.library.readers.ocr import layout, scans
from psos.vault.library.readers.ocr.tesseract import Box
from psos.vault.library.readers.pdf import pages
from psos.vault.library.readers.pdf.columns import blocks_of
from psos.vault.library.readers.pdf.margins import Page
from psos.vault.library.readers.pdf.spans import Span, upright, words_of

_SIDE = 2000  # pixels across, which is sharp in half of a large screen at double scale
_MARKER = "#ffe066"
_LEAST_LIKENESS = 80
_LONGEST_INEXACT = 2000

_Words = dict[int, tuple[str, Box]]  # by their spans' `order`, with boxes as shares of the picture


def draw(wanted: Wanted, name: str, data: bytes) -> Facsimile:
    with formats.naming_faults():
        if not kinds.is_pdf(name, data):
            with picture.opened(data) as file:
                shown = picture.page_picture(file, wanted.page)
            return _scanned(wanted, shown, lambda: shown)
        with closing(pages.open_pdf(data)) as document, closing(pages.load(document, wanted.page)) as page:
            shown = pages.picture_of(page, _SIDE / page.get_width())
            text, is_picture = pages.text_of(page)
            boxes = _find(wanted, text, _typed_words(page))
            if is_picture and not boxes:
                return _scanned(wanted, shown, partial(pages.picture_of, page))
            return _marked(shown, boxes)


def _scanned(wanted: Wanted, shown: Image.Image, in_full: Callable[[], Image.Image]) -> Facsimile:
    if not (wanted.quote and wanted.with_ocr):
        return _marked(shown, []).but(needs_ocr=bool(wanted.quote))
    scan = scans.read_pages([wanted.page], lambda _: in_full()).get(wanted.page, scans.Scan())
    (width, height), words = scan.size, _Words()
    for line in scan.lines:
        for word in line.words:
            left, _, right, _ = word.box
            y = line.baseline + line.slope * ((left + right) / 2 - line.left)
            top, bottom = y - 0.9 * line.size, y + 0.3 * line.size
            words[len(words)] = word.text, (left / width, top / height, right / width, bottom / height)
    return _marked(shown.rotate(scan.turn, expand=True), _find(wanted, layout.page_of(scan), words))


def _typed_words(page: Any) -> _Words:
    fine = 100_000
    place = pypdfium2.PdfPosConv(page, (0, 0, fine, fine, 0))

    def box(word: Span) -> Box:
        # Turning a point upright a second time turns it back.
        corners = ((word.left, word.y - 0.9 * word.size), (word.right, word.y + 0.28 * word.size))
        across, down = zip(
            *(place.to_bitmap(*upright(*corner, word.turn)) for corner in corners), strict=True
        )
        return min(across) / fine, min(down) / fine, max(across) / fine, max(down) / fine

    with closing(page.get_textpage()) as text_page:
        return {word.order: (word.text, box(word)) for word in words_of(text_page)}


def _find(wanted: Wanted, page: Page, words: _Words) -> list[Box]:
    """The boxes of the quote's words."""
    rows = [*(row for block in blocks_of(page.rows) for row in block.rows), *page.turned]
    ranks = {span.order: rank for rank, span in enumerate(span for row in rows for span in row)}
    if not ranks or not (quote := letters(wanted.quote)):
        return []
    firsts = sorted(ranks)
    in_order = sorted(words, key=lambda order: ranks[firsts[max(bisect_right(firsts, order) - 1, 0)]])
    spelled = [letters(words[order][0]) for order in in_order]
    found, ends = _place(quote, "".join(spelled), letters(wanted.before)), list(accumulate(map(len, spelled)))
    if not found:
        return []
    first, last = (bisect_right(ends, at) for at in (found.start, found.stop - 1))
    return [words[order][1] for order in in_order[first : last + 1]]


def _place(quote: str, text: str, before: str) -> range:
    """Of several places, the one whose lead is most like the quote's own."""
    starts, at = [], -1
    while (at := text.find(quote, at + 1)) >= 0:
        starts.append(at)
    if starts:
        lead = before[-200:]
        start = max(
            starts,
            key=lambda at: (fuzz.ratio(text[max(at - len(lead), 0) : at], lead), -abs(at - len(before))),
        )
        return range(start, start + len(quote))
    # OCR may read a page otherwise than it did when the document was added.
    near = fuzz.partial_ratio_alignment(quote[:_LONGEST_INEXACT], text, score_cutoff=_LEAST_LIKENESS)
    return range(near.dest_start, near.dest_end) if near else range(0)


def _marked(shown: Image.Image, boxes: Sequence[Box]) -> Facsimile:
    if shown.width > _SIDE + 1:
        shown = ImageOps.contain(shown, (_SIDE, shown.height))
    marker = Image.new("RGB", shown.size, "white")
    pen, (width, height), last = ImageDraw.Draw(marker), shown.size, None
    for left, top, right, bottom in boxes:
        # The space between two words of a line is marked too.
        if last and last[1] < (top + bottom) / 2 < last[3] and 0 < left - last[2] < 2 * (bottom - top):
            left = last[2]
        pen.rectangle((left * width - 3, top * height, right * width + 3, bottom * height), _MARKER)
        last = left, top, right, bottom
    png = io.BytesIO()
    ImageChops.multiply(shown.convert("RGB"), marker).save(png, "PNG", compress_level=1)
    return Facsimile(png=png.getvalue(), marks=tuple(boxes))
