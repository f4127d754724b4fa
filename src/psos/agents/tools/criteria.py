"""Conditions on files, as people put them: "starting with IMG", "older than a month", "in Downloads"."""

import hashlib
import re
import time
from collections.abc import Callable, Iterator

from psos.agents.tasks.request import Request
from psos.agents.tools.job import Job
from psos.agents.tools.reading import text_of
from psos.core.effects.workspace import Entry
from psos.text.terms import fold

Narrow = Callable[[list[Entry]], list[Entry]]
WORD = r'(?:the (?:word|text|prefix|letters?|name|extension) )?(?:an? )?(?P<word>"text\d+"|(?:file|new)\d+\.\w+|[^\s,]+)'
SECONDS = {"hour": 3600, "day": 86400, "week": 7 * 86400, "month": 30 * 86400, "year": 365 * 86400}
BYTES = {"b": 1, "byte": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9}
NAMES = r"(?:(?:whose |with (?:a )?)?(?:file ?)?names? )?(?:that |which )?"


def criteria(job: Job, phrase: Request) -> tuple[list[Narrow], str]:
    """The conditions in a phrase, and the phrase without them."""
    found, rest = [], phrase.text
    for pattern, make in _known(job, phrase):
        while match := re.search(pattern, rest, re.IGNORECASE):
            found.append(make(match))
            rest = f"{rest[: match.start()]} {rest[match.end() :]}"
    return found, rest


def _known(job: Job, phrase: Request) -> Iterator[tuple[str, Callable[[re.Match[str]], Narrow]]]:
    def word(match: re.Match[str]) -> str:
        return fold(
            phrase.names[match["word"]].value if match["word"] in phrase.names else match["word"]
        ).strip("*")

    def by(test: Callable[[Entry, re.Match[str]], bool]) -> Callable[[re.Match[str]], Narrow]:
        return lambda match: lambda entries: [entry for entry in entries if test(entry, match)]

    yield (
        rf"(?:with |having )?{WORD} at (?:the )?(?:start|beginning|front)(?: of (?:the|their|its) (?:file ?)?names?)?",
        by(lambda e, m: fold(e.name).startswith(word(m))),
    )

    def is_old(entry: Entry, match: re.Match[str]) -> bool:
        count = int(match["count"]) if (match["count"] or "").isdigit() else 1
        return (time.time() - entry.modified > count * SECONDS[match["unit"].lower()]) == bool(match["old"])

    def is_large(entry: Entry, match: re.Match[str]) -> bool:
        bound = float(match["size"]) * BYTES[match["unit"].lower()]
        return entry.size > bound if match["large"] else entry.size < bound

    yield (
        rf"{NAMES}(?:(?:start|begin)(?:s|n?ing)?(?: with)?|prefixed(?: with)?) {WORD}",
        by(lambda e, m: fold(e.name).startswith(word(m))),
    )
    yield (
        rf"{NAMES}end(?:s|ing)? (?:with|in) {WORD}",
        by(lambda e, m: any(fold(name).endswith(word(m)) for name in (e.name, e.stem))),
    )
    yield (
        rf"(?:with|(?:that|which) ha(?:ve|s)|having|containing) {WORD} in (?:the|their|its) (?:file ?)?(?:names?|titles?)",
        by(lambda e, m: word(m) in fold(e.name)),
    )
    yield (
        rf"(?:whose |with )?(?:file ?)?names? (?:that )?(?:contain|includ|ha[sv])\w* {WORD}",
        by(lambda e, m: word(m) in fold(e.name)),
    )
    yield (
        rf"(?:that |which )?(?:mention|contain)\w* {WORD}",
        by(lambda e, m: word(m) in fold(f"{e.name} {text_of(job, e) or ''}")),
    )
    yield (
        rf"(?:(?P<old>older than)|newer than|(?:from|in) the (?:last|past)) (?:(?P<count>\d+|an?|one) )?(?P<unit>{'|'.join(SECONDS)})s?\b",
        by(is_old),
    )
    yield (
        rf"(?:(?P<large>larger than|bigger than|over|above)|smaller than|under|below) (?P<size>\d+(?:\.\d+)?) ?(?P<unit>{'|'.join(BYTES)})s?\b",
        by(is_large),
    )
    yield r"\b(?:empty|zero-byte)\b", by(lambda e, m: not e.size)
    yield r"\bduplicate[sd]?\b", lambda match: lambda entries: _duplicates(job, entries)
    for words, key in (
        ("newest|latest|most recent", lambda e: e.modified),
        ("oldest", lambda e: -e.modified),
        ("largest|biggest", lambda e: e.size),
        ("smallest", lambda e: -e.size),
    ):
        yield rf"\b(?:{words})\b", _extreme(key)


def _extreme(key: Callable[[Entry], float]) -> Callable[[re.Match[str]], Narrow]:
    return lambda match: lambda entries: sorted(entries, key=key)[-1:]


def _duplicates(job: Job, entries: list[Entry]) -> list[Entry]:
    """Of files with the same bytes, all but the one with the shortest name."""
    sizes, seen, extra = [entry.size for entry in entries], set[bytes](), []
    shared = {
        size for size, following in zip(sorted(sizes), sorted(sizes)[1:], strict=False) if size == following
    }
    for entry in sorted(entries, key=lambda entry: (len(entry.name), entry.modified)):
        if entry.size in shared and entry.size:
            digest = hashlib.sha256(job.door.files.data(entry.path)).digest()
            extra += [entry] * (digest in seen)
            seen.add(digest)
    return extra
