"""Between Anki's schedule and log, and our recall and reviews."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from psos.core.learning.anki.collection import DAY, Entry, Slip, Stage
from psos.core.learning.card import Card, Occasion, Review
from psos.core.learning.recall import RETRY, Grade, Recall

LEARNING, REVIEW, RELEARNING, CRAMMING, MANUAL = range(5)  # the types of entry
START_FACTOR = 2500
MIDDLING = 5.0  # difficulty
LATEST = 32_000_000_000  # about the year 3000. Times past it are taken to be it.
NUDGE_MS = 5000  # an export moves an entry a little if another has its millisecond
_RETRY_IVL = -int(RETRY[0].total_seconds())


class Memory(BaseModel):
    """What Anki notes on a card when it schedules by FSRS."""

    s: Annotated[float, Field(gt=0, le=1e6)]
    d: Annotated[float, Field(ge=1, le=10)]


def _time(seconds: float) -> float:
    return min(max(seconds, 0), LATEST)


def recall_of(slip: Slip) -> Recall:
    """Due when Anki has it due."""
    if slip.type == Stage.NEW:
        return Recall()
    answers = [entry for entry in slip.log if entry.is_answer]
    last = _time(answers[-1].id / 1000 if answers else slip.due - max(slip.ivl, 0) * DAY)
    try:
        memory = Memory.model_validate_json(slip.data)
        stability, difficulty = memory.s, memory.d
    except ValidationError:
        past = replayed(slip.log)
        stability, difficulty = past.stability or min(max(slip.ivl, 1), 36_500), past.difficulty or MIDDLING
    stage = slip.type if slip.type in (Stage.LEARNING, Stage.RELEARNING) else Stage.REVIEW.value
    step = None if stage == Stage.REVIEW else 0
    return Recall(
        stage=stage, step=step, stability=stability, difficulty=difficulty, due=_time(slip.due), last=last
    )


def replayed(log: Iterable[Entry]) -> Recall:
    """Anki leaves the factor at 0 for cramming, which does not count, and where a card was reset."""
    recall = Recall()
    for entry in log:
        if entry.is_answer and (entry.type != CRAMMING or entry.factor):
            recall = recall.after(Grade(entry.ease), _time(entry.id / 1000))
        elif entry.type == MANUAL and not entry.factor and not entry.ivl:
            recall = Recall()
    return recall


def reviews_of(card: Card, fresh: Sequence[Entry], log: Sequence[Entry]) -> Iterator[Review]:
    """For those of its `log` that are `fresh`, and are answers."""
    wanted, previous = set(fresh), None
    for entry in (entry for entry in log if entry.is_answer):
        at, right = _time(entry.id / 1000), entry.ease != Grade.AGAIN
        if entry in wanted:
            yield Review(
                id=f"{card.id}-{entry.id:x}",
                made=at,
                card=card.id,
                unit=card.unit,
                occasion=Occasion.IMPORTED,
                grade=Grade(entry.ease),
                alone=right,
                right=right,
                days=None if previous is None else (at - previous) / DAY,
                seconds=max(entry.time, 0) / 1000,
            )
        previous = at


def compared(incoming: Sequence[Entry], known: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The entries that only the first has, and those that only the second has."""
    unmatched, ours = {entry[:2]: entry for entry in incoming}, []
    for entry in known:
        if not unmatched.pop(entry[:2], None):
            ours.append(entry)
    fresh = []
    for entry in unmatched.values():
        if same := next((o for o in ours if o.ease == entry.ease and 0 <= entry.id - o.id < NUDGE_MS), None):
            ours.remove(same)
        else:
            fresh.append(entry)
    return fresh, ours


def with_answers(log: Sequence[Entry], answers: Sequence[tuple[float, int, float]]) -> list[Entry]:
    """A log, with the answers that were given here: each a time, a grade and the seconds taken."""
    here = [
        Entry(int(at * 1000), grade, 0, 0, START_FACTOR, int(took * 1000), 0) for at, grade, took in answers
    ]
    whole, recall, interval, ours = [], Recall(), 0, set(here)
    for entry in sorted([*log, *here]):
        if here and entry.is_answer:
            kind, at = recall.stage - Stage.LEARNING, _time(entry.id / 1000)
            recall = recall.after(Grade(entry.ease), at)
            if entry in ours:
                days = round((recall.due - at) / DAY)
                entry = entry._replace(ivl=days or _RETRY_IVL, last_ivl=interval, type=kind)
        whole.append(entry)
        interval = entry.ivl
    return whole


def rescheduled(slip: Slip, card: Card, created: int, now: int) -> Slip:
    """As the card is scheduled here. The slip has its whole log already."""
    recall = card.recall
    if recall.last is None or recall.stability is None or recall.difficulty is None:
        return slip.but(mod=now, type=Stage.NEW, due=card.position, by_day=False, ivl=0, data="").queued()
    by_day = recall.stage == Stage.REVIEW
    answers = [entry for entry in slip.log if entry.is_answer]
    return slip.but(
        mod=now,
        type=recall.stage,
        due=int(recall.due - (recall.due - created) % DAY if by_day else recall.due),
        by_day=by_day,
        ivl=0 if recall.stage == Stage.LEARNING else max(1, round((recall.due - recall.last) / DAY)),
        factor=slip.factor or START_FACTOR,
        reps=len(answers),
        lapses=sum(entry.ease == Grade.AGAIN and entry.type == REVIEW for entry in answers),
        left=0 if by_day else 1,
        data=json.dumps({"s": round(recall.stability, 4), "d": round(recall.difficulty, 3)}),
    ).queued()
