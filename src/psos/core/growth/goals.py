"""The owner's goals, in the order of their priorities."""

import threading
from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal

from psos.core.growth.ability import one_line
from psos.core.learning.courses import LEARNING_DOMAIN
from psos.errors import PsosError
from psos.text.dates import parse_date
from psos.text.terms import fold
from psos.text.times import find_when
from psos.vault.dossiers import Dossier, Dossiers
from psos.vault.vault import Vault

MOST_GOAL_CHARS = 200


class Goal(Dossier):
    kind = "goal"
    domain: str = LEARNING_DOMAIN
    state: Literal["open", "done"] = "open"
    text: str
    priority: int = 0  # 1 is the highest. A goal that is done has none.
    by: date | None = None
    abilities: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.text


def day_typed(typed: str, now: datetime) -> date | None:
    """From "2031-06-01", "1 June" or "in 3 weeks". Nothing, or "none", is no date."""
    if fold(typed.strip()) in ("", "none"):
        return None
    if day := parse_date(typed):
        return day
    found = find_when(typed, now)
    if not found or found[0].repeat or found[1].strip(" ."):
        raise PsosError(f"“{typed}” is not a date that I can read. Try “1 June” or “in 3 weeks”.")
    at = found[0].at
    return (at.astimezone(now.tzinfo) if at.tzinfo else at).date()


class Portfolio:
    def __init__(self, vault: Vault) -> None:
        self._kept, self._changing = Dossiers(vault, Goal), threading.RLock()

    def all(self) -> list[Goal]:
        """Highest priority first, and then those that are done."""
        goals = sorted(self._kept.all(), key=lambda goal: (goal.state == "done", goal.priority))
        return [goal.but(priority=at if goal.state == "open" else 0) for at, goal in enumerate(goals, 1)]

    def get(self, name: str) -> Goal:
        """By its id, or its words in any letter case."""
        wanted = fold(" ".join(name.split()))
        if found := next((goal for goal in self.all() if wanted in (goal.id, fold(goal.text))), None):
            return found
        raise PsosError(f"There is no goal “{name}”.")

    def add(self, goal: Goal) -> Goal:
        """Without a priority, it comes last."""
        with self._changing:
            return self._place(self._kept.add(self._checked(goal)))

    def change(self, name: str, /, **changes: object) -> Goal:
        with self._changing:
            return self._place(self._kept.save(self._checked(self.get(name).but(**changes))))

    def serve(self, name: str, ability: str, serves: bool) -> Goal:
        with self._changing:
            others = tuple(one for one in self.get(name).abilities if one != ability)
            return self.change(name, abilities=(*others, ability) if serves else others)

    def remove(self, name: str) -> Goal:
        self._kept.remove((goal := self.get(name)).id)
        return goal

    def _checked(self, goal: Goal) -> Goal:
        text = one_line(goal.text, "A goal", MOST_GOAL_CHARS)
        if any(fold(other.text) == fold(text) for other in self._others(goal)):
            raise PsosError(f"There is already a goal “{text}”.")
        if goal.priority < 0:
            raise PsosError("A priority is a place in the list, and 1 is the highest.")
        return goal.but(text=text, abilities=tuple(dict.fromkeys(goal.abilities)))

    def _place(self, goal: Goal) -> Goal:
        order = sorted(self._others(goal, "open"), key=lambda other: other.priority)
        if goal.state == "open":
            order.insert(min(goal.priority - 1, len(order)) if goal.priority else len(order), goal)
        for priority, one in enumerate(order, 1):
            if one.priority != priority:
                self._kept.save(one.but(priority=priority))
        return self.get(goal.id)

    def _others(self, goal: Goal, *states: str) -> Iterable[Goal]:
        return (other for other in self._kept.all(*states) if other.id != goal.id)
