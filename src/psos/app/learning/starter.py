"""The course that ships, so that there is something to learn before any document or model is there."""

import re

from psos import resources
from psos.core.learning.card import POSITIONS_PER_UNIT, Card
from psos.core.learning.course import Course, Lesson, Outline, Unit
from psos.core.learning.courses import LEARNING_DOMAIN, Courses
from psos.core.learning.exercise import Exercise
from psos.records import Record


class Chapter(Record):
    outline: Outline
    lesson: str
    practice: tuple[Exercise, ...]
    exam: tuple[Exercise, ...]


class Syllabus(Record):
    name: str
    aim: str
    units: tuple[Chapter, ...]


def syllabus() -> Syllabus:
    return Syllabus.model_validate(resources.load("courses/starter"))


def start(courses: Courses) -> Course:
    """If it is there already, it stays as the owner has it."""
    with courses.changing:
        course = next((course for course in courses.all() if course.origin == "starter"), None)
        if course and course.units:
            return course
        written = syllabus()
        name = f"{written.name} (starter)" if courses.find(written.name) else written.name
        course = course or courses.add(
            Course(name=name, aim=written.aim, origin="starter", domain=LEARNING_DOMAIN)
        )
        units = [
            Unit(
                state="ready",
                position=position,
                outline=chapter.outline,
                lesson=Lesson(text=_unwrapped(chapter.lesson)),
            )
            for position, chapter in enumerate(written.units)
        ]
        cards = [
            card for unit, chapter in zip(units, written.units, strict=True) for card in _cards(unit, chapter)
        ]
        course = course.but(units=tuple(unit.id for unit in units))
        courses.family(course).put(course, *units, *cards)
        return course


def _unwrapped(lesson: str) -> str:
    """The window keeps each line end, and would fold the file's long lines a second time."""
    blocks = lesson.strip().split("\n\n")
    return "\n\n".join(b if b.startswith("```") else re.sub(r"\n(?!- ) *", " ", b) for b in blocks)


def _cards(unit: Unit, chapter: Chapter) -> list[Card]:
    return [
        Card(
            state="new" if place < len(chapter.practice) else "reserved",
            unit=unit.id,
            position=unit.position * POSITIONS_PER_UNIT + place,
            exercise=exercise,
        )
        for place, exercise in enumerate((*chapter.practice, *chapter.exam))
    ]
