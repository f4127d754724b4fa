"""A health record, cut into statements that each know their dates and can be quoted."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from psos.agents.specialists.health.days import Day, Mention, mentions
from psos.core.sources import Excerpt
from psos.text.sentences import HEADING, sentences

MOST_CHARS = 300_000  # of one record
WRAPPED_AT = 55  # a shorter line was ended on purpose
ENDED = re.compile(r"[.!?:][\"'”’)]*$")
ROW = re.compile(r"\t|\S {2,}\S|; [^;:]+: ")
OPENING = re.compile(r"[-*•#]|\d+[.)] |[A-Z][\w ]{0,24}: ")
# When the paper was handled, which is not when anything happened to its owner.
CLERICAL = re.compile(
    r"(?i)(?:\b(?:print|report|issu|typ|dictat|sign|authori[sz]|generat|receiv|expir|revis|updat)\w*"
    r"|valid until|copyright|©)(?: (?:on|date|at|time))*\W*$"
)
# What a date is the date of, where that is all of the record or of a part of it.
DATELINE = re.compile(
    r"(?i)[\W_]*(?:(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|date[d]?|datum|fecha|of|on|the|visit|service"
    r"|clinic|letter|sample|specimen|collect\w+|taken|drawn|tests?|results?|labs?|exam|time|[ap]m"
    r"|reported|received|printed)\b[\W\d_]*)*"
)
A_STAY = re.compile(r"(?i)\b(?:admi(?:tted|ssion)|discharged?|seen)\b")


@dataclass(frozen=True)
class Statement:
    quote: Excerpt
    days: tuple[Day, ...]  # that it names
    under: Day | None  # the date of the part of the record that it stands in
    heading: str
    bare: str  # its words, on one line and without its dates

    @property
    def text(self) -> str:
        return " ".join(self.quote.text.split()).lstrip("-*•# ")

    @property
    def is_dateline(self) -> bool:
        return bool(self.days and DATELINE.fullmatch(self.bare))


@dataclass(frozen=True)
class Paper:
    whole: Excerpt
    statements: tuple[Statement, ...]
    day: Day | None  # as it says itself. A file's date is only when it was saved.


def read(whole: Excerpt) -> Paper:
    text = whole.text[:MOST_CHARS]
    every = mentions(text)
    own = [m for m in every if not CLERICAL.search(_before(text, m))]
    spans = list(_spans(text))
    starts = [m.start for m in own]
    named = [own[bisect_left(starts, start) : bisect_left(starts, end)] for start, end in spans]
    heads = [_heads(text, *span, found) for span, found in zip(spans, named, strict=True)]
    under = day = next(filter(None, heads), None) or _only_date(own) or _only_date(every)
    heading, statements = "", []
    for (start, end), found, head in zip(spans, named, heads, strict=True):
        quote, under = whole.slice(start, end), head or under
        bare = _without(text, start, end, found)
        statements.append(Statement(quote, tuple(m.day for m in found), under, heading, bare))
        if HEADING.match(quote.text) or quote.text.endswith(":"):
            heading = quote.text.strip("#: ")
    return Paper(whole, tuple(statements), day)


def unread(papers: Iterable[Paper]) -> list[str]:
    long = (paper.whole.source.name for paper in papers if len(paper.whole.text) > MOST_CHARS)
    return [f"Only the first {MOST_CHARS:,} characters of {name} were read." for name in long]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Sentences, whole even where a reader kept the break in a wrapped line."""
    held: tuple[int, int] | None = None
    for start, end in sentences(text):
        if held and _runs_on(text, held[1], start, end):
            held = held[0], end
            continue
        if held:
            yield held
        held = start, end
    if held:
        yield held


def _runs_on(text: str, stop: int, start: int, end: int) -> bool:
    line, following = text[max(0, stop - 200) : stop].rpartition("\n")[2], text[start:end]
    if text[stop:start] != "\n" or len(line) < WRAPPED_AT or ENDED.search(line) or ROW.search(line):
        return False
    return bool(ENDED.search(following)) and not (OPENING.match(following) or HEADING.match(line))


def _heads(text: str, start: int, end: int, found: list[Mention]) -> Day | None:
    """The date, if what follows stands under it: alone, in a heading, or labelled as the record's own."""
    if not found:
        return None
    lead = re.split(r"\t| {2,}|[;|,] ", text[start : found[0].start])[-1]
    is_alone = DATELINE.fullmatch(_without(text, start, end, found)) or HEADING.match(text, start)
    is_labelled = (DATELINE.fullmatch(lead) or A_STAY.search(lead)) and (
        ":" in lead or text[found[0].end :][:1] == ":"
    )
    return found[0].day if is_alone or is_labelled else None


def _only_date(found: list[Mention]) -> Day | None:
    """Of several, any could be that of something long past."""
    exact = {m.day for m in found if m.day.exact_to == "day" and m.day.has_year}
    return exact.pop() if len(exact) == 1 else None


def _before(text: str, mention: Mention) -> str:
    return text[max(0, mention.start - 30) : mention.start].rpartition("\n")[2]


def _without(text: str, start: int, end: int, found: list[Mention]) -> str:
    edges = [start, *(edge for m in found for edge in (m.start, m.end)), end]
    return "".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)).replace("\n", " ")
