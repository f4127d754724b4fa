"""A placement test, a practice session or an exam. It is stored after each move, so it survives a crash."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from psos.core.learning.card import Occasion, Review, long_id
from psos.core.learning.exercise import Mark, Try, Verdict
from psos.core.learning.recall import Grade, Recall
from psos.records import Record
from psos.vault.dossiers import Dossier

DAY_SECONDS = 24 * 3600
LONGEST_SECONDS = 600  # beyond this the owner was away


class Stage(StrEnum):
    LESSON = "lesson"
    ASKING = "asking"
    TURNED = "turned"  # a flashcard, which the owner now grades
    UNSURE = "unsure"  # the owner has chosen to compare their answer with the key
    SETTLED = "settled"
    OVER = "over"


class Turn(Record):
    """One card, put once."""

    card: str
    unit: str = ""
    review: str = Field(default_factory=long_id)
    unseen: bool = False
    repeat: bool = False  # it was missed earlier in this sitting
    transfer: bool = False
    tries: tuple[Try, ...] = ()
    shown: bool = False  # the owner asked for the answer
    own_grade: Grade | None = None  # of a flashcard
    confidence: float | None = None
    began: float = 0.0
    given: float = 0.0  # of an answer that is marked later
    settled: float = 0.0
    before: Recall = Recall()  # the card's when it was settled, so that a mark can be overruled

    @property
    def answered(self) -> int | None:
        """The place of the last try that is an answer."""
        return next((at for at in reversed(range(len(self.tries))) if self.tries[at].answer), None)

    @property
    def answer(self) -> str:
        return "" if self.answered is None else self.tries[self.answered].answer

    @property
    def mark(self) -> Mark | None:
        return None if self.answered is None else self.tries[self.answered].mark

    @property
    def is_unsure(self) -> bool:
        return bool(self.mark and self.mark.verdict is Verdict.UNSURE)

    @property
    def is_right(self) -> bool:
        if self.own_grade:
            return self.own_grade is not Grade.AGAIN
        return bool(self.mark and self.mark.verdict is Verdict.CORRECT)

    @property
    def at_once(self) -> bool:
        return self.is_right and not self.answered

    @property
    def grade(self) -> Grade:
        """To FSRS even "hard" is a pass, so what needed help counts as forgotten."""
        return self.own_grade or (Grade.GOOD if self.at_once else Grade.AGAIN)

    def marked(self, mark: Mark) -> "Turn":
        at = self.answered
        assert at is not None
        return self.but(tries=(*self.tries[:at], self.tries[at].but(mark=mark), *self.tries[at + 1 :]))

    def as_review(self, sitting: "Sitting") -> Review:
        helped = self.tries[: self.answered] if self.is_right else self.tries
        last = self.before.last
        return Review(
            id=self.review,
            made=self.settled,
            card=self.card,
            unit=self.unit,
            occasion=sitting.occasion,
            sitting=sitting.id,
            grade=self.grade,
            alone=self.at_once and not self.repeat,
            right=self.is_right,
            hints=sum(bool(one.move) for one in helped),
            shown=self.shown and not self.is_right,
            transfer=self.transfer,
            confidence=self.confidence,
            days=None if last is None else max(0.0, self.settled - last) / DAY_SECONDS,
            seconds=min(max(0.0, self.settled - self.began), LONGEST_SECONDS),
        )


class Sitting(Dossier):
    kind = "sitting"
    state: Literal["open", "examining", "ended"] = "open"
    occasion: Occasion
    turns: tuple[Turn, ...]
    at: int = 0
    subject: tuple[str, ...] = ()  # of an exam: what the assistant will not talk about while it lasts

    @property
    def title(self) -> str:
        return self.occasion.capitalize()

    @property
    def rank(self) -> float:
        return self.made

    @property
    def turn(self) -> Turn:
        return self.turns[self.at]

    def with_turn(self, turn: Turn) -> "Sitting":
        return self.but(turns=tuple(turn if old.review == turn.review else old for old in self.turns))
