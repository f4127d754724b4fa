"""The Week tab: habits to tick off, and the review of goals and balance."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from psos.agents.specialists.development.review import HABITS, title_of
from psos.app.learning.growth_wording import today
from psos.app.ui.desk import Desk
from psos.app.ui.specialists.development_habits import HabitsCard
from psos.app.ui.specialists.process_account import section_card
from psos.app.ui.tabs import Loaded
from psos.app.ui.widgets import Button, Label, clear, column, led_by
from psos.core.development.habit import WEEK, Habit, monday_of
from psos.core.links import Link
from psos.core.process.account import Section
from psos.core.tasks.task import Task
from psos.errors import PsosError
from psos.progress import Watch

NOTHING = "Your goals from Learn, your study and your tasks will show here. Compartments never do."


@dataclass(frozen=True)
class Sight:
    monday: date
    today: date
    habits: tuple[Habit, ...]
    sections: tuple[Section, ...]
    note: str


class WeekTab(Loaded[Sight]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._back = 0  # weeks
        self._title, self._note = Label(kind="heading"), Label(kind="muted")
        self._habits, self._cards = HabitsCard(desk), column(spacing=12)
        earlier = Button("", partial(self._turn, 1), "quiet", "caret-left", "The week before")
        self._later = Button("", partial(self._turn, -1), "quiet", "caret-right", "The week after")
        top = led_by(self._title, earlier, self._later, spacing=0)
        self.setLayout(column(self.problem, top, self._habits, self._note, self._cards, None, spacing=12))
        desk.task_changed.connect(self._follow)

    def reveal(self, link: Link) -> None:
        self._back = (monday_of(today()) - date.fromisoformat(link.id)) // WEEK
        self.refresh()

    def load(self) -> Sight:
        weeks, monday = self.desk.host.weeks, monday_of(now := today()) - self._back * WEEK
        sight = partial(Sight, monday, now, tuple(weeks.habits.all()))
        try:
            sections = tuple(one for one in weeks.review(monday, Watch()).sections if one.heading != HABITS)
        except PsosError as error:  # the habits are the owner's own, and need no agent
            return sight((), str(error))
        return sight(sections, "" if sections else NOTHING)

    def present(self, found: Sight) -> None:
        is_this_week = found.monday + WEEK > found.today
        self._title.say("This week, " * is_this_week + title_of(found.monday))
        self._later.setEnabled(not is_this_week)
        self._habits.present(found.habits, found.monday, found.today)
        self._note.say(found.note)
        clear(self._cards)
        for section in found.sections:
            self._cards.addWidget(section_card(section, linked=False))

    def _turn(self, back: int) -> None:
        self._back = max(0, self._back + back)
        self.refresh()

    def _follow(self, task: Task) -> None:
        if not task.is_open:
            self.refresh()
