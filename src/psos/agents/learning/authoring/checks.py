"""What every exercise must pass before the owner sees it."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from psos.agents.learning.authoring.settings import Tongue
from psos.core.learning.exercise import Exercise, Form
from psos.text.terms import terms, words

STEM = 5  # words that open with so many of the same letters are taken for variants


def holds(text: str, part: str) -> bool:
    """As whole words, whatever their endings."""
    return bool(wanted := " ".join(terms(part))) and f" {wanted} " in f" {' '.join(terms(text))} "


def gives_away(question: str, answer: str, tongue: Tongue) -> bool:
    """It shows the answer, its initials, or at least half of its words in some form."""
    if holds(question, answer):
        return True
    asked, wanted = terms(question), tongue.content(answer)
    capitals = [word[0] for word in answer.split() if word[0].isupper()]
    initials = "".join(capitals if len(capitals) > 1 else (word[0] for word in answer.split())).upper()
    spelt_out = answer.isupper() and answer in "".join(filter(str.isupper, question))
    if spelt_out or (len(initials) > 1 and initials in question):
        return True
    shown = sum(any(_akin(term, other) for other in asked) for term in wanted)
    return 2 * shown >= len(wanted) > 0


def _akin(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if not short.isalpha() or len(short) < STEM:
        return one == other
    return short in long or short[: STEM + 1] == long[: STEM + 1] or fuzz.ratio(one, other) >= 80


def is_sound(exercise: Exercise, quote: str, tongue: Tongue) -> bool:
    """For an exercise whose answer is copied from its quote."""
    if not holds(quote, exercise.answer) or holds(exercise.question, exercise.answer):
        return False
    if exercise.form is Form.CHOICE:
        stated = [choice for choice in exercise.choices if holds(quote, choice)]
        if stated != [exercise.answer] or len(set(map(str.casefold, exercise.choices))) < len(
            exercise.choices
        ):
            return False
    return exercise.form is Form.EXPLAIN or not gives_away(exercise.question, exercise.answer, tongue)


def repeats(exercise: Exercise, others: Iterable[Exercise]) -> bool:
    return any(
        words(exercise.question) == words(other.question) or terms(exercise.answer) == terms(other.answer)
        for other in others
    )
