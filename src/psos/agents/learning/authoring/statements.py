"""Reads a document as a row of statements, without its contents, references and boilerplate."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from psos.agents.learning.authoring.listings import is_python
from psos.agents.learning.authoring.settings import Settings
from psos.core.sources import Excerpt
from psos.text.sentences import HEADING, LINE

LINE_CHARS = 200  # a longer line is prose, even if no stop ends it
PARAGRAPH = re.compile(r"\S.*(?:\n.+|\n\n(?=  ).+)*")  # an indented one continues the last, as in code
BULLET = re.compile(r"(?:[-*•–▪◦]|\d{1,3}[.)]) +")
STOP = re.compile(r"[.!?。！？][\"'”’»)]*(?:\[[^\]]*\])*$")
_BARE_HEADING = re.compile(r"=* ?(?P<name>(?:[\d.]+ )?[^\W\d_][^\t=;,.–—(]{2,60}?) ?=*")
_TRANSLATED = re.compile(r"[^.!?]{1,120}[.!?] ?[-–—=\t(][^.!?]{1,120}[.!?)]*")
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.) +")


class Shape(Enum):
    SENTENCE = auto()
    POINT = auto()  # an item of a list, or a line that is no sentence
    ROW = auto()
    CODE = auto()


@dataclass(frozen=True)
class Statement:
    excerpt: Excerpt
    shape: Shape
    passage: Excerpt  # only what lies within one is known to be an exact slice of the document
    paragraph: int  # where that starts
    lead: Excerpt | None = None  # the heading or line that a point hangs on

    @property
    def text(self) -> str:
        return self.excerpt.text

    @property
    def start(self) -> int:
        return self.excerpt.start

    @property
    def heading(self) -> str:
        return self.excerpt.heading

    @property
    def cells(self) -> dict[str, str]:
        return _cells(self.excerpt) if self.shape is Shape.ROW else {}

    def quote(self, start: int | None = None) -> Excerpt:
        """From an earlier place, if that is given, as far as its passage reaches."""
        first = max(self.passage.start, self.start if start is None else start)
        return self.passage.slice(first, self.excerpt.end)


def read(passages: Sequence[Excerpt], settings: Settings) -> list[Statement]:
    starts, seen, found = [passage.start for passage in passages], set(), []
    for excerpt, shape, paragraph, lead in _pieces(_joined(passages), settings) if passages else ():
        if (said := (excerpt.text, lead.text if lead else "")) not in seen:
            seen.add(said)
            passage = passages[bisect_right(starts, excerpt.start) - 1]
            found.append(Statement(excerpt, shape, passage, paragraph, lead))
    return found


def _joined(passages: Sequence[Excerpt]) -> Excerpt:
    """The white space between passages is not given, but its length tells what it most likely was."""
    parts, end = [], passages[0].start
    for passage in passages:
        gap = passage.start - end
        parts += ["\n\n"[:gap].ljust(gap), passage.text]
        end = passage.end
    return replace(passages[0], text="".join(parts))


def _pieces(whole: Excerpt, settings: Settings) -> Iterator[tuple[Excerpt, Shape, int, Excerpt | None]]:
    heading, lead = _NUMBERING.sub("", whole.heading), None
    for paragraph in _matches(PARAGRAPH, whole):
        if is_python(paragraph.text):
            yield replace(paragraph, heading=heading), Shape.CODE, paragraph.start, None
            continue
        lines = _matches(LINE, paragraph)
        if name := _heading(lines):
            heading, lead, lines = _NUMBERING.sub("", name.text), name, lines[1:]
        for line in () if settings.apparatus.fullmatch(heading) else lines:
            bullet = BULLET.match(line.text)
            body = replace(
                line.slice(line.start + (bullet.end() if bullet else 0), line.end), heading=heading
            )
            if _cells(body) and not settings.orders.search(body.text):
                yield body, Shape.ROW, paragraph.start, None
            elif body.text.endswith(":") and len(body.text) < 80 and not settings.orders.search(body.text):
                lead = body
            else:
                listed = bool(bullet) or not (STOP.search(body.text) or len(body.text) > LINE_CHARS)
                lead = lead if listed else None
                for sentence in _teaching(body, settings):
                    yield sentence, Shape.POINT if listed else Shape.SENTENCE, paragraph.start, lead


def _teaching(line: Excerpt, settings: Settings) -> Iterator[Excerpt]:
    for sentence in [line] if _TRANSLATED.fullmatch(line.text) else line.sentences():
        if settings.orders.search(sentence.text):
            return
        if not settings.boilerplate.search(sentence.text):
            yield sentence


def _heading(lines: Sequence[Excerpt]) -> Excerpt | None:
    """Marked, or a short line that stands alone or above prose or a list."""
    first = lines[0]
    if marked := HEADING.match(first.text):
        return first.slice(first.start + marked.end(), first.end)
    bare = _BARE_HEADING.fullmatch(first.text)
    if not bare or not next(filter(str.isalpha, first.text), "").isupper() or first.text.endswith((":", "!")):
        return None
    if len(first.text.split()) > 7 or " - " in first.text:
        return None
    above = len(lines) == 1 or STOP.search(lines[1].text) or BULLET.match(lines[1].text)
    listed = len(lines) > 1 and BULLET.match(first.text) and BULLET.match(lines[1].text)
    defining = ": " in first.text and not re.search(r"\d: ", first.text)
    if above and not listed and not defining:
        return first.slice(first.start + bare.start("name"), first.start + bare.end("name"))
    return None


def _cells(line: Excerpt) -> dict[str, str]:
    """The readers write a table's row as "Column: value; Column: value"."""
    if not line.source.columns:
        return {}
    names = "|".join(map(re.escape, line.source.columns))
    before, *parts = re.split(rf"(?:^|; )({names}): ", line.text)
    return {} if before or len(parts) < 4 else dict(zip(parts[::2], parts[1::2], strict=True))


def _matches(pattern: re.Pattern[str], within: Excerpt) -> list[Excerpt]:
    return [
        within.slice(within.start + found.start(), within.start + found.end())
        for found in pattern.finditer(within.text)
    ]
