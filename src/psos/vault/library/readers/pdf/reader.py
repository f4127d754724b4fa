"""Reads a PDF file with PDFium."""

import re
from contextlib import closing
from functools import partial
from statistics import median
from typing import Any

import pypdfium2
from PIL import Image

from psos.text.dates import parse_date
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.ocr import layout, scans, tesseract, verdicts
from psos.vault.library.readers.pdf import front, prose
from psos.vault.library.readers.pdf.margins import Page
from psos.vault.library.readers.pdf.pages import BLANK, load, open_pdf, picture_of, text_of

_CREATED = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_PROPERTIES = ("Title", "Author", "Subject", "CreationDate")


def read(name: str, data: bytes) -> Content:
    with closing(open_pdf(data)) as document:
        pages, pictures, damaged = _texts(document)
        found = scans.read_pages(pictures, partial(_picture, document))
        title, author, subject, created = (_property(document, key) for key in _PROPERTIES)
    warnings = [verdicts.about_pages(damaged, "damaged and was not read", "damaged and were not read")]
    if pictures and not found:
        if all(number in pictures or not page.rows for number, page in enumerate(pages, 1)):
            raise Unreadable(f"The PDF is a scan. {tesseract.MISSING}")
        unread = verdicts.about_pages(pictures, "a scan, which was not read", "scans, which were not read")
        warnings += (unread, tesseract.MISSING)
    warnings.append(verdicts.about_scans(_fill_in(pages, found)))
    text, starts = prose.write(prose.lines_in(pages), len(pages))
    day = _CREATED.match(created)
    content = Content(
        text=text,
        written=parse_date("-".join(day.groups())) if day else None,
        pages=starts,
        warning=" ".join(filter(None, warnings)),
    )
    return front.credited(content, pages[0] if pages else BLANK, title, author, subject)


def _texts(document: Any) -> tuple[list[Page], list[int], list[int]]:
    """The pages, and the numbers of those that are pictures and of those that are damaged."""
    if len(document) > limits.MAX_PAGES:
        raise Unreadable(f"The PDF has more than the limit of {limits.MAX_PAGES:,} pages. Split it up.")
    pages, pictures, damaged = [], [], []
    for number in range(1, len(document) + 1):
        try:
            with closing(load(document, number)) as loaded:
                page, is_picture = text_of(loaded)
        except pypdfium2.PdfiumError:
            page, is_picture = BLANK, False
            damaged.append(number)
        pages.append(page)
        if is_picture:
            pictures.append(number)
    return pages, pictures, damaged


def _picture(document: Any, number: int) -> Image.Image:
    with closing(load(document, number)) as page:
        return picture_of(page)


def _fill_in(pages: list[Page], found: dict[int, scans.Scan]) -> dict[int, scans.Scan]:
    """Puts the scans in their pages' places, and returns those that stand for their page."""
    typed = (page for number, page in enumerate(pages, 1) if number not in found)
    size = median([row[0].size for page in typed for row in page.rows] or [layout.BODY_SIZE])
    used = {}
    for number, scan in found.items():
        own, recognised = pages[number - 1], layout.page_of(scan, size)
        if layout.says_more(recognised, own):
            pages[number - 1] = recognised
        elif own.rows and scan.is_clear:
            continue
        used[number] = scan
    return used


def _property(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""
