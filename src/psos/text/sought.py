"""The words of a search, as they are looked for in text that has no index."""

import re

from psos.text.terms import UNSPACED, fold

# Quotation marks and brackets around a word are not part of it. The signs of "C++" and "C#" are.
EDGES = re.compile(r"^[\W_]+|(?:[^\w+#]|_)+$")
LEAD_CHARS, EXCERPT_CHARS = 30, 160


class Sought:
    """A text matches if each word starts a word in it, whatever the case and the accents."""

    def __init__(self, query: str) -> None:
        self.words = list(dict.fromkeys(EDGES.sub("", word) or word for word in fold(query).split()))
        self._patterns = [_at_a_start(word) for word in self.words]

    def is_in(self, text: str) -> bool:
        folded = fold(text)
        return all(pattern.search(folded) for pattern in self._patterns)

    def count_in(self, text: str) -> int:
        return len(self._places(text))

    def line_of(self, text: str) -> str:
        """The first of the lines that hold the most words."""
        return max(text.splitlines(), key=self.count_in, default="")

    def excerpt(self, text: str) -> str:
        line = " ".join(self.line_of(text).split()).lstrip("# ")
        start = min(self._places(line), default=0)
        start = 0 if start < 2 * LEAD_CHARS else line.find(" ", start - LEAD_CHARS, start) + 1 or start
        end = start + EXCERPT_CHARS
        return "…" * bool(start) + line[start:end] + "…" * (end < len(line))

    def _places(self, line: str) -> list[int]:
        folded = fold(line)
        return [found.start() for pattern in self._patterns if (found := pattern.search(folded))]


def _at_a_start(word: str) -> re.Pattern[str]:
    """The word leads the pattern, since a search for a fixed beginning is many times as quick."""
    literal = re.escape(word)
    has_start = re.match(rf"[^\W{UNSPACED}]", word)
    return re.compile(rf"{literal}(?<![^\W_{UNSPACED}]{literal})" if has_start else literal)
