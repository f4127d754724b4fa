"""Holds an account to the log. It reads finished sentences, and shares no code with what writes them.

- A sentence links to entries of this log.
- Its quotations, shown lines, files, names, figures, tools and deeds are in those entries.
- It tells of no thought or motive, since no record holds one.
- Every decision and every failure has a sentence.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from psos.core.effects.changes import Change, Kind
from psos.core.process.account import Section, Sentence
from psos.core.process.log import CARRIED_OUT, Entry, Log, What
from psos.errors import PsosError
from psos.text.times import words as numerals

CUT = "…"
QUOTATION = re.compile(r"“([^“”]*)”")
MARKS = str.maketrans("“”‘’", "''''")
FILE = re.compile(r"\S*\w[./\\@]\w\S*")
NAME = re.compile(r"(?<!^)(?<![.:?] )\b[A-Z]\w+")
FIGURE = re.compile(rf"(?i)\d[\d,]*|\b(?!one\b){numerals.SPELLED}\b")
TOOL = re.compile(r"\bthe (\S+) tool\b")
THOUGHT = re.compile(
    r"(?i)\b(thought|thinks?|believ\w+|felt|wanted|hoped|intended|meant to|reali[sz]ed|reasoned|knew|"
    r"figured|suspected|worried|considered|preferred|noticed|understood|in order to)\b"
)
DEEDS = {
    "move": r"moved?",
    "rename": r"renamed?",
    "delete": r"deleted?|removed?|erased?",
    "create": r"created?|wrote|saved?|cop(y|ied)",
    "change": r"changed|edit(ed)?|overwrote|replaced?",
    "run": r"ran|run",
    "fetch": r"fetch(ed)?|download(ed)?",
    "letter": r"sent|send|e-?mailed",
    "undo": r"undid|undone",
    "passed": r"passed",
    "failed": r"failed",
    "approved": r"approved|agreed",
    "declined": r"declined",
    "refused": r"refused",
    "lowered": r"lowered",
    "assumed": r"assumed",
}


class Unfaithful(PsosError):
    pass


def checked(sections: Sequence[Section], log: Log) -> tuple[tuple[Section, ...], int]:
    """Without the sentences that the log does not bear out, and how many those were."""
    entries = {entry.id: entry for entry in log.entries}
    sound = [s.but(sentences=tuple(x for x in s.sentences if not fault(x, entries))) for s in sections]
    told = {one for section in sound for sentence in section.sentences for one in sentence.about}
    if left := [entry.id for entry in log.entries if entry.must_be_told and entry.id not in told]:
        raise Unfaithful(
            f"The account leaves out what is recorded as {', '.join(left[:5])}, so it is withheld."
        )
    dropped = sum(len(a.sentences) - len(b.sentences) for a, b in zip(sections, sound, strict=True))
    return tuple(section for section in sound if section.sentences), dropped


def fault(sentence: Sentence, entries: Mapping[str, Entry]) -> str:
    """The first thing in it that its entries do not hold. Empty if there is none."""
    if not sentence.about or any(one not in entries for one in sentence.about):
        return "It links to no record."
    linked = [entries[one] for one in sentence.about]
    return next((f"The record does not hold “{x}”." for x in _unfounded(sentence, linked)), "")


def _unfounded(sentence: Sentence, linked: Sequence[Entry]) -> Iterator[str]:
    texts = {_plain(text) for entry in linked for text in _texts(entry)} - {""}
    lines = {line for entry in linked for line in entry.lines}
    showable = lines | {line[1:] for line in lines if line[:1] in "+-"} | {CUT}
    yield from (line for line in sentence.shown if line not in showable and _plain(line) not in texts)
    for quotation in QUOTATION.findall(sentence.text):
        if not any(_plain(quotation).removesuffix(CUT) in text for text in texts):
            yield quotation
    own = _plain(QUOTATION.sub("§", sentence.text))
    for text in sorted((text for text in texts if text in own), key=len, reverse=True):
        own = re.sub(rf"(?<![\w/.@-])(?<!\d,){re.escape(text)}(?![\w/@-]|\.\w|,\d)", "§", own)
    yield from set(TOOL.findall(own)) - {"§", *(entry.tool for entry in linked)}
    own = TOOL.sub("§", own)
    yield from (found[0] for pattern in (FILE, NAME, THOUGHT) for found in pattern.finditer(own))
    figures = {len(linked), *(figure for entry in linked for figure in _figures(entry))}
    for figure in FIGURE.findall(own):
        if (int(figure.replace(",", "")) if figure[0].isdigit() else numerals.count(figure)) not in figures:
            yield figure
    deeds = {deed for entry in linked for deed in _deeds(entry)}
    for deed, wording in DEEDS.items():
        if deed not in deeds and (found := re.search(rf"(?i)\b({wording})\b", own)):
            yield found[0]


def _plain(text: str) -> str:
    return " ".join(text.translate(MARKS).split())


def _texts(entry: Entry) -> Iterator[str]:
    yield from (entry.text, entry.when, entry.act, *entry.paths)
    if entry.what not in (What.ACT, What.EVENT):  # whose labels are the program's words for deeds
        yield entry.label
    if entry.what is What.METHOD:
        yield from entry.lines
    for change in entry.changes:
        yield from (str(change), *change.paths, *map(posixpath.dirname, change.paths))


def _figures(entry: Entry) -> Iterator[int]:
    yield from Counter(map(_deed, entry.changes)).values()
    yield from () if entry.count is None else (entry.count,)
    yield from map(int, re.findall(r"\b(?:part|step) (\d+)", entry.id))
    yield from (len(entry.paths),) if entry.paths else ()


def _deeds(entry: Entry) -> Iterator[str]:
    if entry.what is What.ACT:
        yield from (entry.label, *map(_deed, entry.changes)) if entry.state in CARRIED_OUT else ()
    else:
        yield from (entry.what, entry.state)
    yield from ("failed",) if entry.is_failure else ()
    yield from ("undo",) if entry.state == "undone" or entry.label == "undo" else ()


def _deed(change: Change) -> str:
    if change.kind is Kind.MOVE:
        return "rename" if posixpath.dirname(change.path) == posixpath.dirname(change.to) else "move"
    if change.kind is Kind.WRITE:
        return "change" if change.before else "create"
    return "delete" if change.kind is Kind.TRASH else change.kind
