"""Tells what is said to the tutor from an answer. Only an answer is marked."""

from enum import Enum, auto

from psos.agents.learning.marking.marker import exactly
from psos.agents.learning.marking.wording import stems, tidy
from psos.agents.learning.tutor.settings import settings_of
from psos.core.learning.exercise import Exercise, Form, Verdict

SENTENCE_WORDS = 4  # fewer may be a synonym of the key


class Talk(Enum):
    WANTS_ANSWER = auto()
    LOST = auto()
    WANTS_HELP = auto()
    REMARK = auto()  # such as a reply to the tutor's own question


def talk_in(exercise: Exercise, typed: str, was_asked: bool) -> Talk | None:
    """None for an answer. The key, and words like it, are one however they sound."""
    talk = _by_its_form(exercise, tidy(typed), was_asked)
    if not talk or exercise.form is Form.PYTHON:
        return talk
    exact = exactly(exercise, typed)
    sounds_alike = _by_its_form(exercise, tidy(exercise.answer), was_asked) is talk
    is_offered = tidy(typed).casefold() in (tidy(choice).casefold() for choice in exercise.choices)
    return None if sounds_alike or is_offered or (exact and exact.verdict is Verdict.CORRECT) else talk


def is_beside_the_point(exercise: Exercise, typed: str) -> bool:
    """A sentence that shares nothing with the question, the key or the passage."""
    passage = exercise.citation.quote if exercise.citation else ""
    known = stems(" ".join((exercise.question, exercise.answer, *exercise.also, passage)))
    is_prose = not exercise.language and exercise.form is not Form.PYTHON
    return is_prose and len(typed.split()) >= SENTENCE_WORDS and set(known).isdisjoint(stems(typed))


def _by_its_form(exercise: Exercise, said: str, was_asked: bool) -> Talk | None:
    tutoring = settings_of(None).tutoring
    said = tutoring.preamble.sub("", said) or said
    if tutoring.wants_answer.fullmatch(said):
        return Talk.WANTS_ANSWER
    if tutoring.lost.fullmatch(said):
        return Talk.LOST
    if "=" in said:  # working
        return None
    if tutoring.wants_help.match(said):
        return Talk.WANTS_HELP
    wants_reason = exercise.form is Form.EXPLAIN or "why" in exercise.question.lower().split()
    gives_reason = was_asked and not wants_reason and tutoring.reason.match(said)
    return Talk.REMARK if gives_reason or tutoring.remark.fullmatch(said) else None
