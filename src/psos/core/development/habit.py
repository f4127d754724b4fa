"""A habit that the owner names, and how it stands. Weeks are counted, and streaks never are."""

from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Literal

from psos.records import Record
from psos.text.counting import counted
from psos.vault.dossiers import Dossier

WEEK = timedelta(days=7)
LOOKED_BACK = 3  # weeks


class Standing(StrEnum):
    KEPT = "kept"
    UNDER_WAY = "under way"
    NEW = "new"  # its first week began without it
    SHORT = "short"
    SLIPPING = "slipping"  # short in two weeks running
    RESTING = "resting"


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def day_of(seconds: float) -> date:
    return datetime.fromtimestamp(seconds).astimezone().date()


def spoken(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def how_often(per_week: int) -> str:
    return "every day" if per_week == WEEK.days else f"{counted(per_week, 'day')} a week"


class Habit(Dossier):
    kind = "owner's habit"
    state: Literal["active", "resting"] = "active"
    name: str
    per_week: int  # days
    since: date  # it was begun, or taken up again. No earlier week is held against it.
    days: frozenset[date] = frozenset()

    @property
    def title(self) -> str:
        return self.name

    def done_in(self, monday: date) -> int:
        return sum(monday <= day < monday + WEEK for day in self.days)

    def earlier(self, monday: date) -> list[int]:
        """The whole weeks before, the latest last."""
        mondays = (monday - back * WEEK for back in range(LOOKED_BACK, 0, -1))
        return [self.done_in(one) for one in mondays if one >= self.since]

    def standing(self, monday: date, today: date) -> Standing:
        if self.state == "resting":
            return Standing.RESTING
        if (done := self.done_in(monday)) >= self.per_week:
            return Standing.KEPT
        if monday < self.since:
            return Standing.NEW
        short = [count < self.per_week for count in self.earlier(monday)[-2:]]
        days_left = max(0, (monday + WEEK - today).days - (today in self.days))
        if done + days_left < self.per_week:
            return Standing.SLIPPING if short[-1:] == [True] else Standing.SHORT
        return Standing.SLIPPING if short == [True, True] else Standing.UNDER_WAY


class HabitChange(Record):
    """With a `day` it ticks that off, or takes the tick away. Without, it sets how often."""

    habit: str
    name: str
    domain: str
    per_week: int
    was: int | None = None  # how often, if the habit is not new
    day: date | None = None
    ticked: bool = True

    def __str__(self) -> str:
        if self.day:
            return f"{'Tick off' if self.ticked else 'Untick'} “{self.name}” for {spoken(self.day)}"
        return f"{'Change' if self.was else 'Start'} the habit “{self.name}”: {how_often(self.per_week)}"
