"""Cuts a document into the passages by which it is searched."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from psos.text.sentences import HEADING, sentences

MAX_CHARS = 1100  # about what the embedder reads at once
MIN_CHARS = 300  # a shorter paragraph is joined to the next
SIGNATURE_CHARS = 80  # so short an ending means nothing by itself


@dataclass(frozen=True)
class Cut:
    start: int
    page: int | None
    heading: str
    text: str


def cut(text: str, pages: Sequence[int] = ()) -> Iterator[Cut]:
    """Whole sentences that start on one page and stand under one heading."""
    first = last = 0
    heading, page, only_headings = "", None, True
    for start, end in sentences(text):
        on_page = bisect_right(pages, start) or None
        marker = HEADING.match(text, start, end) if start == 0 or text[start - 1] == "\n" else None
        new_paragraph = (
            text.count("\n", last, start) > 1
            and last - first >= MIN_CHARS
            and len(text) - start > SIGNATURE_CHARS
        )
        new_section = marker is not None and not only_headings
        if not last or new_section or new_paragraph or on_page != page or end - first > MAX_CHARS:
            if last:
                yield Cut(first, page, heading, text[first:last])
            first, page, only_headings = start, on_page, True
        if marker:
            heading = text[marker.end() : end]
        last, only_headings = end, only_headings and marker is not None
    if last:
        yield Cut(first, page, heading, text[first:last])
