"""What the records hold of one week. Nothing here adds up to a score for the person."""

from dataclasses import dataclass
from datetime import date

from psos.core.development.habit import WEEK, Habit
from psos.core.growth.ability import Ability
from psos.core.growth.goals import Goal


@dataclass(frozen=True)
class Progress:
    """In one ability."""

    ability: Ability
    course: str  # its name
    alone: float | None  # the share right without help, at the week's end
    before: float | None  # at its start
    answers: int
    is_fading: bool
    dependence: str  # the growth watch's own words, if it has a concern


@dataclass(frozen=True)
class Effort:
    """In one domain."""

    domain: str
    handed_over: int = 0  # tasks that an agent did
    own_tasks: int = 0
    answers: int = 0
    minutes: float = 0.0  # on those answers
    ticks: int = 0
    records: tuple[str, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not self.records


@dataclass(frozen=True)
class Week:
    monday: date
    today: date
    goals: tuple[Goal, ...] = ()  # the open ones, by priority
    progress: tuple[Progress, ...] = ()
    habits: tuple[Habit, ...] = ()
    efforts: tuple[Effort, ...] = ()
    earlier: tuple[Effort, ...] = ()  # in the week before, and in the same order

    @property
    def is_over(self) -> bool:
        return self.today >= self.monday + WEEK
