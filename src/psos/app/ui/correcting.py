"""The forms behind “This is wrong”."""

from collections.abc import Callable

import shiboken6
from PySide6.QtWidgets import QComboBox, QRadioButton, QWidget

from psos.agents.answering.answer import Status
from psos.agents.tasks.grouping import OTHER
from psos.app.chatting.talk import Turn
from psos.app.improving.corrections import Noted
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.widgets import Label, column, field, frame
from psos.app.wording import shortened
from psos.core.tasks.task import Task
from psos.progress import Watch

TITLE = "This is wrong"
KEPT = "It stays on this computer, and I practise on it. You can take it back in Activity, under Corrections."
Tell = Callable[[str], object]


def correct_answer(parent: QWidget, desk: Desk, turn: Turn, tell: Tell) -> Form:
    right = field("The right answer, in a few words")
    known, missing = QRadioButton("I know the right answer"), QRadioButton("My documents hold no answer")
    only = QRadioButton("It is just wrong")
    only.setChecked(True)
    right.textEdited.connect(lambda: known.setChecked(True))
    choices = frame(column(known, right, missing, only))
    missing.setVisible(turn.answer.status is not Status.DECLINED)

    def submit(form: Form) -> None:
        host, typed, is_missing = desk.host, right.text() if known.isChecked() else "", missing.isChecked()
        if known.isChecked() and not typed.strip():
            return form.complain("Type the right answer, or choose another line.")

        def note(watch: Watch) -> Noted:
            scope = host.conversations.setup(turn.chat).scope
            return host.corrections.of_answer(turn, scope, watch, typed, is_missing)

        return _send(form, parent, desk, note, tell)

    question = Label(shortened(turn.answer.understood_as or turn.question, 240))
    form = Form(parent, TITLE, [question, choices, Label(KEPT, "small")], "Save", submit)
    right.setFocus()
    return form


def correct_task(parent: QWidget, desk: Desk, task: Task, tell: Tell) -> Form:
    steps, tools = _choice("The step that was wrong"), _choice("What I should have done")
    steps.addItems([f"{at}. {shortened(step.words, 70)}" for at, step in enumerate(task.steps, 1)])
    tools.addItem("Something else, but I cannot say what", "")
    for tool in sorted(desk.host.doors.records.tools.parsed.values(), key=lambda tool: tool.summary):
        tools.addItem(shortened(tool.summary, 70), tool.name)
    tools.addItem("Nothing: no tool can do it", OTHER)

    def submit(form: Form) -> None:
        at, tool = steps.currentIndex(), tools.currentData()
        _send(form, parent, desk, lambda _: desk.host.corrections.of_task(task.id, at, tool), tell)

    labelled = [frame(column(Label(box.accessibleName(), "muted"), box, spacing=4)) for box in (steps, tools)]
    hint = Label("If I chose the right thing and did it badly, choose it again.", "small")
    return Form(parent, TITLE, [*labelled, hint, Label(KEPT, "small")], "Save", submit)


def _choice(name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    return box


def _send(form: Form, parent: QWidget, desk: Desk, note: Callable[[Watch], Noted], tell: Tell) -> None:
    def noted(result: Noted) -> None:
        form.finish()
        if shiboken6.isValid(parent):
            tell(str(result))
        desk.refresh()

    form.agree.setEnabled(False)
    desk.background.run(note, noted, form.complain)
