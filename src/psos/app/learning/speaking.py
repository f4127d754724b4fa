"""Conversation practice in a language course. What is said is not stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.learning.conversation import Exchange, converse
from psos.app.asking import checked
from psos.app.learning.staff import Staff
from psos.core.learning.card import Card
from psos.core.learning.course import Course
from psos.errors import PsosError
from psos.progress import Watch

WORDS = 8


@dataclass(frozen=True)
class Speaking:
    staff: Staff

    def say(self, course: Course, history: Sequence[tuple[str, str]], said: str, watch: Watch) -> Exchange:
        """`history` has each of the owner's lines with its reply. With nothing said, the partner opens."""
        if not course.language:
            raise PsosError(f"“{course.name}” is not a language course.")
        courses = self.staff.courses
        courses.require_no_exam(course)
        family = courses.family(course)
        cards = family.all(Card, "seen", limit=WORDS) or family.all(Card, "new", limit=WORDS)
        words = [card.exercise.answer for card in cards if card.exercise.language]
        said = checked(said) if history else said.strip()
        return converse(
            self.staff.door(course, watch), course.language, course.aim or course.name, words, history, said
        )
