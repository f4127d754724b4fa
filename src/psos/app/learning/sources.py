"""Keeps a course true to its documents, which may be changed, deleted or forgotten."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from psos.core.learning.card import Card
from psos.core.learning.course import Course, Lesson, Unit
from psos.core.learning.courses import Courses
from psos.text.counting import counted
from psos.vault.library.documents import Document
from psos.vault.library.library import Library, Scope


class Sources:
    def __init__(self, courses: Courses, library: Library) -> None:
        self._courses, self._library = courses, library

    def of(self, course: Course) -> list[Document]:
        """Without those in a domain that cannot be opened."""
        ids = self._ids(course)
        domains = tuple({domain.name for domain in self._library.homes(ids).values()})
        return self._library.documents(Scope(domains=domains, documents=ids)) if domains else []

    def check(self, course: Course) -> None:
        """Sets aside the exercises whose quotes the library's version no longer has. Their history stays."""
        family = self._courses.family(course)
        with self._courses.changing:
            units = family.all(Unit)
            for document in self.of(course):
                if behind := [unit for unit in units if _is_behind(unit, document)]:
                    text = self._library.home(document).text(document.id)
                    cards = (card for card in family.all(Card) if document.id in card.sources)
                    family.put(
                        *(u.but(state="outdated", lesson=Lesson(), digest=document.digest) for u in behind),
                        *(_found_again(card, document, text) for card in cards),
                    )

    def note_changes(self, course: Course) -> str:
        """Says what was set aside, for the last time."""
        family = self._courses.family(course)
        with self._courses.changing:
            stale = [card.but(noted=True) for card in family.all(Card, "stale") if not card.noted]
            family.put(*stale)
        return _set_aside(len(stale)) if stale else ""

    def notices(self, course: Course) -> list[str]:
        return list(self._notices(course))

    def _ids(self, course: Course) -> tuple[str, ...]:
        return tuple(
            {document for unit in self._courses.family(course).all(Unit) for document in unit.sources}
        )

    def _notices(self, course: Course) -> Iterator[str]:
        self.check(course)
        family = self._courses.family(course)
        if lost := len(set(course.units) - {unit.id for unit in family.all(Unit)}):
            yield (
                f"A source was removed from the library, and took {counted(lost, 'unit')} with it. "
                "Your review history is kept."
            )
        if stale := sum(not noted for (noted,) in family.fields(Card, ("noted",), "stale")):
            yield _set_aside(stale)
        if len(documents := self.of(course)) < len(self._ids(course)):
            yield "A source is in a domain that cannot be opened. The exercises from it are still here."
        for document in documents:
            if not (files := [Path(path) for path in document.paths if Path(path).is_file()]):
                yield f"{document.name} has been deleted or moved. The course uses the library's copy."
            elif all(_differs(file, document, course.made) for file in files):
                yield f"{document.name} has changed on disk. Update the course to follow it."


def _set_aside(count: int) -> str:
    return (
        f"A source has changed, so I set aside {counted(count, 'exercise')} that it no longer "
        "bears out. Your review history is kept."
    )


def _is_behind(unit: Unit, document: Document) -> bool:
    """An identical file may also have taken its document's place."""
    is_elsewhere = unit.state != "outdated" and any(s.document != document.id for s in unit.outline.stretches)
    return document.id in unit.sources and (unit.digest != document.digest or is_elsewhere)


def _found_again(card: Card, document: Document, text: str) -> Card:
    if not (citation := card.exercise.citation):
        return card
    if (start := text.find(citation.quote)) < 0:
        return card if card.edited or card.state == "rejected" else card.but(state="stale")
    page = sum(first <= start for first in document.pages) or None
    moved = citation.but(document=document.id, start=start, page=page, dated=document.dated)
    state = card.state if card.state != "stale" else "seen" if card.recall.last else "new"
    return card.but(state=state, noted=False, exercise=card.exercise.but(citation=moved))


def _differs(file: Path, document: Document, since: float) -> bool:
    try:
        if (status := file.stat()).st_size != document.size:
            return True
        return status.st_mtime > since and hashlib.sha256(file.read_bytes()).hexdigest() != document.digest
    except OSError:
        return False
