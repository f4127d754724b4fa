"""Starts a run of practice, or carries on with one, and shows how far it is."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from psos.app.improving.evolving import MOST_MINUTES, Wish
from psos.app.ui.controls import Choice, Number
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.widgets import Button, Label, ProgressRow, card, column, frame, led_by, row
from psos.core.evaluation.run import Run
from psos.core.release.remit import remits
from psos.progress import Progress, Watch

LOOK_MS = 1500


class Practise(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._own: Watch | None = None  # of a run that was started here
        self._unfinished: Run | None = None
        self._skill, self._domain, self._minutes = Choice("Skill"), Choice("Domain"), Number("Minutes", 0)
        self._skill.offer({name: remit.title for name, remit in remits().items()}, Wish.skill)
        self._skill.setMinimumWidth(150)
        self._minutes.setRange(1, MOST_MINUTES)
        self._minutes.fill(Wish.minutes)
        self._minutes.setFixedWidth(80)
        self._progress, self._problem = ProgressRow(self._cancel), Label(kind="error")
        self._left, self._unattended = Label(kind="muted"), Label(kind="caution")
        self._resume = frame(led_by(self._left, Button("Carry on", self._carry_on), spacing=14))
        self._resume.hide()
        fields = [
            column(Label(each.accessibleName(), "small"), each, spacing=4)
            for each in (self._skill, self._domain, self._minutes)
        ]
        start = row(Button("Practise now", self._start), None)
        self._form = frame(column(led_by(*fields, spacing=10), start, self._resume, spacing=12))
        advice = Label("You can keep working meanwhile. Your own questions come first.", "muted")
        parts = (advice, self._form, self._progress, self._problem, self._unattended)
        self.setLayout(column(card("Practise", *parts)))
        self._feed = Feed(self, desk, lambda _: self._look(), lambda found: self._present(*found))
        clock = QTimer(self, interval=LOOK_MS)
        clock.timeout.connect(self._follow)
        clock.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def _follow(self) -> None:
        """A run that the command line has started sends no news."""
        if self._own or not self.isVisible():
            return
        if self._desk.host.evolving.is_busy:
            self._feed.refresh()
        elif self._progress.isVisible():
            self._desk.refresh()

    def _look(self) -> tuple[Run | None, Run | None]:
        host = self._desk.host
        return host.evolving.in_hand(), None if host.evolving.is_busy else host.versions.unfinished()

    def _present(self, going_on: Run | None, stopped: Run | None) -> None:
        self._domain.offer({d.name: d.name.capitalize() for d in self._desk.overview.domains}, Wish.domain)
        self._unfinished, failure = stopped, self._desk.host.practice.problem
        self._unattended.say(failure and f"Practice failed while you were away. {failure}")
        if self._own:
            return
        if stopped:
            self._left.say(f"“{remits()[stopped.track.skill].title}” was stopped while {stopped.state}.")
        if run := going_on:
            stage = f"{remits()[run.track.skill].title}: {run.state}"
            self._progress.report(Progress(stage, round(min(run.spent, run.seconds)), round(run.seconds)))
        self._resume.setVisible(bool(stopped))
        self._progress.setVisible(bool(going_on))
        self._form.setEnabled(not going_on)

    def _cancel(self) -> None:
        (self._own.cancel if self._own else self._desk.host.evolving.stop)()

    def _start(self) -> None:
        wish = Wish(self._skill.value(), self._minutes.exact(), domain=self._domain.value() or Wish.domain)
        self._work(lambda watch: self._desk.host.evolving.start(wish, watch))

    def _carry_on(self) -> None:
        if run := self._unfinished:
            self._work(lambda watch: self._desk.host.evolving.carry_on(run, watch))

    def _work(self, practice: Callable[[Watch], Run]) -> None:
        def end(problem: str = "") -> None:
            self._own = None
            self._problem.say(problem)
            self._progress.hide()
            self._form.setEnabled(True)
            self._desk.refresh()

        self._problem.say("")
        self._form.setEnabled(False)
        self._resume.hide()
        self._progress.report(Progress("Getting ready"))
        self._own = self._desk.background.run(practice, lambda _: end(), end, self._progress.report)
