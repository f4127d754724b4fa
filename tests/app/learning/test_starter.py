import re
from decimal import Decimal

import pytest

from psos.app.learning.starter import start, syllabus
from psos.core.calculator.reckon import evaluate
from psos.core.effects.interpreter import run_python
from psos.core.learning.card import Card
from psos.core.learning.course import Course, Unit
from psos.core.learning.exercise import BLANK, Form
from psos.progress import Watch

UNITS = syllabus().units
EXERCISES = [exercise for unit in UNITS for exercise in (*unit.practice, *unit.exam)]


def of(form):
    return [exercise for exercise in EXERCISES if exercise.form == form]


def test_it_is_ready_with_no_model_and_is_made_once(host, engine):
    host.courses.add(Course(name="Everyday numbers"))
    course = start(host.courses)
    assert start(host.courses) == course and course.origin == "starter"
    family = host.courses.family(course)
    units = family.all(Unit, "ready")
    assert course.units == tuple(unit.id for unit in units)
    assert all(need < unit.position for unit in units for need in unit.outline.needs)
    assert [card.position for card in family.all(Card, "new")][5:7] == [5, 1000]
    reserved = family.all(Card, "reserved")
    assert len(reserved) * 3 == family.count(Card) == len(EXERCISES)
    assert sum(card.exercise.transfer for card in reserved) > len(reserved) / 2


def test_every_form_but_flash_is_there_and_well_made():
    assert {exercise.form for exercise in EXERCISES} == set(Form) - {Form.FLASH}
    assert all(exercise.question.count(BLANK) == 1 for exercise in of(Form.CLOZE))
    assert all(exercise.choices.count(exercise.answer) == 1 for exercise in of(Form.CHOICE))
    assert all(exercise.solution for exercise in of(Form.NUMERIC))


def test_each_worked_step_is_right_and_the_last_gives_the_answer():
    for exercise in (exercise for exercise in EXERCISES if exercise.solution):
        for step in exercise.solution.splitlines():
            working, result = step.split(" = ")
            assert evaluate(working) == Decimal(result), step
        assert re.match(r"[\d.]+", exercise.answer)[0] == result


def test_each_sum_in_a_lesson_is_right():
    sums = [found for unit in UNITS for found in re.findall(r"`([\d(][^`=]*) = ([\d.]+)`", unit.lesson)]
    assert len(sums) > 5
    assert [evaluate(working) for working, _ in sums] == [Decimal(result) for _, result in sums]


@pytest.mark.parametrize("exercise", of(Form.PYTHON), ids=lambda exercise: exercise.answer[4:].split("(")[0])
def test_each_python_solution_passes_its_tests(exercise):
    assert run_python(f"{exercise.answer}\n{exercise.tests}\n'passed'", {}, Watch()).strip("'\n") == "passed"
