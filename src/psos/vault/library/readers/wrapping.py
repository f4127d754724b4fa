"""Telling a line that was only wrapped from one that was ended on purpose."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

_ITEM = re.compile(
    r"\s*(?:[•◦▪●■‣·\uf0a7\uf0b7>|]|(?:[-–*+]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\[[ x\d]+\])\s)"
)
_FIELD = re.compile(r"\s*[A-ZÄÖÜ][\w-]*(?: [\w-]+){0,2}: |\s*\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b")
_FIGURE_AT_END = re.compile(r"\d ?(?:[€$£%]|[A-Z]{3})?$")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’»)]?$")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_ALIGNED = re.compile(r"\S(?:\t| {3,})\s*\S")
_WRAP_WIDTHS = range(40, 133)
_SURE_WIDTH = 60


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-2:]))


def is_unspaced(character: str) -> bool:
    """Chinese and Japanese wrap anywhere, and put no spaces between words."""
    return bool(_UNSPACED.match(character))


def stands_alone(before: str, line: str) -> bool:
    """Whether the wording shows a new entry: a list item, a field, or one priced line after another."""
    priced = _FIGURE_AT_END.search(before[-6:]) and _FIGURE_AT_END.search(line[-6:])
    return bool(priced or _ITEM.match(line) or _FIELD.match(line))


def runs_on(before: str, line: str) -> bool:
    """Whether the wording shows that a sentence goes on."""
    return not ends_sentence(before) and (line.lstrip()[:1].islower() or before.endswith((",", "-")))


def glue(before: str, line: str) -> str:
    """What goes between the halves of a wrapped line."""
    hyphenated = before.endswith("-") and before[-2:-1].isalnum()
    if hyphenated and not line.startswith(("and ", "or ", "und ", "oder ")):
        return ""
    return "" if is_unspaced(before[-1:]) and is_unspaced(line[:1]) else " "


def wrapped(lines: Sequence[str]) -> Iterator[bool]:
    """For each break in a paragraph of typed text, whether it came from running out of room."""
    width = max((_width(line) for line in lines if " " in line.strip() or is_unspaced(line[:1])), default=0)
    flowing = any(runs_on(before, line) for before, line in pairwise(lines))
    for before, line in pairwise(lines):
        word = line.split(maxsplit=1)[0] if line.strip() else ""
        room = width - _width(before)
        if width < _WRAP_WIDTHS.start or stands_alone(before, line) or _ALIGNED.search(before):
            yield False
        elif runs_on(before, line):
            yield room <= len(word) + width // 4
        elif is_unspaced(word[:1]):
            yield room <= 2 and not ends_sentence(before)
        else:
            likely = flowing or (
                width >= _SURE_WIDTH and not ends_sentence(before) and ends_sentence(lines[-1])
            )
            yield likely and width in _WRAP_WIDTHS and room <= len(word)


def unwrap(lines: Sequence[str]) -> str:
    parts = [lines[0]]
    for (before, line), joined in zip(pairwise(lines), wrapped(lines), strict=True):
        parts += (glue(before, line.lstrip()), line.lstrip()) if joined else ("\n", line)
    return "".join(parts)


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_UNSPACED.findall(line))
