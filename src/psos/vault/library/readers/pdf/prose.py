"""From lines in reading order to paragraphs, headings and whole words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from psos.vault.library.readers import wrapping
from psos.vault.library.readers.draft import as_body
from psos.vault.library.readers.pdf.columns import Block, blocks_of
from psos.vault.library.readers.pdf.margins import Page, running_spans

_WORDS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]+(?=-$)")
_LEADER = re.compile(r"(?: ?\.){5,} ?")
_PARAGRAPH, _BREAK = "\n\n", "\n"
_LONGEST_HEADING = 120
_WIDEST_USUAL_LEADING = 1.42  # in font sizes


@dataclass(frozen=True)
class Line:
    text: str
    page: int  # from 0
    block: int
    y: float
    size: float
    bold: bool
    indent: float  # from the left edge of its block
    width: float
    room: float  # left before the right edge of its block
    bounded: bool  # whether that edge is a margin, and not merely where the longest line ends
    tabular: bool


def lines_in(pages: Sequence[Page]) -> list[Line]:
    running = running_spans(pages)
    lines: list[Line] = []
    for index, page in enumerate(pages):
        rows = [kept for row in page.rows if (kept := [span for span in row if id(span) not in running])]
        blocks = [*blocks_of(rows), *(Block([row], 0) for row in page.turned)]
        lines += _lines_of(blocks, index, page.width)
    return lines


def _lines_of(blocks: Sequence[Block], page: int, page_width: float) -> Iterator[Line]:
    for number, block in enumerate(blocks):
        left = min(row[0].left for row in block.rows)
        rights = sorted(row[-1].right for row in block.rows)
        right = rights[-1 - len(rights) // 10]  # a few lines may stick out
        for row in block.rows:
            main = max(row, key=lambda span: len(span.text))
            text = " ".join(span.text for span in row).replace("\uf0b7", "•").replace("\uf0a7", "•")
            gaps = [after.left - span.right for span, after in pairwise(row) if len(span.text) > 4]
            yield Line(
                text=_LEADER.sub(" … ", text),
                page=page,
                block=number,
                y=main.y,
                size=round(main.size * 2) / 2 or main.size,
                bold=all(span.bold for span in row),
                indent=row[0].left - left,
                width=row[-1].right - row[0].left,
                room=right - row[-1].right,
                bounded=right - left > page_width * (0.55 if not block.depth else 0.2)
                and len(block.rows) > 1,
                tabular=any(gap > 2 * main.size for gap in gaps) or bool(_LEADER.search(text)),
            )


def write(lines: Sequence[Line], page_count: int) -> tuple[str, tuple[int, ...]]:
    """The text, and where each page starts in it."""
    style = _Style(lines)
    parts: list[str] = []
    starts: list[int] = []
    length = 0
    for at, line in enumerate(lines):
        text = line.text
        joint = style.joint(lines[at - 1], line) if at else _PARAGRAPH
        if joint == "" and style.hyphen_is_a_break(lines[at - 1].text, text):
            parts[-1] = parts[-1][:-1]
            length -= 1
        if joint == _PARAGRAPH and (level := style.heading_level(lines, at)):
            text = f"{'#' * level} {text}"
        elif joint in (_PARAGRAPH, _BREAK):
            text = as_body(text)
        joint = joint if at else ""
        starts += [length + len(joint)] * (line.page + 1 - len(starts))
        parts += (joint, text)
        length += len(joint) + len(text)
    return "".join(parts), (*starts, *[length] * (page_count - len(starts)))


class _Style:
    """What is usual in one document, against which each line is judged."""

    def __init__(self, lines: Sequence[Line]) -> None:
        sizes = Counter[float]()
        for line in lines:
            sizes[line.size] += len(line.text)
        self._body = max(sizes, key=sizes.__getitem__, default=1)
        self._large = sorted((size for size in sizes if size > 1.12 * self._body), reverse=True)
        leadings = defaultdict[float, list[float]](list)
        for before, line in pairwise(lines):
            if (
                _same_block(before, line)
                and line.size == before.size
                and wrapping.runs_on(before.text, line.text)
            ):
                leadings[line.size].append((line.y - before.y) / line.size)
        self._leading = {size: min(sorted(each)[len(each) // 3], 2.5) for size, each in leadings.items()}
        self._words = {word for line in lines for word in _WORDS.findall(line.text.lower())}
        self._whole_words = {
            word for line in lines for word in _WORDS.findall(line.text.lower())[1:-1] if len(word) > 2
        }

    def joint(self, before: Line, line: Line) -> str:
        runs_on = wrapping.runs_on(before.text, line.text)
        # Inline code is set a little smaller, without ending its paragraph.
        tolerance = 0.16 if runs_on and max(before.size, line.size) not in self._large else 0.1
        if abs(before.size - line.size) > tolerance * line.size:
            return _PARAGRAPH
        if not _same_block(before, line):
            flows = runs_on and self._is_wrapped(before, line, runs_on)
            return wrapping.glue(before.text, line.text) if flows else _PARAGRAPH
        size = max(before.size, line.size)
        if line.y - before.y > max(self._leading.get(size, 0) * 1.18, _WIDEST_USUAL_LEADING) * size:
            return _PARAGRAPH
        if line.size in self._large and not wrapping.stands_alone(before.text, line.text):
            return wrapping.glue(before.text, line.text)
        if (
            before.bold
            and not line.bold
            and not runs_on
            and not before.tabular
            and before.room > 2 * line.size
        ):
            return _PARAGRAPH
        indented = 0.8 * line.size < line.indent - before.indent < 4 * line.size
        if indented and wrapping.ends_sentence(before.text) and not wrapping.stands_alone("", before.text):
            return _PARAGRAPH
        return wrapping.glue(before.text, line.text) if self._is_wrapped(before, line, runs_on) else _BREAK

    def heading_level(self, lines: Sequence[Line], at: int) -> int:
        """For a line that starts a paragraph: 0 unless the paragraph is short, and large or bold."""
        first = lines[at]
        if first.size not in self._large and not (first.bold and first.size >= self._body):
            return 0
        text = first.text
        for before, line in pairwise(lines[at : at + 4]):
            joint = self.joint(before, line)
            if joint == _PARAGRAPH:
                break
            text += joint + line.text
        if len(text) > _LONGEST_HEADING or _BREAK in text or first.tabular or not any(map(str.isalpha, text)):
            return 0
        if first.size in self._large:
            return min(self._large.index(first.size) + 1, 5)
        return 0 if text.endswith((".", ",")) else min(len(self._large) + 1, 6)

    def hyphen_is_a_break(self, before: str, line: str) -> bool:
        """Whether the hyphen goes, as in "exam-ple" but not "well-known". The other words are the guide."""
        head, tail = _LAST_WORD.search(before[-60:]), _WORDS.match(line)
        if not head or not tail or (tail[0][0].isupper() and not head[0].isupper()) or len(head[0]) < 2:
            return False
        first, second = head[0].lower(), tail[0].lower()
        if first + second in self._words:
            return True
        if f"{first}-{second}" in self._words or head[0].isupper() != tail[0].isupper():
            return False
        return not {first, second} <= self._whole_words

    def _is_wrapped(self, before: Line, line: Line, runs_on: bool) -> bool:
        if before.tabular or line.tabular or wrapping.stands_alone(before.text, line.text):
            return False
        letters = 1 if wrapping.is_unspaced(line.text[0]) else len(line.text.split(" ", 1)[0]) + 2
        first_word = line.width * min(letters / len(line.text), 1) + line.size / 2
        if runs_on and before.text.endswith("-"):
            return True
        if runs_on and len(before.text) >= 20:
            return before.room < first_word + 0.3 * before.width
        return before.bounded and before.room < first_word and before.width > 8 * before.size


def _same_block(before: Line, line: Line) -> bool:
    return (before.page, before.block) == (line.page, line.block)
