"""The marks that code gives. No reason holds a word of the key."""

from psos.core.learning.exercise import Mark, Verdict

RIGHT = Mark(verdict=Verdict.CORRECT)


def right(why: str) -> Mark:
    return RIGHT.but(why=why)


def wrong(why: str = "") -> Mark:
    return Mark(verdict=Verdict.INCORRECT, why=why)


def unsure(why: str) -> Mark:
    return Mark(verdict=Verdict.UNSURE, confidence=0.5, why=why)


WRONG = wrong()
MISSPELT = right("Mind the spelling.")
GUESSES = wrong("Give one answer, not several to choose from.")
PARTIAL = wrong("That is only part of the answer.")
UNFINISHED = wrong("It is not yet in the form that was asked for.")
DENIED = wrong("That says what the answer is not.")
RESTATED = wrong("That only repeats the question.")
