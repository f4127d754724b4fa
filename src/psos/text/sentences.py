"""Finds sentences, as offsets, so that every quote can be a slice of its source."""

import re
from collections.abc import Iterator

MAX_CHARS = 600
LINE = re.compile(r"\S(?:[^\n]*\S)?")
# A stop, closing marks and footnote marks such as [12], then a space; or a CJK stop.
END = re.compile(r"""([.!?]["'”’»)]*(?:\[[^\]\n]{1,20}\])*)\s+(?=["'“‘«(¿¡]?(\w))|([。！？])\s*(?=\S)""")
ABBREVIATION = re.compile(
    r"(?:^|[\s(.])(?:\w|Mrs?|Ms|Dr|Prof|St|Sr|Sra|Jr|Gen|Rev|Mt|Nos?|Nr|Art|Abs|Fig|Eq|Sec|Vol|Co|Inc|Ltd|"
    r"Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs|ca|cf|pp|al|approx|bzw|inkl|ggf)$"
)
# "3." opens a list item, and is an ordinal in "am 3. März".
ORDINAL = re.compile(r"(?:^|\b(?:am|vom|zum|dem|den|der|bis|ab|im) )[\d.]{1,5}$", re.IGNORECASE)
HEADING = re.compile(r"#{1,6} +")


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """(start, end) of each sentence. Together they hold all but the white space, and none is too long."""
    for line in LINE.finditer(text):
        start = line.start()
        for end in () if HEADING.match(line[0]) else END.finditer(text, *line.span()):
            before = text[max(start, end.start() - 12) : end.start()]
            if end[3] or not (end[2].islower() or ABBREVIATION.search(before) or ORDINAL.search(before)):
                yield from _bounded(text, start, end.end(3 if end[3] else 1))
                start = end.end()
        yield from _bounded(text, start, line.end())


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_CHARS:
        places = (text.rfind(gap, start + MAX_CHARS // 2, start + MAX_CHARS) for gap in ("; ", ", ", " "))
        cut = next((place + 1 for place in places if place >= 0), start + MAX_CHARS)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end
