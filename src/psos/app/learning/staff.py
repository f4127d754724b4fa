"""Calls on a course's own agent, through its door."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.learning.marking import marker
from psos.agents.learning.tutor import tutor
from psos.app.doors import Doors
from psos.app.improving.corrections import Corrections
from psos.app.improving.failures import failures_counted
from psos.core.inference.jobs import Priority
from psos.core.learning.card import Card, Overruling
from psos.core.learning.course import Course, Unit
from psos.core.learning.courses import Courses
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import Exercise, Form, Mark, Move, Try, Verdict
from psos.core.release.probation import Probation
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope


@dataclass(frozen=True)
class Staff:
    doors: Doors
    courses: Courses
    corrections: Corrections
    probation: Probation

    def door(
        self, course: Course, watch: Watch, priority: Priority = Priority.OWNER, documents: Sequence[str] = ()
    ) -> StudyDoor:
        """It opens on the domains where the course and its documents are now."""
        sources = {document for unit in self.courses.family(course).all(Unit) for document in unit.sources}
        homes = (domain.name for domain in self.doors.library.homes(sources).values())
        domains = tuple(sorted({self.courses.get(course.id).domain, *homes}))
        self.courses.confine(course, domains)
        scope = Scope(domains=domains, documents=tuple(documents or sources))
        return self.doors.for_study(scope, watch, course.agent, priority)

    def mark(self, course: Course, card: Card, answer: str, watch: Watch) -> Mark:
        """The owner's ruling on the same answer stands. What no model can be asked about goes to them."""
        for ruling in reversed(self.courses.family(course).all(Overruling)):
            if ruling.exercise.answer == card.exercise.answer and (ruling.card, ruling.answer) == (
                card.id,
                answer,
            ):
                return Mark(verdict=ruling.verdict, why="As you ruled before.", by="owner")
        try:
            return self.mark_afresh(course, card.exercise, answer, watch)
        except Cancelled:
            raise
        except PsosError as error:
            return Mark(verdict=Verdict.UNSURE, confidence=0.5, why=str(error))

    def mark_afresh(self, course: Course, exercise: Exercise, answer: str, watch: Watch) -> Mark:
        typed = exercise.but(form=Form.SHORT) if exercise.form is Form.FLASH else exercise
        if exact := marker.exactly(typed, answer):
            return exact
        door = self.door(course, watch)
        with failures_counted(self.probation, "mark", door.release.id):
            mark = marker.mark(door, typed, answer)
        if mark.by != "model":
            return mark
        self.probation.used("mark", door.release.id)
        return mark.but(release=door.release.id)

    def tutor(self, course: Course, exercise: Exercise, tries: Sequence[Try], watch: Watch) -> Move:
        try:
            return tutor.respond(self.door(course, watch), exercise, tries)
        except Cancelled:
            raise
        except PsosError:  # no model, or agents are stopped
            return tutor.respond(None, exercise, tries)
