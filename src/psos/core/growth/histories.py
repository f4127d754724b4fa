"""Reads a course's reviews and cards. They may be very many, so what is reckoned from all is kept."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from operator import itemgetter
from typing import Generic, TypeVar

from psos.core.growth.dependence import PERIOD
from psos.core.growth.fading import Trace
from psos.core.growth.progress import CourseProgress, course_progress
from psos.core.growth.results import DAY, Result, Source, without_repeats
from psos.core.learning.card import Card, Occasion, Overruling, Review
from psos.core.learning.exercise import Form
from psos.core.tasks.task import Mode
from psos.vault.family import Family
from psos.vault.vault import Vault

T = TypeVar("T")
FIELDS = (
    "made",
    "card",
    "occasion",
    "alone",
    "right",
    "unit",
    "sitting",
    "hints",
    "shown",
    "confidence",
    "days",
)
OCCASIONS = {
    Occasion.PLACEMENT: (Source.MARKED, Mode.EXAMINER),
    Occasion.PRACTICE: (Source.MARKED, Mode.TUTOR),
    Occasion.EXAM: (Source.EXAM, Mode.EXAMINER),
    Occasion.IMPORTED: (Source.IMPORTED, None),
}
ANY_REVIEW = ""  # the state that they all have. Naming it lets the index serve.
KEPT_SECONDS = 3600


@dataclass(frozen=True)
class History:
    """By unit. Under "" is the whole course."""

    results: dict[str, list[Result]]  # the recent ones, and each card's latest
    traces: dict[str, list[Trace]]
    progress: CourseProgress


class _Kept(Generic[T]):
    def __init__(self) -> None:
        self._found: dict[str, tuple[Hashable, T]] = {}
        self._reckoning = threading.Lock()  # so that two views do not both read it all

    def get(self, course: str, version: Hashable, reckon: Callable[[], T]) -> T:
        with self._reckoning:
            if not (found := self._found.get(course)) or found[0] != version:
                found = self._found[course] = version, reckon()
        return found[1]


class Histories:
    def __init__(self, vault: Vault) -> None:
        self._vault, self._whole, self._flashcards = vault, _Kept[History](), _Kept[set[str]]()

    def recent(self, course: str, now: float) -> list[Result]:
        """Enough to judge dependence."""
        return self._results(Family(self._vault, course), now - 2 * PERIOD - DAY)

    def whole(self, course: str, now: float) -> History:
        family = Family(self._vault, course)
        hour = now // KEPT_SECONDS * KEPT_SECONDS
        version = (
            hour,
            family.count(Review),
            family.count(Overruling),
            family.count(Card, "seen"),
            hash(tuple(family.fields(Review, FIELDS, ANY_REVIEW, since=hour - DAY))),
        )
        return self._whole.get(course, version, lambda: self._read(family, now))

    def _read(self, family: Family, now: float) -> History:
        history, traces, results = self._results(family), defaultdict(list), defaultdict(list)
        cards = family.fields(Card, ("unit", "recall.stability", "recall.last", "missed"), "seen")
        for unit, stability, last, missed in cards:
            # The scheduler puts any card at 100% on the day that it was seen, even one that was missed.
            for part in {"", unit} if stability and last and not missed else ():
                traces[part].append(Trace(stability, last))
        latest = {(result.item, result.source, result.mode): result for result in history}
        for result in history:
            if result.at > now - 2 * PERIOD or latest[result.item, result.source, result.mode] is result:
                for part in {"", result.unit}:
                    results[part].append(result)
        return History(dict(results), dict(traces), course_progress(history, traces[""], now))

    def _results(self, family: Family, since: float | None = None) -> list[Result]:
        rows = sorted(family.fields(Review, FIELDS, ANY_REVIEW, since=since), key=itemgetter(0))
        flashcards = self._flashcards_of(family) if any(row[2] != Occasion.IMPORTED for row in rows) else ()
        found = []
        for at, card, occasion, *outcome in rows:
            outcome.append(occasion == Occasion.PLACEMENT)
            source, mode = OCCASIONS[occasion]
            source = Source.SELF_GRADED if mode and card in flashcards else source
            found.append(Result(at, card, source, mode, *outcome))
        return list(without_repeats(found))

    def _flashcards_of(self, family: Family) -> set[str]:
        def read() -> set[str]:
            return {card for card, form in family.fields(Card, ("id", "exercise.form")) if form == Form.FLASH}

        return self._flashcards.get(family.parent, family.count(Card), read)
