"""Pages of PDF files and photos as pictures, with a quote highlighted."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from psos.core.governance.audit import OWNER, Audit
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault.library.documents import Document
from psos.vault.library.library import Library
from psos.vault.library.readers import kinds
from psos.vault.library.readers.facsimile import Facsimile, Wanted
from psos.vault.library.readers.process import ReaderProcess


@dataclass(frozen=True)
class Quoted:
    """A document, opened at a quote."""

    document: Document
    text: str
    marked: range  # empty without a quote, or if the document does not hold it
    has_pictures: bool

    @property
    def page(self) -> int:
        return max(1, bisect_right(self.document.pages, self.marked.start)) if self.marked else 1


class Facsimiles:
    """Has a reader of its own, so that a page never waits for a long scan to be added."""

    def __init__(self, library: Library, reader: ReaderProcess, audit: Audit) -> None:
        self._library, self._reader, self._audit = library, reader, audit

    def open(self, document: Document, quote: str, start: int = 0) -> Quoted:
        home = self._library.opened(document)
        text = home.text(document.id)
        # The file may have been edited since, and a typed quote has spaces where the text has breaks.
        words = re.compile(r"\s+".join(map(re.escape, quote.split())))
        found = words.search(text, start) or words.search(text)
        original = home.original(document.id) if document.pages else b""
        has_pictures = kinds.is_pdf(document.name, original) or kinds.is_picture(original)
        return Quoted(document, text, range(*found.span()) if found else range(0), has_pictures)

    def draw(self, quoted: Quoted, page: int, watch: Watch, with_ocr: bool = True) -> Facsimile:
        """On a scan, finding the quote takes a few seconds of OCR."""
        document, text, marked = quoted.document, quoted.text, quoted.marked
        if not quoted.has_pictures:
            raise PsosError("Only the pages of PDF files and photos can be shown as pictures.")
        if not 0 < page <= len(document.pages):
            raise PsosError(
                f"There is no page {page}: the document has {counted(len(document.pages), 'page')}."
            )
        start, end = (*document.pages, len(text))[page - 1 : page + 1]
        first, last = (min(max(at, start), end) for at in (marked.start, marked.stop))
        wanted = Wanted(page=page, quote=text[first:last], before=text[start:first], with_ocr=with_ocr)
        original = self._library.opened(document).original(document.id)
        return self._reader.run(wanted.draw, document.name, original, watch)

    def export(self, document: Document, quote: str, page: int | None, watch: Watch) -> tuple[int, Facsimile]:
        """For writing outside the vault. Without a page, it is the quote's, or else the first."""
        start = document.pages[page - 1] if page and 0 < page <= len(document.pages) else 0
        quoted = self.open(document, quote, start)
        if quote and not quoted.marked:
            raise PsosError("The document does not hold that quote. `psos library show` prints its text.")
        page = quoted.page if page is None else page
        facsimile = self.draw(quoted, page, watch)
        self._audit.record(OWNER, "export", documents=document.id)
        return page, facsimile
