"""The owner's courses, each with what it has ready."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from psos.app.learning import starter
from psos.app.learning.timetable import Ready
from psos.app.ui.controls import pill
from psos.app.ui.dialogs import pick_file
from psos.app.ui.learn import parts
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.decks import PACKAGES, bring_in
from psos.app.ui.learn.keys import bind, keeping_focus
from psos.app.ui.learn.new_course import NewCourse
from psos.app.ui.learn.pane import Pane
from psos.app.ui.learn.steps import next_step
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, frame, led_by, row
from psos.app.wording import shortened
from psos.core.learning.course import Course


class CourseList(Pane[list[Ready]]):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self._rows, self._wants_focus = column(spacing=12), False
        self._starter = Button("Add the starter course", self._start, "quiet")
        new, imported = self._ways_in()
        self._tools = frame(row(new, imported, None, self._starter))
        self._empty = EmptyState(
            "graduation-cap",
            "Learn something for good",
            "Pick some documents and say what you want to be able to do. I find out what you know, "
            "lay out a course, and have a short session ready each day.",
            frame(column(Button("Try the starter course", self._start, "primary"), row(*self._ways_in()))),
        )
        self._empty.setMinimumHeight(420)
        self.setLayout(column(self.problem, self._tools, self._rows, self._empty, spacing=14))
        self._tools.hide()
        self._empty.hide()
        bind(self, new.click, "Ctrl+N")

    def take_focus(self) -> None:
        self._wants_focus = True
        self.renew()

    def load(self) -> list[Ready]:
        return self.classroom.school.timetable.all(time.time())

    def present(self, found: list[Ready]) -> None:
        with keeping_focus(self):
            clear(self._rows)
            for ready in found:
                self._rows.addWidget(line := self._row(ready))
                line.show()
            self._tools.setVisible(bool(found))
            self._starter.setVisible(all(ready.course.origin != "starter" for ready in found))
            self._empty.setVisible(not found)
        if self._wants_focus:
            self._wants_focus = False
            (self._tools if found else self._empty).findChildren(Button)[0].setFocus()

    def _ways_in(self) -> tuple[Button, Button]:
        choose = partial(pick_file, self, "Import an Anki deck", self._import, PACKAGES)
        return (
            Button(
                "New course",
                lambda: NewCourse(self.window(), self.classroom),
                "",
                "plus",
                "New course (Ctrl+N)",
            ),
            Button("Import Anki deck", choose, picture="download-simple"),
        )

    def _row(self, ready: Ready) -> QWidget:
        course, step = ready.course, next_step(ready)
        badges = [parts.unverified()] if course.origin == "topic" else []
        badges += [pill("Paused", "neutral")] if course.state == "paused" else []
        name = Label(shortened(course.name, 44), "heading", wrap=False)
        name.setMinimumWidth(1)
        words = column(
            row(name, *badges, None),
            Label(shortened(course.aim, 160), "muted"),
            Label(str(ready), "source" if ready.has_work else "small"),
            spacing=4,
        )
        sit, kind = partial(self.classroom.sit, course, step), "primary" if ready.has_work else ""
        buttons = (
            Button("Open", partial(self._open, course), name=f"Open {course.name}"),
            Button(step.name, sit, kind, name=f"{step.name}: {course.name}"),
        )
        return frame(led_by(words, *buttons, margin=18), "card")

    def _open(self, course: Course) -> None:
        self.classroom.course_wanted.emit(course.id, "")

    def _start(self) -> None:
        def started(course: Course) -> None:
            self._open(course)
            self.desk.refresh()

        self.desk.background.run(lambda _: starter.start(self.desk.host.courses), started)

    def _import(self, file: Path) -> None:
        bring_in(self.window(), self.classroom, file)
