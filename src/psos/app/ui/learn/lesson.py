"""A unit's lesson, read outside a sitting."""

from functools import partial

from psos.app.ui.learn import parts
from psos.app.ui.learn.screen import Screen
from psos.app.ui.learn.steps import STUDY_MORE
from psos.app.ui.widgets import Button, Label, column, frame, led_by, row
from psos.core.learning.course import Course, Unit


class LessonScreen(Screen):
    def read(self, course: Course, unit: Unit) -> None:
        def is_current() -> bool:
            return any(
                part.unit.lesson == unit.lesson for part in self.classroom.school.curriculum.parts(course)
            )

        self.begin(course, "Lesson", is_current)
        badges = [parts.unverified()] if course.origin == "topic" else []
        title = led_by(Label(unit.title, "title"), *badges)
        heading = column(title, Label(unit.outline.outcome, "muted"), spacing=4)
        study = row(Button("Study this course", partial(self.classroom.sit, course, STUDY_MORE)), None)
        page = column(heading, *parts.lesson(self.desk, unit), study, spacing=16, margin=24)
        self.lay_out(frame(page, "card"), self.area)
