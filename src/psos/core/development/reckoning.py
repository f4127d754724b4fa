"""Reads a week from courses, tasks and the capability graph. Only what it is handed is counted."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from operator import attrgetter

from psos.core.development.habit import WEEK, Habit
from psos.core.development.week import Effort, Progress
from psos.core.growth import dependence
from psos.core.growth.ability import Ability
from psos.core.growth.fading import retention
from psos.core.growth.histories import ANY_REVIEW, Histories
from psos.core.growth.results import Result, handed_over, practice_in
from psos.core.growth.standing import standing
from psos.core.learning.card import Occasion, Review
from psos.core.learning.course import Course
from psos.core.tasks.task import State, Task
from psos.vault.family import Family
from psos.vault.vault import Vault


def _bounds(monday: date) -> tuple[float, float]:
    start, end = (datetime.combine(day, datetime.min.time()).timestamp() for day in (monday, monday + WEEK))
    return start, end


def _alone(results: Sequence[Result], until: float) -> float | None:
    estimate = standing([result for result in results if result.at < until], until).alone
    return estimate.share.value if estimate else None


@dataclass(frozen=True)
class Reckoning:
    vault: Vault
    courses: Sequence[Course]
    tasks: Sequence[Task]
    habits: Sequence[Habit]

    def progress(self, abilities: Sequence[Ability], monday: date) -> Iterator[Progress]:
        (start, end), now, histories = _bounds(monday), time.time(), Histories(self.vault)
        names, linked = {course.id: course.name for course in self.courses}, {a.course for a in abilities}
        whole = {course: histories.whole(course, now) for course in linked & names.keys()}
        for ability in abilities:
            history = whole.get(ability.course)
            answers = history.results.get(ability.unit, []) if history else []
            results = sorted((*answers, *practice_in(self.tasks, ability.tools)), key=attrgetter("at"))
            kept = retention(history.traces.get(ability.unit, []), now) if history else None
            offer = dependence.offer(ability, results, handed_over(self.tasks, ability.tools), now)
            yield Progress(
                ability,
                names.get(ability.course, ""),
                _alone(results, min(end, now)),
                _alone(results, start),
                sum(start <= result.at < end for result in results if result.mode),
                bool(kept and kept.is_fading),
                offer.text if offer else "",
            )

    def effort(self, domain: str, monday: date) -> Effort:
        start, end = _bounds(monday)
        tasks = [
            t for t in self.tasks if t.domain == domain and t.state is State.DONE and start <= t.made < end
        ]
        own = sum(task.contract.mode.is_owners_work for task in tasks)
        studied = {c.id: self._seconds(c, start, end) for c in self.courses if c.domain == domain}
        ticked = {habit.id: habit.done_in(monday) for habit in self.habits if habit.domain == domain}
        records = (
            *(f"task {task.id}" for task in tasks),
            *(f"course {course}" for course, seconds in studied.items() if seconds),
            *(f"habit {habit}" for habit, ticks in ticked.items() if ticks),
        )
        answers, minutes = sum(map(len, studied.values())), sum(map(sum, studied.values())) / 60
        return Effort(domain, len(tasks) - own, own, answers, minutes, sum(ticked.values()), records)

    def _seconds(self, course: Course, start: float, end: float) -> list[float]:
        """Of each answer given here. Imported history tells of another program."""
        fields = ("made", "occasion", "seconds")
        reviews = Family(self.vault, course.id).fields(Review, fields, ANY_REVIEW, upto=end, since=start)
        return [seconds for at, occasion, seconds in reviews if occasion != Occasion.IMPORTED and at < end]
