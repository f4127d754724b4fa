"""What the parts of Learn share with each other and with Today. It alone is needed at the window's start."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.learn.preparing import Preparing
from psos.app.ui.learn.steps import Step
from psos.app.ui.tabs import Later
from psos.core.learning.course import Course, Unit
from psos.core.links import Link


class Classroom(QObject):
    page_wanted = Signal()
    course_wanted = Signal(str, str)  # its id, or "" for the list; and something to say there
    goals_wanted = Signal()
    sitting_wanted = Signal(object, object)  # a course and a step
    report_wanted = Signal(object)
    lesson_wanted = Signal(object, object)  # a course and a unit
    talk_wanted = Signal(object)  # a course
    documents_added = Signal()
    documents_closed = Signal()  # by a question, which an open document could answer, or by an exam

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.desk, self.school, self.preparing = desk, desk.host.school, Preparing(desk)
        self._closed, self._closures = set[str](), Latest(desk.background)
        desk.changed.connect(self._look_for_exams)

    def show_course(self, course: str) -> None:
        self.page_wanted.emit()
        self.course_wanted.emit(course, "")

    def sit(self, course: Course, step: Step) -> None:
        self.page_wanted.emit()
        self.sitting_wanted.emit(course, step)

    def read(self, course: Course, unit: Unit) -> None:
        self.page_wanted.emit()
        self.lesson_wanted.emit(course, unit)

    def _look_for_exams(self) -> None:
        self._closures.run(lambda _: self.desk.host.courses.closure.documents(), self._note_closed)

    def _note_closed(self, closed: set[str]) -> None:
        if closed - self._closed:
            self.documents_closed.emit()
        self._closed = closed


class Entrance(Later):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(partial(_learn_page, classroom))
        self._classroom = classroom
        classroom.page_wanted.connect(self._come_forward)

    def reveal(self, link: Link) -> None:
        """The list of courses and, if the link holds an aim, the form for a new one."""
        from psos.app.ui.learn.new_course import NewCourse

        self._classroom.course_wanted.emit("", "")
        if link.id:
            NewCourse(self, self._classroom, link.id)

    def _come_forward(self) -> None:
        if not self.isVisible():
            self._classroom.desk.page_wanted.emit("Learn")


def _learn_page(classroom: Classroom) -> QWidget:
    from psos.app.ui.learn.page import LearnPage

    return LearnPage(classroom)
