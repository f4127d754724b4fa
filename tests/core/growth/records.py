"""Made-up courses, reviews and tasks, placed so many days before now."""

import time

from psos.core.growth.results import DAY
from psos.core.learning.card import Card, Review, long_id
from psos.core.learning.course import Course, Outline, Unit
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.recall import Grade, Recall
from psos.core.tasks.task import Contract, Mode, Practice, State, Step, Task


def ago(days):
    return time.time() - days * DAY


class Studied:
    """A course whose second unit builds on its first."""

    def __init__(self, host, name="Finance", sources=()):
        self.course = host.courses.add(Course(name=name, domain="learning"))
        self.family = host.courses.family(self.course)
        self.first, self.second = (
            Unit(position=at, outline=Outline(name=title, needs=needs), sources=frozenset(sources))
            for at, (title, needs) in enumerate((("Percentages", ()), ("Interest", (0,))))
        )
        self.family.put(self.first, self.second)

    def answer(self, alone=0, helped=0, wrong=0, days_ago=1, **facts):
        outcomes = [(True, True)] * alone + [(False, True)] * helped + [(False, False)] * wrong
        usual = {"unit": self.first.id, "sitting": long_id(), "made": ago(days_ago), "grade": Grade.GOOD}
        reviews = [Review(**usual | {"card": long_id(), "alone": a, "right": r} | facts) for a, r in outcomes]
        self.family.put(*reviews)
        return reviews

    def card(self, form=Form.SHORT, days_ago=0):
        exercise, recall = (
            Exercise(form=form, question="?", answer="!"),
            Recall(stability=2, last=ago(days_ago)),
        )
        self.family.put(card := Card(state="seen", unit=self.first.id, exercise=exercise, recall=recall))
        return card


def task_done(host, days_ago, mode=Mode.DELEGATE, tool="total", alone=True, step="done"):
    practice = (Practice(tool=tool, right=True, alone=alone, at=ago(days_ago)),) * mode.is_owners_work
    contract = Contract(request=f"total the sales of {days_ago} days ago", workspace="accounts", mode=mode)
    steps = (Step(tool=tool, words="total", state=step),)
    return host.doors.records.tasks.add(
        Task(
            made=ago(days_ago),
            state=State.DONE,
            agent="daily",
            contract=contract,
            steps=steps,
            practice=practice,
        )
    )
