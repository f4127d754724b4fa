"""Conversation practice in a language course."""

from functools import partial

from psos.agents.learning.conversation import Correction, Exchange
from psos.app.ui.learn import parts
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.screen import Screen
from psos.app.ui.tabs import scroll_to
from psos.app.ui.tasks.parts import Entry
from psos.app.ui.widgets import Label, column, frame
from psos.core.learning.course import Course


class TalkScreen(Screen):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self._history: list[tuple[str, str]] = []

    def put_away(self) -> None:
        super().put_away()
        self._history = []

    def talk(self, course: Course) -> None:
        self.begin(
            course,
            f"Conversation in {course.language}",
            lambda: not self.desk.host.courses.is_in_exam(course),
        )
        self._lines = column(spacing=12)
        self._entry = Entry(f"Reply in {course.language}", "Send", partial(self._say, course))
        note = Label("Your partner is the model, which makes mistakes too. Nothing here is kept.", "small")
        self.lay_out(
            frame(column(self._lines, self._entry, note, spacing=14, margin=24), "card"), self._entry.field
        )
        self._say(course, "")

    def _say(self, course: Course, said: str) -> None:
        history, speaking = tuple(self._history), self.classroom.school.speaking
        self.work(
            "Your partner is thinking",
            lambda watch: speaking.say(course, history, said, watch),
            partial(self._hear, said),
        )

    def _hear(self, said: str, exchange: Exchange) -> None:
        self._history.append((said, exchange.reply))
        if said:
            self._lines.addWidget(parts.mine(said))
            self._entry.field.setText(self._entry.field.text().lstrip().removeprefix(said).lstrip())
        for correction in exchange.corrections:
            self._lines.addWidget(Label(_worded(correction), "remark", selectable=True))
        self._lines.addWidget(parts.theirs("Partner", exchange.reply))
        scroll_to(self._entry)


def _worded(correction: Correction) -> str:
    return f"“{correction.said}” → “{correction.better}”" + " (unverified)" * (not correction.verified)
