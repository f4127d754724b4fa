"""Marks one answer."""

from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import MOST_ANSWER_CHARS, Exercise, Mark, Verdict
from psos.errors import PsosError
from psos.text.terms import words


def exactly(exercise: Exercise, answer: str) -> Mark | None:
    """None if only a model, or running the code, can tell."""
    if not answer.strip():
        raise PsosError("The answer is empty. Type one, or ask for a hint.")
    if len(answer) > MOST_ANSWER_CHARS:
        raise PsosError(f"An answer has at most {MOST_ANSWER_CHARS:,} characters.")
    if any(words(answer) == words(key) for key in (exercise.answer, *exercise.also)):
        return Mark(verdict=Verdict.CORRECT)
    return Mark(verdict=Verdict.INCORRECT) if len(words(exercise.answer)) < 4 else None


def mark(door: StudyDoor, exercise: Exercise, answer: str) -> Mark:
    return exactly(exercise, answer) or Mark(verdict=Verdict.UNSURE, confidence=0.5)
