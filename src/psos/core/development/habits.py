"""Where habits are kept. None is in a compartment."""

import threading
import time
from collections.abc import Iterable
from datetime import date, timedelta
from typing import ClassVar

from psos.core.development.habit import WEEK, Habit, HabitChange, day_of
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.dossiers import Dossiers
from psos.vault.vault import DEFAULT_DOMAIN, Domain, Vault

MOST_NAME_CHARS, MOST_HABITS = 80, 50
FURTHEST_BACK = timedelta(days=366)


class Habits:
    _changing: ClassVar = threading.RLock()  # the owner and a task may tick at once

    def __init__(self, vault: Vault) -> None:
        self._vault, self._kept = vault, Dossiers(vault, Habit)

    def all(self, domains: Iterable[Domain] | None = None) -> list[Habit]:
        return self._kept.all(domains=domains)

    def get(self, name: str) -> Habit:
        """By its id, or its name in any letter case."""
        wanted, habits = fold(" ".join(name.split())), self.all()
        if found := next((habit for habit in habits if wanted in (habit.id, fold(habit.name))), None):
            return found
        there = ", ".join(habit.name for habit in habits)
        raise PsosError(f"There is no habit “{name}”." + f" There is: {there}." * bool(there))

    def drafted(self, name: str, per_week: int, domain: str) -> Habit:
        """A new one, checked and not yet kept."""
        if (home := self._vault.domain(domain)).compartment:
            raise PsosError(f"The {home.name} domain is a compartment, and habits are kept outside those.")
        if len(self.all()) >= MOST_HABITS:
            raise PsosError(f"There can be up to {MOST_HABITS} habits. Remove one first.")
        return self._checked(Habit(name=name, per_week=per_week, domain=home.name, since=day_of(time.time())))

    def add(self, name: str, per_week: int, domain: str = DEFAULT_DOMAIN) -> Habit:
        with self._changing:
            return self._kept.add(self.drafted(name, per_week, domain))

    def change(self, habit: str, /, **changes: object) -> Habit:
        with self._changing:
            changed = (former := self.get(habit)).but(**changes)
            if (former.state, changed.state) == ("resting", "active"):
                changed = changed.but(since=day_of(time.time()))
            return self._kept.save(self._checked(changed))

    def tick(self, habit: str, day: date, ticked: bool = True) -> Habit:
        if ticked:
            require_past(day)
        with self._changing:
            days = self.get(habit).days
            return self.change(habit, days=days | {day} if ticked else days - {day})

    def remove(self, habit: str) -> Habit:
        self._kept.remove((found := self.get(habit)).id)
        return found

    def make(self, changes: Iterable[HabitChange]) -> None:
        """Safe to repeat."""
        for one in changes:
            if one.day:
                self.tick(one.habit, one.day, one.ticked)
            elif one.was or self._kept.find(one.habit):
                self.change(one.habit, per_week=one.per_week, state="active")
            else:
                self._kept.add(self.drafted(one.name, one.per_week, one.domain).but(id=one.habit))

    def holds(self, change: HabitChange) -> bool:
        if not (habit := self._kept.find(change.habit)):
            return False
        return (
            (change.day in habit.days) is change.ticked if change.day else habit.per_week == change.per_week
        )

    def take_back(self, change: HabitChange) -> bool:
        """Whether it could. A habit that the owner has ticked off or changed since stays."""
        if not (habit := self._kept.find(change.habit)):
            return True
        if change.day:
            self.change(
                habit.id, days=habit.days - {change.day} if change.ticked else habit.days | {change.day}
            )
        elif not self.holds(change) or (habit.days and not change.was):
            return False
        elif change.was:
            self.change(habit.id, per_week=change.was)
        else:
            self.remove(habit.id)
        return True

    def _checked(self, habit: Habit) -> Habit:
        name = " ".join(habit.name.split())
        if not 0 < len(name) <= MOST_NAME_CHARS:
            raise PsosError(f"A habit's name has 1 to {MOST_NAME_CHARS} characters.")
        if not 1 <= habit.per_week <= WEEK.days:
            raise PsosError("A habit is for 1 to 7 days a week.")
        if any(fold(other.name) == fold(name) and other.id != habit.id for other in self.all()):
            raise PsosError(f"There is already a habit “{name}”.")
        return habit.but(name=name)


def require_past(day: date) -> None:
    if not (today := day_of(time.time())) - FURTHEST_BACK <= day <= today:
        raise PsosError("You can tick off today, or a day in the past year.")
