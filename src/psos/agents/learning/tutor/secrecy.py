"""Whether some words give an exercise's answer away."""

from psos.core.learning.exercise import Exercise
from psos.text.terms import terms


def gives_away(text: str, exercise: Exercise, attempt: str = "") -> bool:
    said = f" {' '.join(terms(text))} "
    return any(f" {' '.join(terms(key))} " in said for key in (exercise.answer, *exercise.also) if terms(key))
