"""The brief at the top of Today, with the day's events."""

import time
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from psos.app.briefing import Line, Morning, Topic
from psos.app.today import Day
from psos.app.ui.desk import Desk
from psos.app.ui.learn.keys import keeping_focus
from psos.app.ui.tabs import Loaded
from psos.app.ui.today.calendars import calendar_card, meeting_line, show_day
from psos.app.ui.widgets import Button, Label, card, clear, column, frame, icon, row
from psos.core.calendars.calendars import Calendar
from psos.core.calendars.events import DAY
from psos.core.schedule.scheduler import local_now
from psos.progress import Watch

MOST_MEETINGS = 12
FOLLOW_MS, STALE_SECONDS = 10_000, 60
GREY = "#8d93a6"  # for light and dark alike
PICTURES: dict[Topic, str] = {
    "problems": "warning",
    "events": "calendar-blank",
    "due": "bell",
    "waiting": "hand",
    "todos": "check-circle",
    "learning": "graduation-cap",
    "goals": "flag",
    "overnight": "moon",
    "documents": "file-text",
    "tomorrow": "sun-horizon",
}


@dataclass(frozen=True)
class Outlook:
    morning: Morning
    calendars: list[Calendar]


class BriefView(Loaded[Outlook | None]):
    presented = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._day: Day | None = None
        self._is_following, self._looked = False, time.time()
        self._cards, self._listed = column(spacing=16), column()
        self.calendars = frame(self._listed)  # for the foot of the page
        self.setLayout(column(self.problem, self._cards))
        desk.day_changed.connect(self._take)
        clock = QTimer(self)
        clock.timeout.connect(self.follow_files)
        clock.start(FOLLOW_MS)

    @property
    def is_clear(self) -> bool:
        """Of anything to do. That documents are new asks nothing of the owner."""
        return not (self.found and any(line.topic != "documents" for line in self.found.morning.lines))

    def follow_files(self) -> None:
        """Also out of sight, so that the copy is fresh on the day when a file goes away."""

        def end(news: object) -> None:
            self._is_following = False
            if self.isVisible() and (news or abs(time.time() - self._looked) > STALE_SECONDS):
                self.desk.look_at_day()

        if not self._is_following:
            self._is_following, calendars = True, self.desk.host.calendars
            self.desk.background.run(lambda watch: calendars.refresh(local_now().date(), watch), end, end)

    def showEvent(self, event: QShowEvent) -> None:
        self.follow_files()

    def load(self) -> Outlook | None:
        host, day = self.desk.host, self._day
        return Outlook(host.briefing.of(day, local_now(), Watch()), host.calendars.all()) if day else None

    def present(self, found: Outlook | None) -> None:
        with keeping_focus(self):
            clear(self._cards)
            clear(self._listed)
            told = self._day.problems if self._day else []  # in a notice of the page's
            if found and (lines := [line for line in found.morning.lines if line.text not in told]):
                parts = (part for line in lines for part in self._parts(line, found.morning))
                self._cards.addWidget(made := card(found.morning.greeting, *parts))
                made.show()
            if found and found.calendars:
                self._listed.addWidget(calendar_card(self, self.desk, found.calendars))
        self.presented.emit()

    def _take(self, day: Day) -> None:
        self._day, self._looked = day, time.time()
        self.refresh()

    def _parts(self, line: Line, morning: Morning) -> list[QWidget]:
        picture = QLabel()
        picture.setMinimumHeight(28)  # as a line with a button is
        picture.setPixmap(icon(PICTURES[line.topic], GREY).pixmap(18, 18))
        layout = row(picture, Label(line.text, selectable=True), spacing=10)
        layout.setStretch(1, 1)
        day = partial(show_day, self, self.desk)
        further = {
            "events": ("Today's events in full", partial(day, morning.day)),
            "tomorrow": ("Tomorrow's events", partial(day, morning.day + DAY)),
            "documents": ("Go to the Library", partial(self.desk.page_wanted.emit, "Library")),
        }
        if line.topic in further:
            name, go = further[line.topic]
            layout.addWidget(Button("", go, "quiet", "caret-right", name))
        return [frame(layout), *([_meetings(morning)] if line.topic == "events" else [])]


def _meetings(morning: Morning) -> QFrame:
    lines = column(
        *(meeting_line(*pair, morning.day) for pair in morning.meetings[:MOST_MEETINGS]), spacing=8
    )
    more = len(morning.meetings) - MOST_MEETINGS
    lines.addWidget(Label(f"… and {more:,} more" * (more > 0), "small"))
    lines.setContentsMargins(28, 0, 0, 4)
    return frame(lines)
