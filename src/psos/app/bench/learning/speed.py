"""Measures how soon the next card comes, in a very large course."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import median

from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.app.learning.scene import Scene
from psos.core.learning.card import Card, Occasion, Review
from psos.core.learning.course import Course
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.recall import Grade, Recall
from psos.core.learning.sitting import DAY_SECONDS, Stage
from psos.progress import Watch

SITTINGS = 5
METHOD = (
    "Generated flashcards in one course, four in five of them with a review. From the owner's grade to the "
    "next card, with the review on disk, and without drawing it."
)


@dataclass(frozen=True)
class Report:
    cards: int
    next_card_median_ms: float
    next_card_slowest_ms: float
    first_card_median_ms: float  # of a new session
    method: str = METHOD


def measure(owner: Host, cards: int, watch: Watch) -> Report:
    with empty_bench(owner, watch) as (host, _):
        watch.report("Storing cards")
        course, sittings = _course_of(host, cards), host.school.sittings
        first, later = list[float](), list[float]()
        for _sitting in range(SITTINGS):
            scene = _timed(partial(sittings.begin, course, Occasion.PRACTICE, watch, more=True), first)
            while scene.stage is not Stage.OVER:
                sittings.show(scene.sitting)
                scene = _timed(partial(sittings.grade, scene.sitting, Grade.GOOD, watch), later)
    return Report(cards, round(median(later), 1), round(max(later), 1), round(median(first), 1))


def _timed(move: Callable[[], Scene], milliseconds: list[float]) -> Scene:
    start = time.perf_counter()
    scene = move()
    milliseconds.append((time.perf_counter() - start) * 1000)
    return scene


def _course_of(host: Host, count: int) -> Course:
    course, chance = host.courses.add(Course(name="Many cards", origin="anki")), random.Random(0)
    cards, reviews = [], []
    for number in range(count):
        exercise = Exercise(form=Form.FLASH, question=f"What follows {number}?", answer=str(number + 1))
        card = Card(exercise=exercise, position=number)
        if number % 5:
            then = time.time() - chance.uniform(0, 4) * DAY_SECONDS
            card = card.but(state="seen", recall=Recall().after(Grade.GOOD, then))
            reviews.append(Review(made=then, card=card.id, grade=Grade.GOOD, alone=True, right=True))
        cards.append(card)
    host.courses.family(course).put(*cards, *reviews)
    return course
