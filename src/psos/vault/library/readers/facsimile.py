"""Asking the readers' process for a picture of a page."""

from psos.records import Record


class Facsimile(Record):
    png: bytes
    # Each word's left, top, right and bottom, from 0 to 1.
    marks: tuple[tuple[float, float, float, float], ...]
    needs_ocr: bool = False  # to find the quote


class Wanted(Record):
    page: int  # from 1
    quote: str = ""  # the part of it that is on this page
    before: str = ""  # the page's text up to there
    with_ocr: bool = True

    def draw(self, name: str, data: bytes) -> Facsimile:
        from psos.vault.library.readers import drawing  # the process that asks loads no parser

        return drawing.draw(self, name, data)
