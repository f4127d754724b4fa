"""The way in: a course's outline, and each unit's lesson and exercises."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from psos.agents.learning.authoring import (
    coding,
    curriculum,
    lessons,
    material,
    questions,
    quick,
    sums,
    topics,
)
from psos.agents.learning.authoring.checks import repeats
from psos.agents.learning.authoring.material import Material
from psos.agents.learning.authoring.wish import Wish
from psos.core.door import Door
from psos.core.learning.course import Lesson, Outline
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import Exercise
from psos.core.sources import Source

__all__ = ["Wish", "lesson", "outline", "quick_exercises", "written_exercises"]

MOST_SUMS, LEAST_WRITTEN = 3, 3


def outline(door: Door, wish: Wish, sources: Sequence[Source]) -> list[Outline]:
    return curriculum.outlined(door, wish, sources) if sources else topics.outlined(door, wish)


def lesson(door: StudyDoor, wish: Wish, unit: Outline) -> Lesson:
    if not unit.stretches:
        return topics.lesson(door, wish, unit)
    return lessons.extracted(material.of_unit(door, wish, unit), unit.name)


def quick_exercises(
    door: StudyDoor, wish: Wish, unit: Outline, taught: Lesson | None = None
) -> list[Exercise]:
    """For a topic, giving the lesson that was `taught` saves the model writing it again."""
    own = _material(door, wish, unit, taught)
    return [*quick.exercises(door, own), *islice(sums.varied(own, for_exams=False), MOST_SUMS)]


def written_exercises(
    door: StudyDoor, wish: Wish, unit: Outline, have: Sequence[Exercise], taught: Lesson | None = None
) -> Iterator[Exercise]:
    """Where the model's questions fail or cannot be checked, code makes up the number."""
    own, made = _material(door, wish, unit, taught), list(have)

    def kept(exercises: Iterator[Exercise], up_to: int) -> Iterator[Exercise]:
        fresh = (exercise for exercise in exercises if not repeats(exercise, made))
        for exercise in islice(fresh, max(0, len(have) + up_to - len(made))):
            made.append(exercise)
            yield exercise

    most, checkable = own.settings.written, own.tongue.is_english and not own.language
    yield from kept(
        chain(islice(sums.varied(own, for_exams=True), MOST_SUMS), coding.exercises(door, own)), most
    )
    if checkable:
        yield from kept(questions.written(door, own, made), most)
    yield from kept(quick.reversals(own, made), LEAST_WRITTEN if checkable else most)


def _material(door: Door, wish: Wish, unit: Outline, taught: Lesson | None) -> Material:
    return (
        material.of_unit(door, wish, unit) if unit.stretches else topics.material_of(door, wish, unit, taught)
    )
