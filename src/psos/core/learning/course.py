"""A course, and the units of its curriculum."""

from typing import Literal

from psos.core.sources import Citation
from psos.records import Record
from psos.vault.dossiers import Dossier


class Course(Dossier):
    """The parent of its units, cards, reviews and sittings. It holds no word of its documents.

    So it outlives a document that is forgotten, and its review history does too.
    """

    kind = "course"
    state: Literal["active", "paused"] = "active"
    name: str
    aim: str = ""  # what the owner wants to be able to do
    origin: Literal["documents", "topic", "starter", "anki", "tasks"] = "documents"
    language: str = ""  # the one that is being learnt
    units: tuple[str, ...] = ()  # all that it has had
    new_per_day: int = 8

    @property
    def title(self) -> str:
        return self.name

    @property
    def agent(self) -> str:
        """Profiles lie outside the domains, so the name tells nothing of the subject."""
        return f"course-{self.id}"


class Stretch(Record):
    """Part of a document's text."""

    document: str
    start: int
    end: int


class Outline(Record):
    name: str
    outcome: str = ""  # what the owner will be able to do
    stretches: tuple[Stretch, ...] = ()  # none, in a course from a topic
    needs: tuple[int, ...] = ()  # the positions of earlier units that it builds on


class Lesson(Record):
    text: str = ""  # Markdown, in which "[n]" cites citations[n - 1]
    citations: tuple[Citation, ...] = ()


class Unit(Dossier):
    kind = "unit"
    # "drafted" has a lesson and the exercises that are quick to make. "ready" has the model's too.
    # "outdated" waits to be outlined again, as its document has changed.
    state: Literal["planned", "drafted", "ready", "outdated"] = "planned"
    position: int
    outline: Outline
    lesson: Lesson = Lesson()
    known: bool = False  # by the placement test
    taught: bool = False  # its lesson has been shown
    digest: str = ""  # of its document, when it was outlined

    @property
    def title(self) -> str:
        return self.outline.name

    @property
    def rank(self) -> float:
        return self.position
