"""The owner's week and habits, as an agent may read them. No compartment is ever in it."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from psos.core.development.habit import WEEK, Habit, HabitChange, day_of
from psos.core.development.habits import Habits
from psos.core.development.reckoning import Reckoning
from psos.core.development.week import Week
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed, Verdict
from psos.core.growth.goals import Portfolio
from psos.core.growth.graph import Graph
from psos.core.identity.profile import Action
from psos.core.learning.courses import Courses
from psos.core.tasks.records import Records
from psos.core.tasks.task import Task
from psos.core.tasks.traces import barrier, note_trace
from psos.vault.vault import Domain

LOOKING_BACK = ("development", "process")  # families of tools. Looking at a week is no part of it.


@dataclass(frozen=True)
class Diary:
    guard: Guard
    records: Records
    domains: Sequence[Domain]
    ask_to_read: Callable[[], None] = lambda: None

    @property
    def today(self) -> date:
        return day_of(time.time())

    def habits(self) -> list[Habit]:
        habits = Habits(self.records.vault).all(self._opened("habits"))
        self._quote(habit.domain for habit in habits)
        return habits

    def starting(self, name: str, per_week: int, domain: str) -> HabitChange:
        habit = Habits(self.records.vault).drafted(name, per_week, domain)
        return HabitChange(habit=habit.id, name=habit.name, domain=habit.domain, per_week=per_week)

    def week(self, monday: date) -> Week:
        vault, governance, domains = self.records.vault, self.guard.governance, self._opened("week")
        names, school = (
            [domain.name for domain in domains],
            Courses(vault, governance.profiles, governance.audit),
        )
        goals = [goal for goal in Portfolio(vault).all() if goal.domain in names and goal.state == "open"]
        courses, habits = school.kept.all(domains=domains), Habits(vault).all(domains)
        abilities = [one for one in Graph(vault, school, self.records.tools).all() if one.domain in names]
        reckoning = Reckoning(vault, courses, self._tasks(domains), habits)
        self._quote(one.domain for kept in (goals, abilities, courses, habits) for one in kept)
        return Week(
            monday,
            self.today,
            tuple(goals),
            tuple(reckoning.progress(abilities, monday)),
            tuple(habit for habit in habits if min((habit.since, *habit.days)) < monday + WEEK),
            tuple(reckoning.effort(name, monday) for name in names),
            tuple(reckoning.effort(name, monday - WEEK) for name in names),
        )

    def _opened(self, part: str) -> list[Domain]:
        domains = [domain for domain in self.domains if not domain.compartment]
        if self.guard.judge(Deed(Action.READ), domains, None, part=part).verdict is Verdict.ASK:
            self.ask_to_read()
        return domains

    def _quote(self, domains: Iterable[str]) -> None:
        note_trace(self.guard, list(map(self.records.vault.domain, set(domains))))

    def _tasks(self, domains: Sequence[Domain]) -> list[Task]:
        tasks = [task for task in self.records.tasks.all(domains=domains) if not task.primary]
        closed = {agent for agent in {task.agent for task in tasks} if barrier(self.guard, agent)}
        idle = {name for name, tool in self.records.tools.items() if tool.family in LOOKING_BACK}
        return [t for t in tasks if t.agent not in closed and not all(step.tool in idle for step in t.steps)]
