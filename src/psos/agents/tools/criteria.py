"""Conditions on files, as people put them: "starting with IMG", "older than a month", "the newest"."""

import hashlib
import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from psos.agents.tasks.request import Request
from psos.agents.tools.finding import COUNT, count_in, mention
from psos.agents.tools.job import Job
from psos.agents.tools.reading import text_of
from psos.core.effects.workspace import Entry
from psos.text.terms import fold

Narrow = Callable[[list[Entry]], list[Entry]]
SECONDS = {"hour": 3600, "day": 86400, "week": 7 * 86400, "month": 30 * 86400, "year": 365 * 86400}
BYTES = {"b": 1, "byte": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9}

_NAMES = r"(?:file ?)?names?"
_WHOSE = rf"(?:(?:whose |with (?:a )?)?{_NAMES} )?(?:that |which )?"
_WORD = (
    r"(?:the (?:word|text|prefix|letters?|name|extension) )?(?:an? )?"
    r'(?P<word>"text\d+"|(?:file|new)\d+\.\w+|[^\s,]+)'
)
# "with IMG at the start of their names"
AT_THE_START = (
    rf"(?:with |having )?{_WORD} at (?:the )?(?:start|beginning|front)(?: of (?:the|their|its) {_NAMES})?"
)
# "whose names start with IMG"
STARTING = rf"{_WHOSE}(?:(?:start|begin)(?:s|n?ing)?(?: with)?|prefixed(?: with)?) {_WORD}"
# "ending in _old"
ENDING = rf"(?:{_WHOSE}end(?:s|ing)? (?:with|in)|with (?:the )?(?:ending|suffix)) {_WORD}"
# "with draft in the name"
IN_THE_NAME = (
    rf"(?:with|(?:that|which) ha(?:ve|s)|having|containing) {_WORD} in (?:the|their|its) (?:{_NAMES}|titles?)"
)
# "whose names contain draft"
NAME_CONTAINS = rf"(?:whose |with )?{_NAMES} (?:that )?(?:contain|includ|ha[sv])\w* {_WORD}"
# "that mention Anna"
MENTIONING = rf"(?:that |which )?(?:mention|contain)\w* {_WORD}"
# "older than two weeks", "from the last month"
AGE = (
    r"(?:(?P<old>older than)|newer than|(?:from|in) the (?:last|past)) "
    rf"(?:(?P<count>{COUNT}) |an? )?(?P<unit>{'|'.join(SECONDS)})s?\b"
)
# "over 2.5 MB"
SIZE = (
    r"(?:(?P<large>larger than|bigger than|over|above)|smaller than|under|below) "
    rf"(?P<size>\d+(?:\.\d+)?) ?(?P<unit>{'|'.join(BYTES)})s?\b"
)
EMPTY = r"\b(?:empty|zero-byte)\b"
DUPLICATE = r"\bduplicate[sd]?\b"
# "the two newest", "the largest 3". More digits are a year.
EXTREME = (
    rf"\b(?!\d{{4}})(?:(?P<before>{COUNT}) )?"
    r"(?P<end>newest|latest|most recent|oldest|largest|biggest|smallest)\b"
    rf"(?: (?!\d{{4}})(?P<after>{COUNT})\b)?"
)


@dataclass(frozen=True)
class _Said:
    """One condition, as it stands in a phrase."""

    job: Job
    phrase: Request
    parts: re.Match[str]

    @property
    def word(self) -> str:
        word, names = self.parts["word"], self.phrase.names
        return fold(names[word].value if word in names else word).strip("*")


def criteria(job: Job, phrase: Request) -> tuple[list[Narrow], str]:
    """The conditions in a phrase, in the order in which they apply, and the phrase without them."""
    found: list[Narrow] = []
    rest = phrase.text
    for pattern, narrow in CONDITIONS.items():
        while match := re.search(pattern, rest, re.IGNORECASE):
            found.append(partial(narrow, _Said(job, phrase, match)))
            rest = f"{rest[: match.start()]} {rest[match.end() :]}"
    return found, rest


def _starting(said: _Said, entries: list[Entry]) -> list[Entry]:
    return [e for e in entries if fold(e.name).startswith(said.word)]


def _ending(said: _Said, entries: list[Entry]) -> list[Entry]:
    return [e for e in entries if fold(e.name).endswith(said.word) or fold(e.stem).endswith(said.word)]


def _named(said: _Said, entries: list[Entry]) -> list[Entry]:
    return [e for e in entries if said.word in fold(e.name)]


def _mentioning(said: _Said, entries: list[Entry]) -> list[Entry]:
    pattern = mention(said.word)
    return [
        e for e in entries if said.word in fold(e.name) or pattern.search(fold(text_of(said.job, e) or ""))
    ]


def _of_age(said: _Said, entries: list[Entry]) -> list[Entry]:
    bound = time.time() - count_in(said.parts["count"]) * SECONDS[said.parts["unit"].lower()]
    return [e for e in entries if (e.modified < bound if said.parts["old"] else e.modified >= bound)]


def _of_size(said: _Said, entries: list[Entry]) -> list[Entry]:
    bound = float(said.parts["size"]) * BYTES[said.parts["unit"].lower()]
    return [e for e in entries if (e.size > bound if said.parts["large"] else e.size < bound)]


def _empty(said: _Said, entries: list[Entry]) -> list[Entry]:
    return [e for e in entries if not e.size]


def _duplicates(said: _Said, entries: list[Entry]) -> list[Entry]:
    """Of files with the same bytes, all but the one with the shortest name."""
    sizes, seen, extra = Counter(entry.size for entry in entries), set[bytes](), []
    for entry in sorted(entries, key=lambda entry: (len(entry.name), entry.modified)):
        if entry.size and sizes[entry.size] > 1:
            digest = hashlib.sha256(said.job.door.files.data(entry.path)).digest()
            if digest in seen:
                extra.append(entry)
            seen.add(digest)
    return extra


def _extreme(said: _Said, entries: list[Entry]) -> list[Entry]:
    end = said.parts["end"].lower()
    by_size = end in ("largest", "biggest", "smallest")
    ranked = sorted(
        entries, key=lambda e: e.size if by_size else e.modified, reverse=end not in ("oldest", "smallest")
    )
    return ranked[: count_in(said.parts["before"] or said.parts["after"])]


CONDITIONS: dict[str, Callable[[_Said, list[Entry]], list[Entry]]] = {
    AT_THE_START: _starting,
    STARTING: _starting,
    ENDING: _ending,
    IN_THE_NAME: _named,
    NAME_CONTAINS: _named,
    MENTIONING: _mentioning,
    AGE: _of_age,
    SIZE: _of_size,
    EMPTY: _empty,
    DUPLICATE: _duplicates,
    EXTREME: _extreme,
}
