"""The tutor's next move."""

from collections.abc import Sequence

from psos.core.door import Door
from psos.core.learning.exercise import Exercise, Move, Try


def respond(door: Door | None, exercise: Exercise, tries: Sequence[Try]) -> Move:
    if tries[-1].answer:
        return Move(reply="How did you get there?", strategy="ask")
    return Move(reply="What is the question asking for, in your own words?", strategy="explain back")
