"""A task, kept up to date for as long as it is in sight."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from psos.app.tasks import Status
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.tasks.assignment_view import AssignmentView
from psos.app.ui.tasks.controls import TaskControls
from psos.app.ui.tasks.parts import StatePill
from psos.app.ui.tasks.step_view import StepView, stage
from psos.app.ui.widgets import Label, column, frame, row
from psos.app.wording import MODES, shortened, taken_by
from psos.core.governance.autonomy import LEVELS
from psos.core.tasks.marks import disputable
from psos.core.tasks.preview import heading
from psos.core.tasks.task import State, Step, Task
from psos.progress import Watch


class Look(NamedTuple):
    """All that a step's view depends on."""

    step: Step
    stage: str
    is_disputable: bool


def status_of(desk: Desk, task: str) -> Status | None:
    """None once it has been deleted. Not for the UI thread."""
    return desk.host.tasks.status(task) if desk.host.tasks.find(task) else None


def _message(status: Status) -> str:
    task = status.task
    if task.state is State.WORKING:
        if task.contract.mode.is_owners_work:
            return "One moment…"
        return "Planning…" if task.unplanned else ""
    if status.approvals:
        return f"I need your approval: {heading(status.approvals[0])}"
    return "" if task.state is State.DONE else task.summary  # each finished step has had its say


class TaskCard(QFrame):
    def __init__(self, desk: Desk, task: str, titled: bool = True, linked: bool = True) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._desk, self.task, self._titled = desk, task, titled
        self._is_superseded = False
        self._feed = Feed(self, desk, self._load, self.present)
        self._title, self._state = Label("Task", "heading" if titled else "muted"), StatePill()
        self._views: list[tuple[Look, QWidget]] = []
        self._steps = column(spacing=14)
        self._message, self._lowered = Label(selectable=True), Label(kind="caution")
        self._report, self._undone = Label(selectable=True), ""
        self._controls = TaskControls(desk, task, linked)
        self._controls.reported.connect(self._reported)
        self._who = Label(kind="small")
        self._plan, self._gone = frame(self._steps), Label(kind="muted")
        top = row(self._title, self._state, spacing=12)
        top.setStretch(0, 1)
        top.setAlignment(self._state, Qt.AlignmentFlag.AlignTop)
        self._body = frame(
            column(
                self._who, self._plan, self._lowered, self._message, self._report, self._controls, spacing=12
            )
        )
        self.setLayout(column(top, self._gone, self._body, spacing=12, margin=16))
        self._body.hide()
        desk.task_changed.connect(self._follow)
        desk.errands.changed.connect(self._errand_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def give_way(self) -> None:
        """To a later card of the same task. The owner's own work takes many replies, and one card will do."""
        self._is_superseded = True
        self._feed.refresh()

    def present(self, status: Status | None) -> None:
        self._gone.say("" if status else "This task has been deleted.")
        self._body.setVisible(status is not None)
        if not status:
            self._title.say("Task")
            self._state.say("")
            self.setAccessibleName("Task")
            return
        task = status.task
        if self._is_superseded and task.contract.mode.is_owners_work:
            self.hide()
        kind = MODES[task.contract.mode][0] if task.contract.mode.is_owners_work else "Task"
        self._title.say(shortened(task.title, 240) if self._titled else kind)
        self._state.present(task)
        self.setAccessibleName(f"Task: {shortened(task.title, 80)}. {self._state.text()}")
        agent = self._desk.overview.agents.get(task.agent, task.agent)
        self._who.say((taken_by(task.route) or agent) if self._titled else "")
        self._show_steps(task)
        lowered = task.ceiling is not None and f"level {task.ceiling}, {LEVELS[task.ceiling]}"
        self._lowered.say(f"I lowered myself to {lowered}. {task.lowered_because}" if lowered else "")
        self._message.say(_message(status))
        self._report.say("" if self._undone == task.summary else self._undone)
        self._controls.present(status)

    def _load(self, watch: Watch) -> Status | None:
        return status_of(self._desk, self.task)

    def _show_steps(self, task: Task) -> None:
        """Keeps the views that still fit, so that a result stays as the owner has scrolled it."""
        # As with the other controls: the work that has marked a step holds the task a moment longer.
        open_to_doubt = () if self._desk.errands.is_running(task.id) else disputable(task)
        wanted = [
            Look(step, stage(step, task.state, at == task.at), at in open_to_doubt)
            for at, step in enumerate(task.steps)
        ]
        kept = 0
        while kept < min(len(wanted), len(self._views)) and self._views[kept][0] == wanted[kept]:
            kept += 1
        for _, view in self._views[kept:]:
            view.hide()
            view.deleteLater()
        self._views[kept:] = [
            (look, self._view(task, at, look)) for at, look in enumerate(wanted[kept:], kept)
        ]
        for _, view in self._views[kept:]:
            self._steps.addWidget(view)
        self._plan.setVisible(bool(wanted))

    def _view(self, task: Task, at: int, look: Look) -> QWidget:
        desk = self._desk
        if task.contract.mode.is_owners_work:
            overrule = partial(desk.errands.run, task.id, lambda _: desk.host.tasks.overrule(task.id, at))
            return AssignmentView(look.step, look.stage, overrule if look.is_disputable else None)
        tool = desk.host.doors.records.tools.get(look.step.tool)
        return StepView(
            look.step, look.stage, tool.summary if tool else "No tool for this", desk.link_wanted.emit
        )

    def _follow(self, task: Task) -> None:
        self._errand_changed(task.id)

    def _errand_changed(self, task: str) -> None:
        if task == self.task:
            if self._desk.errands.is_running(task):
                self._controls.hold()
            self._feed.refresh()

    def _reported(self, report: str) -> None:
        self._undone = report
        self._feed.refresh()
