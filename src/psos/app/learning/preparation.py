"""Has a course's agent write its lessons and exercises, a unit at a time, behind the owner's own work."""

import threading
from collections.abc import Iterable, Sequence

from psos.agents.learning.authoring import author
from psos.agents.learning.authoring.curriculum import TooThin
from psos.agents.learning.authoring.wish import Wish
from psos.app.learning.sources import Sources
from psos.app.learning.staff import Staff
from psos.core.inference.jobs import Priority
from psos.core.learning.card import Card
from psos.core.learning.course import Course, Outline, Unit
from psos.core.learning.exercise import Exercise
from psos.core.sources import Source
from psos.progress import Watch
from psos.text.terms import words
from psos.vault.library.documents import Document

CARDS_PER_UNIT = 1000  # in a card's position
RESERVED_EVERY = 4
UNFINISHED = ("planned", "outdated", "drafted")


def wish_of(course: Course) -> Wish:
    return Wish(course.name, course.aim, course.language)


def unit_of(outline: Outline, position: int, documents: Sequence[Document]) -> Unit:
    own = [d for d in documents if d.id in {stretch.document for stretch in outline.stretches}]
    digest = own[0].digest if own else ""
    return Unit(position=position, outline=outline, sources=frozenset(d.id for d in own), digest=digest)


class Preparation:
    def __init__(self, staff: Staff, sources: Sources) -> None:
        self._staff, self._courses, self._sources = staff, staff.courses, sources
        self._one_unit = threading.Lock()

    def unfinished(self) -> list[Course]:
        """Not those in an exam, whose documents are closed."""
        return [
            course
            for course in self._courses.all()
            if course.state == "active"
            and self._courses.family(course).count(Unit, *UNFINISHED)
            and not self._courses.is_in_exam(course)
        ]

    def draft(self, course: Course, watch: Watch) -> None:
        """Gives each unit its lesson and the exercises that are quick to make."""
        self._sources.check(course)
        family = self._courses.family(course)
        for document in self._sources.of(course):
            with self._one_unit:
                self._outline_again(course, document, watch)
        planned, wish = family.all(Unit, "planned"), wish_of(course)
        for done, unit in enumerate(planned):
            watch.report("Writing lessons", done, len(planned))
            with self._one_unit:
                if family.among(Unit, [unit.id]).get(unit.id) == unit:
                    door = self._staff.door(course, watch, Priority.BACKGROUND, tuple(unit.sources))
                    lesson = author.lesson(door, wish, unit.outline)
                    self._add(course, unit, author.quick_exercises(door, wish, unit.outline, lesson))
                    self._change(course, unit, state="drafted", lesson=lesson)

    def finish(self, course: Course, watch: Watch, most_units: int | None = None) -> None:
        """Drafts, and then adds the exercises that the model writes."""
        self.draft(course, watch)
        family, wish = self._courses.family(course), wish_of(course)
        drafted = sorted(family.all(Unit, "drafted"), key=lambda unit: unit.known)[:most_units]
        for done, unit in enumerate(drafted):
            watch.report("Writing more exercises", done, len(drafted))
            with self._one_unit:
                if unit.id in {still.id for still in family.all(Unit, "drafted")}:
                    door = self._staff.door(course, watch, Priority.BACKGROUND, tuple(unit.sources))
                    have = [card.exercise for card in family.all(Card) if card.unit == unit.id]
                    for exercise in author.written_exercises(door, wish, unit.outline, have, unit.lesson):
                        self._add(course, unit, [exercise])
                    self._change(course, unit, state="ready")

    def _add(self, course: Course, unit: Unit, exercises: Iterable[Exercise]) -> None:
        """Not one that the course has, or that the owner has rejected."""
        family = self._courses.family(course)
        with self._courses.changing:
            if not self._current(course, unit):
                return
            had = family.fields(Card, ("unit", "exercise.question", "state"))
            asked = {tuple(words(question)) for _, question, state in had if state != "stale"}
            count, cards = sum(of == unit.id for of, _, _ in had), []
            for exercise in exercises:
                if (question := tuple(words(exercise.question))) not in asked:
                    asked.add(question)
                    count += 1
                    is_for_exams = exercise.transfer or (
                        count % RESERVED_EVERY == 0 and not (exercise.language or exercise.solution)
                    )
                    cards.append(
                        Card(
                            state="reserved" if is_for_exams else "new",
                            unit=unit.id,
                            position=unit.position * CARDS_PER_UNIT + count,
                            exercise=exercise,
                            sources=unit.sources,
                        )
                    )
            family.put(*cards)

    def _change(self, course: Course, unit: Unit, **changes: object) -> None:
        with self._courses.changing:
            if current := self._current(course, unit):
                self._courses.family(course).put(current.but(**changes))

    def _current(self, course: Course, unit: Unit) -> Unit | None:
        """None if its document has changed or gone while the agent was writing."""
        self._sources.check(course)
        found = self._courses.family(course).among(Unit, [unit.id]).get(unit.id)
        return found if found and found.digest == unit.digest else None

    def _outline_again(self, course: Course, document: Document, watch: Watch) -> None:
        """A unit that keeps its name keeps its place and history. One that is gone keeps its history."""
        family = self._courses.family(course)
        if not (old := [unit for unit in family.all(Unit, "outdated") if document.id in unit.sources]):
            return
        door = self._staff.door(course, watch, Priority.BACKGROUND, (document.id,))
        try:
            outlines = author.outline(door, wish_of(course), [Source.of(document)])
        except TooThin:
            outlines = []
        units, position = [], 1 + max(unit.position for unit in family.all(Unit))
        for outline in outlines:
            if same := next((unit for unit in old if unit.outline.name == outline.name), None):
                old.remove(same)
                units.append(same.but(state="planned", outline=outline.but(needs=same.outline.needs)))
            else:
                units.append(unit_of(outline.but(needs=()), position + len(units), [document]))
        units += [unit.but(state="ready", outline=unit.outline.but(stretches=())) for unit in old]
        with self._courses.changing:
            course = self._courses.get(course.id)
            family.put(
                course.but(units=tuple(dict.fromkeys((*course.units, *(u.id for u in units))))), *units
            )
