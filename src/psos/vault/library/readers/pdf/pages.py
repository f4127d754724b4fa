"""One page of a PDF file: its text, or the picture that stands in for it."""

import math
import re
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from psos.vault.library.content import Unreadable
from psos.vault.library.readers.ocr.scans import MOST_PIXELS
from psos.vault.library.readers.pdf.margins import Page
from psos.vault.library.readers.pdf.spans import Span, joined, rows_of, upright, words_of

BLANK = Page([], 0, 0, 0, [])
_NO_LETTER = re.compile(r"[\ufffd\ue000-\uf8ff]")
_STAMP = 300  # characters that a scanner, a fax or an archive may print on a page
_OUTLINES = 100  # shapes, from which a page without text may be text drawn as curves
_SCAN_SCALE = 300 / 72


def open_pdf(data: bytes) -> Any:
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


def load(document: Any, number: int) -> Any:
    if document.get_formtype() != pdfium.FORMTYPE_NONE:
        # What was typed into a form becomes part of the page's text once it is flattened and loaded again.
        with closing(document[number - 1]) as page:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    return document[number - 1]


def text_of(page: Any) -> tuple[Page, bool]:
    """The page's text, and whether it needs OCR."""
    with closing(page.get_textpage()) as text_page:
        spans = joined(words_of(text_page))
    text = "".join(span.text for span in spans)
    if len(_NO_LETTER.findall(text)) * 2 > len(text):  # a font that does not say which letters it draws
        return BLANK, True
    spans = [span for span in spans if span.text.strip("\ufffd ")]  # the large brackets of formulas
    return _arrange(spans, page.get_bbox()), len(text) < _STAMP and _is_picture(page, bool(text))


def picture_of(page: Any, scale: float = _SCAN_SCALE) -> Image.Image:
    """`scale` is in pixels to the point, unless that would make too many."""
    scale = min(scale, math.sqrt(MOST_PIXELS / math.prod(page.get_size())))
    with closing(page.render(scale)) as bitmap:
        picture: Image.Image = bitmap.to_pil().convert("RGB")
    return picture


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
