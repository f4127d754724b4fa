"""An exercise with its place in the schedule, and the history of its answers."""

import secrets
from enum import StrEnum
from typing import Literal

from pydantic import Field

from psos.core.learning.exercise import Exercise, Mark, Verdict
from psos.core.learning.recall import Grade, Recall
from psos.vault.dossiers import Dossier


def long_id() -> str:
    """There can be millions."""
    return secrets.token_hex(8)


POSITIONS_PER_UNIT = 1000


class Occasion(StrEnum):
    PLACEMENT = "placement"
    PRACTICE = "practice"
    EXAM = "exam"
    IMPORTED = "imported"


class Card(Dossier):
    """ "reserved" is kept unseen for an exam. "stale" quotes words that its document no longer has."""

    kind = "card"
    id: str = Field(default_factory=long_id)
    state: Literal["new", "seen", "reserved", "suspended", "rejected", "stale"] = "new"
    unit: str = ""
    position: int = 0  # among the course's new cards
    exercise: Exercise
    recall: Recall = Recall()
    missed: bool = False  # when it was last asked, other than straight after its answer
    noted: bool = False  # it is stale, and the owner has updated the course since
    edited: bool = False  # by the owner
    # Attachments of the course, by their digests.
    question_images: tuple[str, ...] = ()
    answer_images: tuple[str, ...] = ()
    note: str = ""  # the imported note that it was made from

    @property
    def title(self) -> str:
        return self.exercise.question[:80]

    @property
    def rank(self) -> float:
        return self.recall.due if self.state == "seen" else self.position


class Review(Dossier):
    """One card, answered once, at `made`. It holds no text, so nothing that is forgotten takes it along."""

    kind = "review"
    id: str = Field(default_factory=long_id)
    card: str
    unit: str = ""
    occasion: Occasion = Occasion.PRACTICE
    sitting: str = ""
    grade: Grade
    alone: bool  # right at the first try, with no help
    right: bool  # in the end, without being shown the answer
    hints: int = 0
    shown: bool = False  # the owner asked for the answer
    transfer: bool = False
    confidence: float | None = None  # the owner's, in an exam
    days: float | None = None  # since the card's last review
    seconds: float = 0.0

    @property
    def rank(self) -> float:
        return self.made


class Overruling(Dossier):
    """A mark that the owner corrected. It is a regression case for the marker."""

    kind = "corrected mark"
    card: str
    exercise: Exercise
    answer: str
    was: Mark
    verdict: Verdict

    @property
    def title(self) -> str:
        return self.exercise.question[:80]
