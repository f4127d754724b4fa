"""The Learn page: its tabs, or the sitting, report or conversation that takes their place."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from psos.app.learning.scene import Report
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.growth.abilities import AbilitiesTab
from psos.app.ui.growth.goals import GoalsTab
from psos.app.ui.growth.progress import ProgressTab
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.course_list import CourseList
from psos.app.ui.learn.course_view import CourseView
from psos.app.ui.learn.lesson import LessonScreen
from psos.app.ui.learn.preparing import PreparingBar
from psos.app.ui.learn.report import ReportScreen
from psos.app.ui.learn.screen import Screen
from psos.app.ui.learn.sitting import SittingScreen
from psos.app.ui.learn.steps import Step
from psos.app.ui.learn.talk import TalkScreen
from psos.app.ui.tabs import Tabs, Usher
from psos.app.ui.widgets import Label, clear, column, frame
from psos.core.learning.card import Occasion
from psos.core.learning.course import Course, Unit

EXAM_RULES: tuple[str, ...] = (
    "There are no hints, and you say how sure you are of each answer. The marks come at the end.",
    "Chat and Library close on this subject until you finish the exam or end it, even if you quit.",
)


class LearnPage(Usher):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__()
        self._classroom, desk = classroom, classroom.desk
        self._list, self._course = CourseList(classroom), column()
        self._courses = frame(column(self._list, self._course, spacing=0))
        self._goals = GoalsTab(desk)
        growth: dict[str, QWidget] = {
            "Abilities": AbilitiesTab(desk),
            "Goals": self._goals,
            "Progress": ProgressTab(desk),
        }
        self._tabs, bar = (
            Tabs("Learn", {"Courses": self._courses, **growth}),
            PreparingBar(classroom.preparing),
        )
        self._home = Usher()
        self._home.setLayout(column(self._tabs, bar, spacing=0))
        self._home.first = self._tabs
        self._sitting, self._report = SittingScreen(classroom), ReportScreen(classroom)
        self._talk, self._lesson = TalkScreen(classroom), LessonScreen(classroom)
        self._screens = QStackedWidget()
        self.setLayout(column(self._screens))
        for screen in (self._home, self._sitting, self._report, self._talk, self._lesson):
            self._screens.addWidget(screen)
        bar.present()
        self.first = self._home
        classroom.course_wanted.connect(self._open)
        classroom.goals_wanted.connect(self._show_goals)
        classroom.sitting_wanted.connect(self._offer_sitting)
        classroom.report_wanted.connect(self._show_report)
        classroom.lesson_wanted.connect(self._show_lesson)
        classroom.talk_wanted.connect(self._begin_talk)

    def _open(self, course: str, message: str) -> None:
        self._tabs.turn_to(self._courses)
        self._list.setVisible(not course)
        clear(self._course)
        view = CourseView(self._classroom, course, message) if course else self._list
        if course:
            self._course.addWidget(view)
        self._turn_to(self._home)
        view.show()
        view.take_focus()

    def _show_goals(self) -> None:
        self._tabs.turn_to(self._goals)
        self._turn_to(self._home)

    def _offer_sitting(self, course: Course, step: Step) -> None:
        def offer(warning: str) -> None:
            if step.occasion is Occasion.EXAM:
                title, rules, verb = f"Take an exam in “{course.name}”?", EXAM_RULES, "Begin the exam"
            else:
                title, rules, verb = f"Begin a new sitting in “{course.name}”?", (), "Begin"
            if advice := [Label(line) for line in (*rules, warning) if line]:
                Form(self.window(), title, advice, verb, closing(begin))
            else:
                begin()

        begin, sittings = partial(self._sit, course, step), self._classroom.school.sittings
        if step.resumes:
            begin()
        else:
            self._classroom.desk.background.run(lambda _: sittings.warning(course, step.occasion), offer)

    def _sit(self, course: Course, step: Step) -> None:
        self._turn_to(self._sitting)
        self._sitting.sit(course, step)

    def _show_report(self, report: Report) -> None:
        self._turn_to(self._report)
        self._report.present(report)

    def _show_lesson(self, course: Course, unit: Unit) -> None:
        self._turn_to(self._lesson)
        self._lesson.read(course, unit)

    def _begin_talk(self, course: Course) -> None:
        self._turn_to(self._talk)
        self._talk.talk(course)

    def _turn_to(self, screen: QWidget) -> None:
        former = self._screens.currentWidget()
        self._screens.setCurrentWidget(screen)
        self.first = screen
        if self.isVisible():
            screen.setFocus()
        if isinstance(former, Screen):
            former.put_away()
