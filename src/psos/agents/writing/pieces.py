"""Cuts a text into the pieces that a small model can handle. What lies between them is never touched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from psos.agents.writing.marks import MARK, marks_of, unmarked
from psos.text.sentences import sentences

FENCE = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)
WRAPPED = re.compile(r"(?<=[^\n]{50}[\w,])\r?\n(?=[a-zà-ÿ])")
LAYOUT = re.compile(r"(?:\s*(?:[-*+•>]|#{1,6}|\d{1,3}[.)]|\[[ x]\])\s)*\s*")
MARKS_AFTER_STOP = re.compile(rf"[.!?][\"'”’»)]*(?: ?(?:{MARK.pattern}))+\s+")


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    words: str  # on one line, and without marks
    marks: str


def pieces(text: str, most_chars: int = 0) -> list[Piece]:
    """Sentences, or runs of them up to `most_chars`. Only those with the same marks share a piece."""
    # Both keep every offset.
    prose = FENCE.sub(lambda code: re.sub(r"[^\n]", " ", code[0]), text)
    prose = WRAPPED.sub(lambda end: " " * len(end[0]), prose)
    found: list[Piece] = []
    for start, end in _runs(prose):
        run: list[Piece] = []
        for sentence in _sentences(prose, start, end):
            if run and run[-1].marks == sentence.marks and sentence.end - run[-1].start <= most_chars:
                run[-1] = _piece(prose, run[-1].start, sentence.end)
            else:
                run.append(sentence)
        found += [piece for piece in run if any(map(str.isalpha, piece.words))]
    return found


def _runs(prose: str) -> Iterator[tuple[int, int]]:
    """Each line without its bullet or heading mark, and each cell of a table."""
    for line in re.finditer(r"[^\n]+", prose):
        if line[0].lstrip().startswith("|"):
            yield from (cell.span() for cell in re.compile(r"[^|]+").finditer(prose, *line.span()))
        elif layout := LAYOUT.match(prose, *line.span()):
            yield layout.end(), line.end()


def _sentences(prose: str, start: int, end: int) -> Iterator[Piece]:
    for stop in (*(marks.end() for marks in MARKS_AFTER_STOP.finditer(prose, start, end)), end):
        yield from (_piece(prose, start + a, start + b) for a, b in sentences(prose[start:stop]))
        start = stop


def _piece(prose: str, start: int, end: int) -> Piece:
    said = prose[start:end]
    return Piece(start, end, " ".join(unmarked(said).split()), marks_of(said))
