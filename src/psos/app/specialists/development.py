"""The owner's habits, and the review of their week."""

from dataclasses import dataclass
from datetime import date

from psos.agents.specialists.development.matching import days_in
from psos.agents.specialists.development.review import review, title_of
from psos.app.doors import Doors
from psos.core.development.diary import Diary
from psos.core.development.habit import monday_of
from psos.core.development.habits import Habits
from psos.core.governance.constitution import Purpose
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.identity.profile import Action
from psos.core.process.account import Section
from psos.errors import PsosError
from psos.progress import Watch

DEVELOPMENT_AGENT = "development"
FIRST_DAY = date(2000, 1, 3)


@dataclass(frozen=True)
class WeekReview:
    monday: date
    title: str
    sections: tuple[Section, ...]


class Weeks:
    def __init__(self, doors: Doors) -> None:
        self._doors, self.habits = doors, Habits(doors.records.vault)

    def review(self, day: date, watch: Watch, agent: str = DEVELOPMENT_AGENT) -> WeekReview:
        """Of the week that holds the day. It is read afresh each time, so nothing is kept."""
        records, guard = self._doors.records, Guard(self._doors.governance, agent, Purpose.TASKS, [], watch)
        guard.judge(Deed(Action.PLAN, tool="review_week"))
        law = guard.law()
        domains = [
            domain
            for domain in records.vault.domains()
            if law.agent.covers(domain.name)
            and Purpose.TASKS in law.constitution.purposes(domain.name, domain.compartment)
        ]
        diary = Diary(guard, records, domains)
        if not FIRST_DAY <= monday_of(day) <= diary.today:
            raise PsosError("Choose this week, or an earlier one since the year 2000.")
        week = diary.week(monday_of(day))
        return WeekReview(week.monday, title_of(week.monday), tuple(review(week)))


def days_typed(typed: str, today: date) -> list[date]:
    if days := days_in(typed, today):
        return days
    raise PsosError(f"“{typed}” is not a day that I can read. Try “yesterday”, “Monday” or “{today}”.")
