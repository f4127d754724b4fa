"""What each course has ready for today."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from psos.core.learning import choosing
from psos.core.learning.card import Card, Occasion, Review
from psos.core.learning.course import Course, Unit
from psos.core.learning.courses import Courses
from psos.core.learning.sitting import DAY_SECONDS, Sitting
from psos.vault.dossiers import Dossiers
from psos.vault.family import Family
from psos.vault.vault import Vault

LOOKED_AT = 600  # of the new cards: more than a course from documents has
EXAM_AFTER_CARDS, EXAM_EVERY_DAYS = 12, 14


@dataclass(frozen=True)
class Ready:
    course: Course
    due: int
    new: int  # that today's session would introduce
    next_due: float | None  # if none is due now
    unfinished: Sitting | None
    wants_placement: bool
    wants_exam: bool
    preparing: int  # units that have no exercises yet

    @property
    def has_work(self) -> bool:
        is_due = self.course.state == "active" and (self.due or self.new or self.wants_exam)
        return bool(is_due or self.unfinished)

    def __str__(self) -> str:
        if sitting := self.unfinished:
            total = len(sitting.turns)
            return f"{sitting.title} unfinished, at question {min(sitting.at + 1, total)} of {total}"
        if self.wants_placement:
            return "Start with the placement test"
        parts = [f"{self.due:,} to review"] * bool(self.due) + [f"{self.new} new"] * bool(self.new)
        parts += ["time for an exam"] * self.wants_exam
        if parts:
            return ", ".join(parts).capitalize()
        if self.preparing:
            return "Being prepared"
        later = self.next_due and datetime.fromtimestamp(self.next_due).astimezone()
        return (
            f"Done for now. Next review: {later:%a} {later.day} {later:%b, %H:%M}"
            if later
            else "Nothing is due"
        )


class Timetable:
    def __init__(self, vault: Vault, courses: Courses) -> None:
        self._courses, self._sittings = courses, Dossiers(vault, Sitting)

    def all(self, now: float) -> list[Ready]:
        return [self.of(course, now) for course in self._courses.all()]

    def of(self, course: Course, now: float) -> Ready:
        family = self._courses.family(course)
        units, seen = family.all(Unit), family.count(Card, "seen")
        soonest = family.all(Card, "seen", limit=1)
        recent = self._sittings.all(parent=course.id, since=now - EXAM_EVERY_DAYS * DAY_SECONDS)
        is_fresh = course.origin != "anki" and not seen and not family.count(Sitting, "ended")
        return Ready(
            course,
            due=family.count(Card, "seen", upto=now) + len(_misdated(family, now)),
            new=len(self._new(course, units, now)),
            next_due=soonest[0].recall.due if soonest and soonest[0].recall.due > now else None,
            unfinished=self.unfinished(course),
            wants_placement=is_fresh and bool(self.cards(course, Occasion.PLACEMENT, now)),
            wants_exam=seen >= EXAM_AFTER_CARDS
            and bool(course.origin == "anki" or family.count(Card, "reserved"))
            and not any(sitting.occasion is Occasion.EXAM for sitting in recent),
            preparing=sum(unit.state in ("planned", "outdated") for unit in units),
        )

    def unfinished(self, course: Course) -> Sitting | None:
        return next(iter(self._courses.family(course).all(Sitting, "open", "examining")), None)

    def cards(self, course: Course, occasion: Occasion, now: float, more: bool = False) -> list[Card]:
        """With `more`, the day's limit on new cards starts again."""
        family = self._courses.family(course)
        units = family.all(Unit)
        if occasion is Occasion.PRACTICE:
            due = family.all(Card, "seen", upto=now, limit=choosing.MOST_DUE)
            due = (due + _misdated(family, now))[: choosing.MOST_DUE]
            return due + self._new(course, units, now, more)[: choosing.MOST_DUE - len(due) // 2]
        new = family.all(Card, "new", limit=LOOKED_AT)
        if occasion is Occasion.PLACEMENT:
            return choosing.for_placement(units, new)
        if course.origin == "anki":  # no lesson has taught its new cards
            return choosing.exam_of(family.all(Card, "seen", limit=LOOKED_AT))
        placed = {turn.card for sitting in family.all(Sitting) for turn in sitting.turns if turn.began}
        reserved = family.all(Card, "reserved", limit=LOOKED_AT)
        # The owner can read the keys of new cards, so those only fill up an exam that would be too short.
        if len(unseen := choosing.for_exam(units, reserved, [])) < choosing.EXAM_LENGTH // 2:
            unseen = choosing.for_exam(units, reserved, [card for card in new if card.id not in placed])
        return unseen or choosing.exam_of(family.all(Card, "seen", limit=LOOKED_AT))

    def _new(self, course: Course, units: list[Unit], now: float, more: bool = False) -> list[Card]:
        family, most = self._courses.family(course), course.new_per_day
        midnight = datetime.fromtimestamp(now).astimezone().replace(hour=0, minute=0, second=0).timestamp()
        for sitting in () if more else self._sittings.all(parent=course.id, since=midnight):
            if sitting.occasion is Occasion.PRACTICE and sitting.made <= now:
                most -= sum(turn.unseen and bool(turn.settled) for turn in sitting.turns)
        if not any(unit.outline.needs or unit.known for unit in units):
            return family.all(Card, "new", limit=max(0, most))
        return choosing.to_introduce(units, family.all(Card, "new", limit=LOOKED_AT), _shaky(family), most)


def _shaky(family: Family) -> set[str]:
    """The units in which most cards were missed when they were last asked."""
    lead = defaultdict[str, int](int)
    for unit, missed in family.fields(Card, ("unit", "missed"), "seen"):
        lead[unit] += -1 if missed else 1
    return {unit for unit, count in lead.items() if count < 0}


def _misdated(family: Family, now: float) -> list[Card]:
    """Some cards that were last studied while the clock ran ahead. They count as due."""
    ahead = now + DAY_SECONDS
    ids = {card for (card,) in family.fields(Review, ("card",), "", since=ahead)[:LOOKED_AT]}
    cards = family.among(Card, ids).values() if ids else ()
    return [card for card in cards if card.state == "seen" and (card.recall.last or 0) >= ahead]
