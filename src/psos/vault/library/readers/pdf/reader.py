"""Reads a PDF file with PDFium."""

import re
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from psos.text.dates import parse_date
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import kinds, limits
from psos.vault.library.readers.draft import meaningful_title
from psos.vault.library.readers.pdf import prose
from psos.vault.library.readers.pdf.columns import Block, blocks_of
from psos.vault.library.readers.pdf.margins import Page, running_spans
from psos.vault.library.readers.pdf.spans import Span, rows_of, spans_of, upright

_CREATED = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_NO_LETTER = re.compile(r"[\ufffd\ue000-\uf8ff]")
_STAMP = 100  # characters that a scanner may print on a page
_OUTLINES = 100  # shapes, from which a page without text may be text drawn as curves
_BLANK = Page([], 0, 0, 0, [])


def read(name: str, data: bytes) -> Content:
    pages, scans, damaged = [], [], []
    with closing(_open(data)) as document:
        if len(document) > limits.MAX_PAGES:
            raise Unreadable(f"The PDF has more than the limit of {limits.MAX_PAGES:,} pages. Split it up.")
        for number in range(1, len(document) + 1):
            try:
                page, is_scan = _read_page(document, number - 1)
            except pypdfium2.PdfiumError:
                page, is_scan = _BLANK, False
                damaged.append(number)
            pages.append(page)
            if is_scan:
                scans.append(number)
        title, created = (_metadata(document, key) for key in ("Title", "CreationDate"))

    if scans and all(number in scans or not page.rows for number, page in enumerate(pages, 1)):
        raise Unreadable(f"The PDF is a scan: its pages are pictures, not text. {kinds.NO_OCR}")
    text, starts = prose.write(_lines(pages), len(pages))
    day = _CREATED.match(created)
    warnings = (
        _warning(scans, "is a scan, which was not read", "are scans, which were not read"),
        _warning(damaged, "is damaged and was not read", "are damaged and were not read"),
    )
    return Content(
        text=text,
        title=meaningful_title(title),
        written=parse_date("-".join(day.groups())) if day else None,
        pages=starts,
        warning=" ".join(filter(None, warnings)),
    )


def _open(data: bytes) -> Any:
    # PDFium would make what it can of half a file, and say nothing of the rest.
    if data.rfind(b"%%EOF") <= data.rfind(b"endobj"):
        raise Unreadable("The PDF is cut short (truncated). Download or save it again.")
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("The PDF has a password. Save a copy without one and add that.") from None
        raise Unreadable("The PDF is damaged. Download or save it again.") from None
    if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
        document.init_forms()
    return document


def _metadata(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _read_page(document: Any, index: int) -> tuple[Page, bool]:
    """The page's text, and whether it needs OCR."""
    if document.get_formtype() != pdfium.FORMTYPE_NONE:
        # What was typed into a form becomes part of the page's text once it is flattened and loaded again.
        with closing(document[index]) as page:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        spans = spans_of(text_page)
        text = "".join(span.text for span in spans)
        if len(_NO_LETTER.findall(text)) * 2 > len(text):  # a font that does not say which letters it draws
            return _BLANK, True
        spans = [span for span in spans if span.text.strip("\ufffd ")]  # the large brackets of formulas
        return _arrange(spans, page.get_bbox()), len(text) < _STAMP and _is_picture(page, bool(text))


def _is_picture(page: Any, has_text: bool) -> bool:
    objects = list(page.get_objects())
    images = [each for each in objects if each.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    if not has_text:
        return bool(images) or len(objects) > _OUTLINES
    # Invisible text on a picture is what OCR has already read from it.
    texts = (each for each in objects if each.type == pdfium.FPDF_PAGEOBJ_TEXT)
    if any(
        pdfium.FPDFTextObj_GetTextRenderMode(each) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE for each in texts
    ):
        return False
    return sum(_area(*image.get_bounds()) for image in images) > 0.6 * _area(*page.get_bbox())


def _area(left: float, bottom: float, right: float, top: float) -> float:
    return abs((right - left) * (top - bottom))


def _arrange(spans: list[Span], box: tuple[float, float, float, float]) -> Page:
    turns = Counter[int]()
    for span in spans:
        turns[span.turn] += len(span.text)
    main, *others = [turn for turn, _ in turns.most_common()] or [0]
    (left, one_edge), (right, other_edge) = upright(*box[:2], main), upright(*box[2:], main)
    return Page(
        rows=rows_of(span for span in spans if span.turn == main),
        top=min(one_edge, other_edge),
        bottom=max(one_edge, other_edge),
        width=abs(right - left),
        turned=[row for turn in others for row in rows_of(span for span in spans if span.turn == turn)],
    )


def _lines(pages: list[Page]) -> list[prose.Line]:
    running = running_spans(pages)
    lines: list[prose.Line] = []
    for index, page in enumerate(pages):
        rows = [kept for row in page.rows if (kept := [span for span in row if id(span) not in running])]
        blocks = [*blocks_of(rows), *(Block([row], 0) for row in page.turned)]
        lines += prose.lines_of(blocks, index, page.width)
    return lines


def _warning(pages: list[int], one: str, many: str) -> str:
    if len(pages) < 2:
        return f"Page {pages[0]} {one}." if pages else ""
    names = [*map(str, pages[:10]), *([f"{len(pages) - 10} more"] if len(pages) > 10 else [])]
    return f"Pages {', '.join(names[:-1])} and {names[-1]} {many}."
