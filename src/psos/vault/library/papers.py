"""Tells which entry of a bibliography describes a paper. Both must be in one domain."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from sqlalchemy import Connection

from psos.text.terms import fold
from psos.vault.library.content import Reference

PAPERS = (".pdf", ".epub")  # notes often bear the title of the paper that they are about
TELLING_CHARS = 16  # a shorter title, such as "Introduction", could be anyone's
SHORTEST_WORD = 4
TELLING_DIGITS = 7  # of a file's name, as publishers and arXiv number them
NEWEST_FIRST = """SELECT clue, entry FROM reference WHERE clue IN (SELECT value FROM json_each(?))
    ORDER BY rowid DESC"""
Entries = dict[str, list[Reference]]  # by clue
INSTITUTION = re.compile(
    r"\b(?:Organi[sz]ation|Institut|Universi|Association|Society|Committee|Commission|Council|Consortium"
    r"|Collaboration|Foundation|Agency|Ministry|Department|Cent(?:re|er)s?\b|(?:Group|Team|Office|Nations)\b)"
)


@dataclass(frozen=True)
class Paper:
    credit: Reference  # what the file itself says
    paths: Sequence[str]

    def clues(self) -> list[str]:
        """The surest first."""
        names = [PurePath(path) for path in self.paths]
        titles = [self.credit.title, *(name.stem for name in names)]
        return [
            *(f"file {_ending(path, parts)}" for parts in (2, 1) for path in self.paths),
            *([f"doi {self.credit.doi}"] if self.credit.doi else []),
            *(_title_clues(titles) if any(name.suffix.lower() in PAPERS for name in names) else []),
        ]

    def described(self, entries: Entries) -> Reference:
        """Its own credit, with whatever an entry knows in its place."""
        for clue in self.clues():
            fitting = [entry for entry in entries.get(clue, ()) if not self._contradicts(entry, clue)]
            if fitting and len({_letters(entry.title) for entry in fitting}) == 1:
                return self.credit.but(**{field: value for field, value in fitting[0] if value})
        return self.credit

    def _contradicts(self, entry: Reference, clue: str) -> bool:
        """A preprint has a DOI of its own, so only a namesake is ruled out by one."""
        return clue.startswith("title") and bool(entry.doi) and self.credit.doi not in ("", entry.doi)


def surnames(authors: Sequence[str]) -> str:
    """As a paper is cited: "Curie and Joliot", "Vaswani et al."."""
    names = [_surname(author) for author in authors[:3]]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


def list_entries(connection: Connection, bibliography: str, references: Iterable[Reference]) -> bool:
    """In place of those that it had. Returns whether it has or had any."""
    had = connection.exec_driver_sql("DELETE FROM reference WHERE bibliography = ?", (bibliography,)).rowcount
    entries = defaultdict(list)
    for reference in references:
        for clue in set(_clues(reference)):
            entries[clue].append(reference.model_dump(exclude={"files"}))
    if rows := [(clue, bibliography, json.dumps(alike)) for clue, alike in entries.items()]:
        connection.exec_driver_sql("INSERT INTO reference (clue, bibliography, entry) VALUES (?, ?, ?)", rows)
    return bool(had or rows)


def entries_for(connection: Connection, papers: Collection[Paper]) -> Entries:
    clues = json.dumps([clue for paper in papers for clue in paper.clues()])
    entries: Entries = defaultdict(list)
    for clue, alike in connection.exec_driver_sql(NEWEST_FIRST, (clues,)):
        entries[clue] += map(Reference.model_validate, json.loads(alike))
    return entries


def _clues(entry: Reference) -> Iterator[str]:
    """A library is often moved, so the ends of paths are compared. "paper.pdf" alone proves nothing."""
    own = _words(" ".join((entry.key, entry.title, *entry.authors, entry.doi)))
    for file in entry.files:
        name = _ending(file, 1)
        stem = name.rpartition(".")[0]
        if name != _ending(file, 2):
            yield f"file {_ending(file, 2)}"
        is_numbered = sum(map(str.isdigit, stem)) >= TELLING_DIGITS
        if is_numbered or own & _words(stem) or _letters(stem) == _letters(entry.key):
            yield f"file {name}"
    if entry.doi:
        yield f"doi {entry.doi}"
    yield from _title_clues([entry.title])


def _title_clues(titles: Iterable[str]) -> list[str]:
    return [f"title {letters}" for letters in map(_letters, titles) if len(letters) >= TELLING_CHARS]


def _ending(path: str, parts: int) -> str:
    return "/".join(re.split(r"[/\\]+", fold(path))[-parts:])


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))


def _words(text: str) -> set[str]:
    return set(re.findall(rf"[^\W\d_]{{{SHORTEST_WORD},}}|\d{{{SHORTEST_WORD},}}", fold(text)))


def _surname(author: str) -> str:
    """With its particles, as in "van Beethoven", and without a "Jr". An institution keeps its whole name."""
    if INSTITUTION.search(author):
        return author
    names = re.sub(r",? (?:Jr|Sr|II|III)\.?$", "", author).split()
    first = next((at for at, name in enumerate(names[1:], 1) if name.islower()), len(names) - 1)
    return " ".join(names[first:])
