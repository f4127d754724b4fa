"""A course's curriculum, and its lessons to read."""

from functools import partial

from PySide6.QtWidgets import QWidget

from psos.app.learning.curriculum import Part
from psos.app.ui.controls import pill
from psos.app.ui.learn import parts
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.keys import keeping_focus
from psos.app.ui.learn.pane import Pane
from psos.app.ui.widgets import Button, Label, clear, column, frame, led_by
from psos.core.learning.course import Course
from psos.text.counting import counted


class Units(Pane[list[Part]]):
    def __init__(self, classroom: Classroom, course: Course) -> None:
        super().__init__(classroom)
        self._course, self._rows = course, column(spacing=8)
        self.setLayout(column(self.problem, self._rows))

    def load(self) -> list[Part]:
        return self.classroom.school.curriculum.parts(self._course)

    def present(self, found: list[Part]) -> None:
        with keeping_focus(self):
            clear(self._rows)
            for number, part in enumerate(found, 1):
                self._rows.addWidget(line := self._row(number, part))
                line.show()

    def _row(self, number: int, part: Part) -> QWidget:
        unit = part.unit
        needs = f"Builds on: {', '.join(part.needs)}" if part.needs else ""
        words = column(
            Label(f"{number}. {unit.title}", "strong"),
            Label(unit.outline.outcome, "muted"),
            Label(needs, "small"),
            spacing=3,
        )
        is_planned = unit.state in ("planned", "outdated")
        seen = "Being written" if is_planned else f"{part.seen} of {counted(part.cards, 'card')} seen"
        progress = frame(
            column(None, Label(seen, "small"), parts.meter(seen, part.seen, part.cards), None, spacing=5)
        )
        progress.setFixedWidth(124)
        read = partial(self.classroom.read, self._course, unit)
        lesson = Button("Lesson", read, name=f"Lesson: {unit.title}")
        lesson.setEnabled(bool(unit.lesson.text))
        if self._course.origin == "anki":
            lesson.hide()
        known = [pill("Known", "good")] if unit.known else []
        return frame(led_by(words, *known, progress, lesson, spacing=14, margin=14), "card")
