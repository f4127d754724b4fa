"""One course: what to do next, and its curriculum, cards and history."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QMenu, QWidget

from psos.app.learning.timetable import Ready
from psos.app.ui.controls import Flow, pill
from psos.app.ui.learn import parts
from psos.app.ui.learn.card_list import CardList
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.course_settings import offer_settings, offer_to_delete, update
from psos.app.ui.learn.decks import send_out
from psos.app.ui.learn.history import History
from psos.app.ui.learn.keys import bind, keeping_focus
from psos.app.ui.learn.new_course import NewCourse
from psos.app.ui.learn.pane import Pane
from psos.app.ui.learn.steps import CONTINUE_EXAM, EXAM, PLACEMENT, STUDY, Step, next_step
from psos.app.ui.learn.units import Units
from psos.app.ui.tabs import scroll_to
from psos.app.ui.widgets import Button, Label, MenuButton, add_action, clear, column, frame, led_by, row
from psos.core.learning.course import Course
from psos.core.schedule.scheduler import local_now
from psos.text.counting import counted

CLOSED = "This course's lessons, cards and documents are closed until the exam ends."
Gone = Literal[False]  # the course has been deleted


@dataclass(frozen=True)
class Standing:
    ready: Ready
    exam: Course | None  # the course whose exam has closed this one
    notices: list[str]
    reminder: str
    domains: tuple[str, ...]  # that its agent may read


class CourseView(Pane[Standing | Gone]):
    def __init__(self, classroom: Classroom, course: str, message: str) -> None:
        super().__init__(classroom)
        self._id, self._message = course, message
        self._back = Button("All courses", self._leave, "quiet", "caret-left", "All courses (Esc)")
        self._top, self._sections, self._main = column(), column(), self._back
        self.setLayout(column(row(self._back, None), self.problem, self._top, self._sections, spacing=12))
        bind(self, lambda: NewCourse(self.window(), classroom), "Ctrl+N")

    def take_focus(self) -> None:
        """It passes to the next step, once that is known."""
        self._back.setFocus()
        scroll_to(self._back)

    def load(self) -> Standing | Gone:
        host, school, exam = self.desk.host, self.classroom.school, None
        if not (course := host.courses.find(self._id)):
            return False
        if host.courses.is_in_exam(course):
            examined = [sitting.parent or "" for sitting in host.courses.closure.exams()]
            exam = course if course.id in examined else host.courses.find(examined[0])
        notices, reminder = [] if exam else school.sources.notices(course), school.curriculum.reminder(course)
        return Standing(
            school.timetable.of(course, time.time()),
            exam,
            notices,
            reminder.when.described(local_now()) if reminder and reminder.when else "",
            host.doors.governance.profiles.get(course.agent).scope.domains,
        )

    def present(self, found: Standing | Gone) -> None:
        if found is False:
            self._leave()
            return
        is_first = self._main is self._back
        with keeping_focus(self):
            clear(self._top)
            self._top.addWidget(top := frame(column(*self._overview(found), spacing=14)))
            top.show()
            if found.exam:
                clear(self._sections)
            elif not self._sections.count():
                self._sections.addWidget(sections := self._sections_of(found.ready.course))
                sections.show()
        self._message = ""  # what is said next may no longer fit it
        if is_first and self.window().focusWidget() is self._back:
            self._main.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._main.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)

    def _overview(self, found: Standing) -> Iterator[QWidget]:
        course = found.ready.course
        badges = [parts.unverified()] if course.origin == "topic" else []
        badges += [pill("Paused", "neutral")] if course.state == "paused" else []
        facts = [f"Taught by its own agent, which may read only these domains: {', '.join(found.domains)}"]
        facts += [f"Reminder {found.reminder}"] if found.reminder else []
        more = MenuButton("More", partial(self._offer_more, found))
        title = led_by(Label(course.name, "title"), *badges, more)
        yield frame(
            column(title, Label(course.aim, selectable=True), Label(" · ".join(facts), "small"), spacing=4)
        )
        if self._message:
            yield frame(column(Label(self._message, selectable=True), margin=12), "pointed")
        if found.notices:
            follow = Button("Update", partial(update, self.window(), self.classroom, course))
            yield frame(led_by(Label("\n".join(found.notices), selectable=True), follow, margin=12), "notice")
        yield self._next_card(found)

    def _next_card(self, found: Standing) -> QWidget:
        ready, course, others = found.ready, found.ready.course, list[Button]()
        step = CONTINUE_EXAM if found.exam else next_step(ready)
        self._main = self._button(found.exam or course, step, "primary")
        if found.exam:
            heading = str(ready) if found.exam == course else f"An exam in “{found.exam.name}” is open"
            advice = CLOSED
        else:
            heading, advice = (
                str(ready),
                "A few questions find out what you already know." * (step == PLACEMENT),
            )
            if ready.preparing:
                advice += f" {counted(ready.preparing, 'lesson')} still to be written."
            if step == PLACEMENT:
                others.append(self._button(course, replace(STUDY, name="Skip it and study")))
            others += [] if step == EXAM else [self._button(course, EXAM)]
            if course.language:
                others.append(Button("Conversation", partial(self.classroom.talk_wanted.emit, course)))
        words = column(Label(heading, "heading"), Label(advice.strip(), "muted"), spacing=4)
        return frame(column(words, Flow([self._main, *others]), spacing=14, margin=20), "card")

    def _button(self, course: Course, step: Step, kind: str = "") -> Button:
        return Button(step.name, partial(self.classroom.sit, course, step), kind)

    def _sections_of(self, course: Course) -> QWidget:
        views: dict[str, QWidget] = {"Curriculum": Units(self.classroom, course)} if course.units else {}
        views |= {"Cards": CardList(self.classroom, course), "History": History(self.classroom, course)}
        tabs = [Button(name, kind="tab") for name in views]
        sections = frame(column(row(*tabs, None, spacing=4), *views.values()))
        group = QButtonGroup(sections)
        for tab, view in zip(tabs, views.values(), strict=True):
            view.hide()
            tab.setCheckable(True)
            tab.toggled.connect(view.setVisible)
            group.addButton(tab)
        tabs[0].setChecked(True)
        return sections

    def _offer_more(self, found: Standing, menu: QMenu) -> None:
        context = (self.window(), self.classroom, course := found.ready.course)
        add_action(menu, "Settings…", partial(offer_settings, *context, found.reminder))
        if not found.exam:
            if course.units:
                add_action(menu, "Take a placement test", partial(self.classroom.sit, course, PLACEMENT))
            add_action(menu, "Export to Anki…", partial(send_out, *context))
        menu.addSeparator()
        add_action(menu, "Delete…", partial(offer_to_delete, *context))

    def _leave(self) -> None:
        self.classroom.course_wanted.emit("", "")
