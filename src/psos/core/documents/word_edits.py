"""Small edits to a Word file, which keep its formatting."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Any

from psos.errors import PsosError

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
TEXT = f"{W}t"
BREAKS = (f"{W}tab", f"{W}br", f"{W}cr")


def replaced(data: bytes, pattern: re.Pattern[str], new: str) -> bytes:
    """In the body, the headers and the footers. Footnotes are out of reach."""
    document = _opened(data)
    related = (rel.target_part for rel in document.part.rels.values() if not rel.is_external)
    for part in dict.fromkeys([document.part, *related]):
        for paragraph in part.element.iter(f"{W}p") if hasattr(part, "element") else ():
            for pieces in _stretches(paragraph):
                _replace_in(pieces, pattern, new)
    return _saved(document)


def appended(data: bytes, text: str, at_top: bool) -> bytes:
    document = _opened(data)
    paragraph = document.add_paragraph(text)
    if at_top:
        document.element.body.insert(0, paragraph._p)
    return _saved(document)


def _stretches(paragraph: Any) -> Iterator[list[Any]]:
    """Its pieces of text, from one tab or break to the next. Those of a text box have their own paragraph."""
    own = (e for e in paragraph.iter(TEXT, *BREAKS) if next(e.iterancestors(f"{W}p")) is paragraph)
    return (list(run) for is_text, run in groupby(own, lambda element: element.tag == TEXT) if is_text)


def _replace_in(pieces: list[Any], pattern: re.Pattern[str], new: str) -> None:
    """Word splits a word into runs at will. The new text takes the look of the run where the old began."""
    texts = [piece.text or "" for piece in pieces]
    starts = [0, *accumulate(map(len, texts))]
    for found in reversed(list(pattern.finditer("".join(texts)))):
        first, last = (bisect_right(starts, at) - 1 for at in (found.start(), found.end() - 1))
        head, tail = texts[first][: found.start() - starts[first]], texts[last][found.end() - starts[last] :]
        texts[first : last + 1] = [head + new, *[""] * (last - first)]
        texts[last] += tail
    for piece, text in zip(pieces, texts, strict=True):
        if text != (piece.text or ""):
            piece.text = text
            piece.set(KEEP_SPACES, "preserve")


def _opened(data: bytes) -> Any:
    import docx  # slow to import

    try:
        return docx.Document(io.BytesIO(data))
    except Exception:  # parsers raise anything at damaged input
        raise PsosError("That Word file is damaged, or has a password.") from None


def _saved(document: Any) -> bytes:
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
