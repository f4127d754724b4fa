"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from psos.text.numbers import CURRENCY
from psos.vault.library.readers.pdf.spans import Row, Span

_OF = r"(?: ?(?:of|von|de|sur|/) ?\d{1,5})"
_PAGE_LABEL = re.compile(rf"\b(?:page|seite|página|pág\.) \d{{1,5}}{_OF}?", re.IGNORECASE)
_LONE_NUMBER = re.compile(rf"[-–—\[( ]*(\d{{1,5}}){_OF}?[-–—\]) ]*")
_NUMBER_AT_EDGE = re.compile(r"^(\d{1,5}) [-–—|·•] | [-–—|·•] (\d{1,5})$")
_ROMAN = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")
_AMOUNT = re.compile(rf"(?<![\d.])\d+[.,]\d\d(?![.\d])|(?:{CURRENCY.pattern}) ?\d|\d ?(?:{CURRENCY.pattern})")
_MARGIN = 0.12  # of the page's height
_NUMBER_MARGIN = 0.2
_MOST_ROWS = 4
_SET_APART = 1.9  # in font sizes, from baseline to baseline


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    top: float
    bottom: float
    width: float
    turned: list[Row]  # text that runs another way than the rest, such as a stamp in the margin


@dataclass(frozen=True)
class _Marginal:
    span: Span
    page: int
    in_header: bool
    depth: float  # how far from the edge, as a share of the page's height

    @property
    def offset(self) -> int | None:
        """By how much its number, if it has one, is ahead of its page."""
        found = _LONE_NUMBER.fullmatch(self.span.text) or _NUMBER_AT_EDGE.search(self.span.text)
        return int(found[found.lastindex or 1]) - self.page if found else None


def running_spans(pages: Sequence[Page]) -> set[int]:
    """The `id` of each span to leave out. Repeated words stay once, since a footer can hold an IBAN."""
    marginals = [each for number, page in enumerate(pages, 1) for each in _marginals(page, number)]
    offsets = Counter(offset for _, offset in {(each.page, each.offset) for each in marginals})
    dropped, last_seen = set(), dict[tuple[str, bool], _Marginal]()
    for each in marginals:
        counts_pages = each.offset == 0 or (each.offset is not None and offsets[each.offset] > 1)
        text = _PAGE_LABEL.sub("", each.span.text)
        if counts_pages:
            text = "" if _LONE_NUMBER.fullmatch(text) else _NUMBER_AT_EDGE.sub("", text)
        if _ROMAN.fullmatch(text.strip(" -–—|·•")):  # or nothing is left
            dropped.add(id(each.span))
        elif each.depth < _MARGIN:
            earlier = last_seen.get((text, each.in_header))
            # Left and right pages can have headers of their own.
            if earlier and 0 < each.page - earlier.page <= 2 and abs(each.depth - earlier.depth) < 0.005:
                # The first header and the last footer stay, where they interrupt no sentence.
                dropped.add(id(each.span if each.in_header else earlier.span))
            last_seen[text, each.in_header] = each
    return dropped


def _marginals(page: Page, number: int) -> Iterator[_Marginal]:
    height = page.bottom - page.top or 1
    for in_header, rows, edge in ((True, page.rows, page.top), (False, page.rows[::-1], page.bottom)):
        depths = [abs(row[0].y - edge) / height for row in rows[: _MOST_ROWS + 1]]
        pending: list[_Marginal] = []
        for at, row in enumerate(rows[: min(_MOST_ROWS, len(rows) - 1)]):
            # A line with an amount is content, however often it is repeated.
            if depths[at] > (_MARGIN if at else _NUMBER_MARGIN) or any(
                _AMOUNT.search(span.text) for span in row
            ):
                break
            pending += (_Marginal(span, number, in_header, depths[at]) for span in row)
            if abs(rows[at + 1][0].y - row[0].y) > _SET_APART * min(row[0].size, rows[at + 1][0].size):
                yield from pending
                break
