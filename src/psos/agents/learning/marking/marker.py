"""Marks one answer."""

from psos.agents.learning.marking.exact import keys_of, mark_text
from psos.agents.learning.marking.python import mark_code
from psos.agents.learning.marking.scoring import score
from psos.agents.learning.marking.verdicts import unsure
from psos.agents.learning.marking.wording import tidy
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import MOST_ANSWER_CHARS, Exercise, Mark
from psos.errors import PsosError


class NoAnswer(PsosError):
    """It is empty, or too long to be one."""


def exactly(exercise: Exercise, answer: str) -> Mark | None:
    """None if only a model, or running the code, can tell."""
    if len(answer) > MOST_ANSWER_CHARS:
        raise NoAnswer(f"An answer has at most {MOST_ANSWER_CHARS:,} characters.")
    if not tidy(answer):
        raise NoAnswer("The answer is empty.")
    if exercise.tests:
        return None
    return mark_text(exercise, answer) if keys_of(exercise) else unsure("There is no key to mark it against.")


def mark(door: StudyDoor, exercise: Exercise, answer: str) -> Mark:
    if exact := exactly(exercise, answer):
        return exact
    return mark_code(door, exercise, answer) if exercise.tests else score(door, exercise, answer)
