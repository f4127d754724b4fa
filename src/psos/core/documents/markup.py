"""The Markdown that documents are written in: no HTML, no images, real line breaks, and citation marks."""

import re
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline, image
from markdown_it.token import Token

from psos.errors import PsosError

_MARK = re.compile(r"\[([1-9]\d{0,3})\]")
_ROW_START = re.compile(r"^[ >]*\|?")
_DEEPEST = 30  # the parser drops, without a word, what is nested far deeper


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:"))


def parser(note_count: int) -> MarkdownIt:
    # Without "reference", a line such as "[1]: the lease" stays in the document.
    markdown = _Parser("js-default", {"breaks": True}).disable("reference")
    markdown.inline.ruler.at("image", _image_as_text)
    markdown.inline.ruler.after("link", "note", partial(_note, note_count))
    return markdown


def parse(markdown: MarkdownIt, text: str) -> list[Token]:
    tokens = markdown.parse(text)
    if any(token.level > _DEEPEST for token in tokens):
        raise PsosError("The text has lists or quotes that are nested too deeply to be laid out.")
    lines = text.split("\n")
    for table in (token for token in tokens if token.type == "table_open" and token.map):
        header, _, *rows = lines[slice(*table.map or ())]
        # The parser would drop the cells that have no column.
        if any(_width(row, filled=True) > _width(header) for row in rows):
            raise PsosError("A row of a table has more cells than the table has columns.")
    return tokens


def _width(line: str, filled: bool = False) -> int:
    cells = [cell.strip() for cell in escapedSplit(_ROW_START.sub("", line).rstrip())]
    if not cells[-1]:
        cells.pop()
    while filled and cells and not cells[-1]:
        cells.pop()
    return len(cells)


def _image_as_text(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not image(state, True):
        return False
    if not silent:
        state.pending += state.src[start : state.pos]
    return True


def _note(note_count: int, state: StateInline, silent: bool) -> bool:
    found = _MARK.match(state.src, state.pos, state.posMax)
    if not found or int(found[1]) > note_count:
        return False
    if not silent:
        state.push("note", "", 0).content = found[1]
    state.pos = found.end()
    return True
