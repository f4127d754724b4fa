"""What the owner can do at their turn: hand work in, ask for help, or judge it themselves."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from psos.app.practice_wording import offers
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, column, field, row, set_kind
from psos.core.tasks.assignment import Assignment, Call, Move, Way
from psos.core.tasks.task import Mode, Task

CONFIDENCES = {"A guess (10%)": 0.1, "Unsure (40%)": 0.4, "Fairly sure (70%)": 0.7, "Certain (95%)": 0.95}


def _names(mode: Mode, assignment: Assignment) -> dict[Call, str]:
    is_project = assignment.way is Way.JUDGED and mode is not Mode.EXAMINER
    return {
        Call.CHECK: "Hand in" if mode is Mode.EXAMINER else "Check",
        Call.HINT: "Hint",
        Call.SHOW: "Show me",
        Call.RIGHT: "It is done" if is_project else "Mine is right",
        Call.WRONG: "Not yet" if is_project else "Mine is wrong",
        Call.GIVE_UP: "Give up",
    }


class TurnControls(QWidget):
    def __init__(self, desk: Desk, task: str) -> None:
        super().__init__()
        self._desk, self._task, self._step = desk, task, -1
        self._answer, self._sure = field("Your answer"), QComboBox(placeholderText="How sure are you?")
        self._answer.returnPressed.connect(partial(self._play, Call.CHECK))
        self._sure.setAccessibleName("How sure are you?")
        self._sure.addItems(list(CONFIDENCES))
        order = (Call.CHECK, Call.HINT, Call.SHOW, Call.RIGHT, Call.WRONG, Call.GIVE_UP)
        self._buttons = {call: Button(call, partial(self._play, call)) for call in order}
        self.setLayout(column(self._answer, row(self._sure, *self._buttons.values(), None, spacing=6)))
        self._had_focus = False
        self.hide()

    def present(self, task: Task, running: bool) -> None:
        """It stays in sight while a move is dealt with, so that the card does not jump."""
        assignment = task.steps[task.at].assignment if task.is_open and task.at < len(task.steps) else None
        self.setVisible(bool(task.assignment or (assignment and running)))
        self.setEnabled(bool(task.assignment) and not running)
        if not assignment:
            return
        if task.at != self._step:
            self._step = task.at
            self._answer.clear()
            self._sure.setCurrentIndex(-1)
        mode = task.contract.mode
        offered, names = offers(mode, assignment), _names(mode, assignment)
        is_typed = assignment.way is Way.ANSWER or not task.contract.workspace
        self._answer.setVisible(Call.CHECK in offered and is_typed)
        self._sure.setVisible(Call.CHECK in offered and mode is Mode.EXAMINER)
        for call, button in self._buttons.items():
            button.rename(names[call])
            button.setVisible(call in offered)
            set_kind(button, "primary" if call is offered[0] else "")
        if self._had_focus and self.isEnabled():
            self._had_focus = False
            (self._buttons[offered[0]] if self._answer.isHidden() else self._answer).setFocus()

    def _play(self, call: Call) -> None:
        move = Move(call=call)
        if call is Call.CHECK:
            move = move.but(answer=self._answer.text(), confidence=CONFIDENCES.get(self._sure.currentText()))
        self._had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        self.setEnabled(False)
        tasks, task = self._desk.host.tasks, self._task
        self._desk.errands.run(task, lambda watch: tasks.move(task, move, watch))
