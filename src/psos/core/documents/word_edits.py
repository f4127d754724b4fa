"""Small edits to a Word file, which keep its formatting."""

import io
import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from psos.errors import PsosError

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"


def replaced(data: bytes, pattern: re.Pattern[str], new: str) -> bytes:
    """Word splits a word into runs at will. The new text takes the look of the run where the old began."""
    document = _opened(data)
    parts = [document.part, *(rel.target_part for rel in document.part.rels.values() if not rel.is_external)]
    for paragraph in (p for part in parts if hasattr(part, "element") for p in part.element.iter(f"{W}p")):
        pieces = list(paragraph.iter(f"{W}t"))
        texts = [piece.text or "" for piece in pieces]
        starts = [0, *accumulate(map(len, texts))]
        for found in reversed(list(pattern.finditer("".join(texts)))):
            first, last = (bisect_right(starts, at) - 1 for at in (found.start(), found.end() - 1))
            tail = texts[last][found.end() - starts[last] :]
            head = texts[first][: found.start() - starts[first]]
            texts[first : last + 1] = [""] * (last + 1 - first)
            texts[first] = head + new
            texts[last] += tail
        for piece, text in zip(pieces, texts, strict=True):
            if text != (piece.text or ""):
                piece.text = text
                piece.set(KEEP_SPACES, "preserve")
    return _saved(document)


def appended(data: bytes, text: str, at_top: bool) -> bytes:
    document = _opened(data)
    paragraph = document.add_paragraph(text)
    if at_top:
        document.element.body.insert(0, paragraph._p)
    return _saved(document)


def _opened(data: bytes) -> Any:
    import docx  # slow to import

    try:
        return docx.Document(io.BytesIO(data))
    except Exception:  # parsers raise anything at damaged input
        raise PsosError("That Word file is damaged, or has a password.") from None


def _saved(document: Any) -> bytes:
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
