"""Starts a run of practice, or carries on with one, and shows how far it is."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from psos.app.improving.evolving import MOST_MINUTES, Wish, practising
from psos.app.ui.controls import Choice, Number
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.widgets import Button, Label, ProgressRow, card, column, frame, led_by, row
from psos.core.evaluation.run import Run
from psos.core.identity.profile import DEFAULT_AGENT, Profile
from psos.core.release.remit import remits, skills_of
from psos.progress import Progress, Watch
from psos.vault.vault import DEFAULT_DOMAIN

LOOK_MS = 1500


class Practise(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._own: Watch | None = None  # of a run that was started here
        self._unfinished: Run | None = None
        self._skill, self._domain, self._minutes = Choice("Skill"), Choice("Domain"), Number("Minutes", 0)
        self._agent = Choice("Agent")
        self._agents: dict[str, Profile] = {}
        self._agent.currentIndexChanged.connect(self._offer_its_own)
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
            for each in (self._agent, self._skill, self._domain, self._minutes)
        ]
        (choices := row(*fields, spacing=10)).setStretch(1, 1)
        start = row(Button("Practise now", self._start), None)
        self._form = frame(column(choices, start, self._resume, spacing=12))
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

    def _look(self) -> tuple[Run | None, Run | None, list[Profile]]:
        host = self._desk.host
        stopped = None if host.evolving.is_busy else host.versions.unfinished()
        return host.evolving.in_hand(), stopped, practising(host.rulebook.profiles)

    def _offer_its_own(self) -> None:
        if agent := self._agents.get(self._agent.value()):
            names = filter(agent.covers, (domain.name for domain in self._desk.overview.domains))
            self._skill.offer({remit.name: remit.title for remit in skills_of(agent)}, Wish.skill)
            self._domain.offer({name: name.capitalize() for name in names}, DEFAULT_DOMAIN)

    def _present(self, going_on: Run | None, stopped: Run | None, agents: list[Profile]) -> None:
        self._agents = {agent.name: agent for agent in agents}
        self._agent.offer({name: name.capitalize() for name in self._agents}, DEFAULT_AGENT)
        self._offer_its_own()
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
        skill, agent = self._skill.value() or Wish.skill, self._agent.value()
        wish = Wish(skill, self._minutes.exact(), domain=self._domain.value(), agent=agent)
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
