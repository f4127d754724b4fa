"""What takes the whole page while the owner studies: a way back, a sheet, and one piece of work at a time."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from psos.app.ui.background import Latest
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.keys import KeyButton
from psos.app.ui.tabs import MARGIN, WIDTH, Usher, scroll_to
from psos.app.ui.widgets import Label, ProgressRow, centred, clear, column, frame, row, scrolling
from psos.core.learning.course import Course
from psos.errors import PsosError
from psos.progress import Progress, Watch

T = TypeVar("T")
PATIENCE_MS = 250  # quicker work shows no progress


class Screen(Usher):
    def __init__(self, classroom: Classroom, *tools: QWidget) -> None:
        super().__init__()
        self.classroom, self.desk = classroom, classroom.desk
        self.course: Course | None = None
        self.looks = Latest(self.desk.background)
        self._is_allowed: Callable[[], object] | None = None
        self._working: Watch | None = None
        self._doing, self._patience = Progress(""), QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._report(self._doing))
        self._title, self.detail = Label(kind="heading"), Label(kind="small")
        self.problem, self._progress = Label(kind="error", selectable=True), ProgressRow(self._cancel)
        titles = column(self._title, self.detail, spacing=1)
        header = row(KeyButton("Back", "Esc", self.leave), titles, *tools, spacing=14)
        header.setStretch(1, 1)
        self._sheets = column()
        body = frame(column(self._sheets, self.problem, self._progress, spacing=14))
        self.area: QScrollArea = scrolling(column(centred(body, WIDTH), None, margin=MARGIN))
        self.area.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        top = centred(frame(header), WIDTH)
        top.setContentsMargins(MARGIN, 14, MARGIN, 14)
        self.rule = column(frame(row(), "rule"))
        self.setLayout(column(top, self.rule, self.area, spacing=0))
        self.first = self.area
        self.desk.changed.connect(self._check)

    @property
    def is_busy(self) -> bool:
        return self._working is not None

    def begin(self, course: Course, detail: str, is_allowed: Callable[[], object] | None = None) -> None:
        """The screen closes once `is_allowed` fails or refuses, as for an exam or a forgotten source."""
        self.put_away()
        self.course, self._is_allowed = course, is_allowed
        self._title.say(course.name)
        self.detail.say(detail)
        self.area.setAccessibleName(f"{course.name}: {detail}")

    def leave(self, message: str = "") -> None:
        self.classroom.course_wanted.emit(self.course.id if self.course else "", message)

    def put_away(self) -> None:
        self._cancel()
        self._rest()
        self.looks.drop()
        self._is_allowed = None
        self.problem.say("")
        self.lay_out(QWidget(), self.area)

    def lay_out(self, sheet: QWidget, focus: QWidget) -> None:
        """The focus is not taken from another page, or from the document beside this one."""
        focused = self.window().focusWidget()
        takes_focus = self.isVisible() and (not focused or self.isAncestorOf(focused))
        if takes_focus:
            self.area.setFocus()
        clear(self._sheets)
        self._sheets.addWidget(sheet)
        sheet.show()
        self.first = focus
        if takes_focus:
            focus.setFocus()

    def work(
        self,
        doing: str,
        work: Callable[[Watch], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Nothing happens while other work runs. What is left behind by `put_away` is not heard of again."""

        def succeed(result: T) -> None:
            if watch is self._working:
                self._rest()
                done(result)

        def fail(problem: str) -> None:
            if watch is self._working:
                self._rest()
                (failed or self.complain)(problem)

        if self._working:
            return
        self.problem.say("")
        self._doing = Progress(doing)
        self._patience.start()
        watch = self._working = self.desk.background.run(
            work, succeed, fail, lambda progress: self._report(progress) if watch is self._working else None
        )

    def complain(self, problem: str) -> None:
        self.problem.say(problem)
        if problem:
            scroll_to(self.problem)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self._progress.isVisible():
            self._cancel()
        elif not event.isAutoRepeat():
            self.leave()

    def _check(self) -> None:
        def look(_: Watch) -> bool:
            with suppress(PsosError):
                return bool(is_allowed and is_allowed())
            return False

        if is_allowed := self._is_allowed:
            self.looks.run(look, lambda stays: None if stays else self.leave())

    def _report(self, progress: Progress) -> None:
        self._doing = progress
        if not self._patience.isActive():
            self._progress.report(progress)
            scroll_to(self._progress)

    def _cancel(self) -> None:
        if self._working:
            self._working.cancel()

    def _rest(self) -> None:
        self._working = None
        self._patience.stop()
        if (focused := self.window().focusWidget()) and self._progress.isAncestorOf(focused):
            self.setFocus()
        self._progress.hide()
