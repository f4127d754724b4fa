"""The resource governor: what a task, and a day of tasks, may use."""

import threading
import time
from datetime import datetime

from pydantic import Field

from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

MEGABYTE = 1_000_000


class OverBudget(PsosError):
    pass


class Amounts(Record):
    minutes: float = Field(default=0, ge=0, allow_inf_nan=False, title="Minutes of work")
    tokens: float = Field(default=0, ge=0, allow_inf_nan=False, title="Tokens")
    steps: float = Field(default=0, ge=0, allow_inf_nan=False, title="Steps")
    storage_mb: float = Field(default=0, ge=0, allow_inf_nan=False, title="Megabytes stored")
    network_mb: float = Field(default=0, ge=0, allow_inf_nan=False, title="Megabytes sent or fetched")
    money: float = Field(default=0, ge=0, allow_inf_nan=False, title="Money")

    def __add__(self, other: "Amounts") -> "Amounts":
        return Amounts(**{name: amount + getattr(other, name) for name, amount in self})

    def beyond(self, budget: "Amounts") -> str | None:
        over = (name for name, amount in self if amount > getattr(budget, name))
        return next((str(Amounts.model_fields[name].title).lower() for name in over), None)


class _Day(Record):
    date: str
    spent: Amounts = Amounts()


class Governor:
    def __init__(self, system: Store) -> None:
        self._entries, self._lock = Entries(system, "spending", _Day), threading.Lock()

    def spent_today(self) -> Amounts:
        day = self._entries.get("today")
        return day.spent if day and day.date == _today() else Amounts()

    def add(self, amounts: Amounts) -> None:
        with self._lock:
            self._entries.put("today", _Day(date=_today(), spent=self.spent_today() + amounts))


class Meter:
    """One task's spending. Time counts while it works, and not while it waits or the computer sleeps."""

    def __init__(self, governor: Governor, spent: Amounts, share: Amounts | None = None) -> None:
        """`share` is for a part of another task: what that had left."""
        self._governor, self._settled, self._recent, self._share = governor, spent, Amounts(), share
        self._since = time.monotonic()

    def count(self, amounts: Amounts) -> None:
        now = time.monotonic()
        self._recent += amounts + Amounts(minutes=(now - self._since) / 60)
        self._since = now

    def require(self, wanted: Amounts, per_task: Amounts, per_day: Amounts) -> None:
        self.count(Amounts())
        for whose, spent, budget in (
            ("This task's", self._settled, per_task),
            ("This task's", self._settled, self._share or per_task),
            ("Today's", self._governor.spent_today(), per_day),
        ):
            if what := (spent + self._recent + wanted).beyond(budget):
                raise OverBudget(f"{whose} budget for {what} is used up. Your constitution sets it.")

    def network_mb_left(self, per_task: Amounts, per_day: Amounts) -> float:
        left = (
            per_task.network_mb - self._settled.network_mb,
            per_day.network_mb - self._governor.spent_today().network_mb,
        )
        return min(left) - self._recent.network_mb

    def settle(self) -> Amounts:
        """Add what is new to the day's spending, and return the task's total."""
        self.count(Amounts())
        self._governor.add(self._recent)
        self._settled, self._recent = self._settled + self._recent, Amounts()
        return self._settled


def _today() -> str:
    return datetime.now().astimezone().date().isoformat()
