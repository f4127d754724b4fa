"""When to ask again, by the FSRS library with its default parameters. Times are seconds since 1970."""

from datetime import UTC, datetime, timedelta
from enum import IntEnum

import fsrs

from psos.records import Record

RETRY = (timedelta(minutes=10),)
_SCHEDULER = fsrs.Scheduler(learning_steps=RETRY, relearning_steps=RETRY)


class Grade(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


class Recall(Record):
    stage: int = fsrs.State.Learning.value
    step: int | None = 0
    stability: float | None = None  # in days
    difficulty: float | None = None
    due: float = 0.0
    last: float | None = None

    def after(self, grade: Grade, at: float) -> "Recall":
        # A last review that lies ahead was made before the clock was put back.
        earlier = self.but(last=min(self.last, at)) if self.last else self
        card, _ = _SCHEDULER.review_card(earlier._card(), fsrs.Rating(grade), _utc(at))
        return Recall(
            stage=card.state.value,
            step=card.step,
            stability=card.stability,
            difficulty=card.difficulty,
            due=card.due.timestamp(),
            last=at,
        )

    def chance(self, at: float) -> float:
        """That it would be recalled."""
        return _SCHEDULER.get_card_retrievability(self._card(), _utc(at))

    def _card(self) -> fsrs.Card:
        last = None if self.last is None else _utc(self.last)
        return fsrs.Card(
            0, fsrs.State(self.stage), self.step, self.stability, self.difficulty, _utc(self.due), last
        )


def _utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
