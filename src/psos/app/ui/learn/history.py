"""A course's past sittings."""

from functools import partial

from psos.app.learning.scene import Report
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.keys import keeping_focus
from psos.app.ui.learn.pane import Pane
from psos.app.ui.learn.steps import OCCASIONS
from psos.app.ui.widgets import Button, Label, clear, column, frame, led_by
from psos.app.wording import moment
from psos.core.learning.course import Course

LISTED = 30


class History(Pane[list[Report]]):
    def __init__(self, classroom: Classroom, course: Course) -> None:
        super().__init__(classroom)
        self._course = course
        self._rows, self._note = column(spacing=8), Label(kind="muted")
        self.setLayout(column(self.problem, self._rows, self._note))

    def load(self) -> list[Report]:
        sittings = self.classroom.school.sittings
        return [sittings.report(sitting.id) for sitting in sittings.past(self._course, LISTED)]

    def present(self, found: list[Report]) -> None:
        full = f"These are the latest {LISTED}." if len(found) == LISTED else ""
        self._note.say(full if found else "Each sitting that you finish is kept here, with its report.")
        with keeping_focus(self):
            clear(self._rows)
            for report in found:
                name = f"{OCCASIONS[report.sitting.occasion]}, {moment(report.sitting.made)}"
                words = column(Label(name, "strong"), Label(str(report), "muted"), spacing=3)
                show = Button(
                    "Report", partial(self.classroom.report_wanted.emit, report), name=f"Report: {name}"
                )
                self._rows.addWidget(line := frame(led_by(words, show, spacing=14, margin=14), "card"))
                line.show()
