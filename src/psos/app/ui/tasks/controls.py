"""What the owner can do with a task, as far as its state allows."""

from pathlib import Path

import shiboken6
from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from psos.app.tasks import Status
from psos.app.ui.correcting import correct_task
from psos.app.ui.desk import Desk
from psos.app.ui.tasks.approval import review
from psos.app.ui.tasks.parts import Entry
from psos.app.ui.tasks.turn import TurnControls
from psos.app.ui.widgets import Button, Label, column, row
from psos.core.links import Link
from psos.core.process.account import Way, account_id
from psos.core.tasks.task import Mode, State, Task


class TaskControls(QWidget):
    reported = Signal(str)  # what an undo did

    def __init__(self, desk: Desk, task: str, linked: bool) -> None:
        """`linked` offers the way to the task's whole record."""
        super().__init__()
        self._desk, self._task, self._folder = desk, task, ""
        tasks, run = desk.host.tasks, desk.errands.run
        self._reply = Entry(
            "Your reply", "Reply", lambda text: run(task, lambda w: tasks.reply(task, text, w))
        )
        self._words = Entry(
            "Say what this step should do instead",
            "Change the step",
            lambda text: run(task, lambda watch: tasks.steer(task, text, watch)),
        )
        self._review = Button("Review", lambda: review(self, desk, task), "primary")
        self._resume = Button(
            "Resume", lambda: run(task, lambda w: tasks.resume(task, w)), "primary", name="Resume this task"
        )
        self._pause = Button("Pause", lambda: tasks.pause(task), name="Pause this task")
        self._steer = Button("Steer", self._offer_words, name="Steer: give this step new words")
        self._steer.setCheckable(True)
        self._end = Button("End", lambda: run(task, lambda _: tasks.cancel(task)), name="End this task")
        self._undo = Button("Undo", self._take_back, name="Undo all that this task did")
        self._open = Button("", self._open_folder, "quiet", "folder-open", "Open folder")
        record = Button("Details", lambda: desk.link_wanted.emit(Link(kind="task", id=task)), "quiet")
        acting = (self._review, self._resume, self._pause, self._steer, self._undo, self._end)
        self._shown: Task | None = None
        self._wrong, self._noted = Button("This is wrong", self._correct, "quiet"), Label(kind="small")
        self._explain = Button("Explain", self._ask_to_explain, "quiet", name="Explain this task")
        buttons = row(*acting, None, self._open, self._explain, record, spacing=6)
        doubt = row(self._noted, None, self._wrong)
        doubt.setStretch(0, 1000)
        self._turn = TurnControls(desk, task)
        self.setLayout(column(self._turn, self._reply, self._words, buttons, doubt))
        record.setVisible(linked)

    def present(self, status: Status) -> None:
        task, running = status.task, self._desk.errands.is_running(self._task)
        working, self._folder = task.state is State.WORKING, task.contract.workspace
        held = task.is_open and not working
        if not held:
            self._steer.setChecked(False)
            self._reply.field.clear()
            self._words.field.clear()
        for control, applies in (
            (self._reply, held and task.question is not None and not task.assignment),
            (self._words, self._steer.isChecked()),
            (self._review, held and bool(status.approvals)),
            (self._resume, held and not status.approvals and not task.question),
            (self._steer, held or (working and task.contract.mode is Mode.COPILOT)),
            (self._end, held),
            (self._undo, status.can_undo),
        ):
            control.setVisible(applies)
            control.setEnabled(not working and not running)
        self._turn.present(task, running)
        self._pause.setVisible(working)
        self._shown = task
        self._wrong.setVisible(
            bool(task.steps) and not task.is_open and not task.contract.mode.is_owners_work
        )
        self._explain.setVisible(
            not task.contract.mode.is_owners_work and self._desk.host.reviews.is_subject(task)
        )
        self._open.setVisible(bool(self._folder))
        self._open.setText(" Open folder" if not task.is_open else "")

    def hold(self) -> None:
        """At once, so that a second click finds nothing to press."""
        for control in (self._reply, self._words, self._review, self._resume, self._end, self._undo):
            control.setEnabled(False)

    def _correct(self) -> None:
        if self._shown:
            correct_task(self, self._desk, self._shown, self._noted.say)

    def _ask_to_explain(self) -> None:
        """With a commentary while it is unfinished, and then with a review."""
        live = self._shown and self._shown.is_open and account_id(self._task, Way.COMMENTARY)
        self._desk.link_wanted.emit(Link(kind="review", id=live or self._task))

    def _offer_words(self) -> None:
        self._words.setVisible(self._steer.isChecked())
        self._words.setFocus()

    def _take_back(self) -> None:
        undo, task = self._desk.host.tasks.undo, self._task
        self._desk.errands.run(
            task,
            lambda watch: undo(task, watch),
            lambda report: self.reported.emit(str(report)) if shiboken6.isValid(self) else None,
        )

    def _open_folder(self) -> None:
        # Were it a file by now, the desktop would run it.
        if not (Path(self._folder).is_dir() and QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder))):
            self._desk.background.complain(f"{self._folder} could not be opened.")
