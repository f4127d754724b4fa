"""Starts a run of practice, or carries on with one, and shows how far it is."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from psos.app.improving.evolving import MOST_MINUTES, Wish
from psos.app.ui.controls import Choice, Number
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.widgets import Button, Label, ProgressRow, card, column, frame, led_by, row
from psos.core.evaluation.run import Run
from psos.core.release.remit import remits
from psos.progress import Progress, Watch


class Practise(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._watch = desk, Watch()
        self._unfinished: Run | None = None
        self._skill, self._domain, self._minutes = Choice("Skill"), Choice("Domain"), Number("Minutes", 0)
        self._skill.offer({name: remit.title for name, remit in remits().items()}, Wish.skill)
        self._skill.setMinimumWidth(150)
        self._minutes.setRange(1, MOST_MINUTES)
        self._minutes.fill(Wish.minutes)
        self._minutes.setFixedWidth(80)
        self._progress, self._problem = ProgressRow(lambda: self._watch.cancel()), Label(kind="error")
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
        self._feed = Feed(self, desk, lambda _: self._stopped_run(), self._offer)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def _stopped_run(self) -> Run | None:
        host = self._desk.host
        return None if host.evolving.is_busy else host.versions.unfinished()

    def _offer(self, run: Run | None) -> None:
        self._domain.offer({d.name: d.name.capitalize() for d in self._desk.overview.domains}, Wish.domain)
        self._unfinished, failure = run, self._desk.host.practice.problem
        self._unattended.say(failure and f"Practice failed while you were away. {failure}")
        if run:
            self._left.say(f"“{remits()[run.track.skill].title}” was stopped while {run.state}.")
        self._resume.setVisible(bool(run))

    def _start(self) -> None:
        wish = Wish(self._skill.value(), self._minutes.exact(), domain=self._domain.value() or Wish.domain)
        self._work(lambda watch: self._desk.host.evolving.start(wish, watch))

    def _carry_on(self) -> None:
        if run := self._unfinished:
            self._work(lambda watch: self._desk.host.evolving.carry_on(run, watch))

    def _work(self, practice: Callable[[Watch], Run]) -> None:
        def end(problem: str = "") -> None:
            self._problem.say(problem)
            self._progress.hide()
            self._form.setEnabled(True)
            self._desk.refresh()

        self._problem.say("")
        self._form.setEnabled(False)
        self._resume.hide()
        self._progress.report(Progress("Getting ready"))
        self._watch = self._desk.background.run(practice, lambda _: end(), end, self._progress.report)
