"""Small parts that the views of tasks share."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QLabel, QTableWidget, QWidget

from psos.app.ui import theme
from psos.app.ui.widgets import Button, Label, field, icon, led_by, set_kind, tooltip
from psos.app.wording import task_standing
from psos.core.tasks.task import State, Task

TONES = {
    State.DONE: "good",
    State.WAITING: "wary",
    State.PAUSED: "wary",
    State.BLOCKED: "bad",
    State.FAILED: "bad",
}


def mark(picture: str, colour: str, meaning: str) -> QLabel:
    """`colour` names one of the theme's."""
    made = QLabel()
    made.setPixmap(icon(picture, getattr(theme.colours(), colour)).pixmap(20, 20))
    made.setAccessibleName(meaning)
    made.setToolTip(tooltip(meaning))
    return made


class StatePill(Label):
    def __init__(self) -> None:
        super().__init__(kind="neutral", wrap=False)
        self.setFixedHeight(22)

    def present(self, task: Task) -> None:
        self.say(task_standing(task))
        has_misses = task.state is State.DONE and not all(step.right for step in task.practice)
        set_kind(self, "wary" if has_misses else TONES.get(task.state, "neutral"))


class Table(QTableWidget):
    """To be read, and not edited."""

    def __init__(self, name: str, header: Sequence[str]) -> None:
        super().__init__(0, len(header))
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels(list(header))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(30)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)


class Entry(QWidget):
    """A field with its button. The text stays until it is cleared, so that a refusal loses nothing."""

    def __init__(self, name: str, verb: str, submit: Callable[[str], object]) -> None:
        super().__init__()
        self.field, self._submit = field(name), submit
        self.field.returnPressed.connect(self._enter)
        self.setLayout(led_by(self.field, Button(verb, self._enter, "primary")))
        self.setFocusProxy(self.field)

    def _enter(self) -> None:
        if text := self.field.text().strip():
            self._submit(text)
