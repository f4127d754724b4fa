"""Has lessons and exercises written while the vault is open, whichever page is showing."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame

from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, Label, ProgressRow, column, frame, led_by
from psos.core.learning.course import Course
from psos.errors import Cancelled, Halted, explain
from psos.progress import Progress, Watch


class Preparing(QObject):
    """It starts only on news from elsewhere, and a course that has failed waits for `resume`: so no loop."""

    changed = Signal()  # as each unit is begun, too

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk, self._preparation = desk, desk.host.school.preparation
        self._surveys = Latest(desk.background)
        self._running: Watch | None = None
        self._in_hand, self._problems = set[str](), dict[str, str]()  # by the courses' ids
        self._has_news = self._is_paused = self._has_work = False
        self.progress: Progress | None = None
        desk.changed.connect(self._survey)

    @property
    def hindrance(self) -> str:
        if self._is_paused and self._has_work:
            return "Preparation is paused. You can study what is ready."
        return "\n".join(self._problems.values())

    def resume(self) -> None:
        self._is_paused, self._problems = False, {}
        self.changed.emit()
        self._survey()

    def pause(self) -> None:
        self._is_paused = True
        if self._running:
            self._running.cancel()

    def _survey(self) -> None:
        stop = self._desk.host.stop
        self._surveys.run(lambda _: [] if stop.halted else self._preparation.unfinished(), self._follow)

    def _follow(self, unfinished: list[Course]) -> None:
        hindrance = self.hindrance
        self._has_work, told = bool(unfinished), self._problems
        self._problems = {course.id: told[course.id] for course in unfinished if course.id in told}
        courses = [course for course in unfinished if course.id not in self._problems]
        wanted = {course.id for course in courses}
        if self._running:
            self._has_news = True
            if wanted != self._in_hand:  # a new course gets its lessons first, and a paused one is let go
                self._running.cancel()
            return
        if courses and not self._is_paused:
            self._in_hand = wanted
            self._running = self._desk.background.run(
                partial(self._prepare, courses), self._rest, lambda _: self._rest({}), self._report
            )
        if hindrance != self.hindrance:
            self.changed.emit()

    def _prepare(self, courses: list[Course], watch: Watch) -> dict[str, str]:
        problems = dict[str, str]()
        for stage in (self._preparation.draft, self._preparation.finish):
            for course in (course for course in courses if course.id not in problems):
                try:
                    stage(course, watch)
                except (Cancelled, Halted):
                    return problems
                except Exception as error:
                    problems[course.id] = f"“{course.name}” is not fully prepared. {explain(error)}"
        return problems

    def _report(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _rest(self, problems: dict[str, str]) -> None:
        self._running = self.progress = None
        self._problems |= problems
        self.changed.emit()
        if self._has_news or problems:
            self._has_news = False
            self._survey()


class PreparingBar(QFrame):
    def __init__(self, preparing: Preparing) -> None:
        super().__init__()
        self.setProperty("kind", "bar")
        self._preparing, self._progress = preparing, ProgressRow(preparing.pause)
        self._hindrance = Label(kind="muted", selectable=True)
        resume = Button("Resume", preparing.resume, name="Resume preparation")
        self._held = frame(led_by(self._hindrance, resume))
        self.setLayout(column(self._progress, self._held, margin=12))
        self.hide()
        preparing.changed.connect(self.present)

    def present(self) -> None:
        progress, hindrance = self._preparing.progress, self._preparing.hindrance
        if progress:
            self._progress.report(progress)
        self._progress.setVisible(bool(progress))
        self._hindrance.say(hindrance)
        self._held.setVisible(bool(hindrance) and not progress)
        self.setVisible(bool(progress or hindrance))
