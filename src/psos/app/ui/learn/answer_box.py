"""Where an answer is typed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit

from psos.app.ui.controls import TextBox
from psos.app.ui.learn.keys import ENTER
from psos.app.ui.widgets import field
from psos.core.learning.exercise import Form

NAME = "Your answer"
LONG_FORMS = (Form.EXPLAIN, Form.PYTHON)
HINTS = {
    Form.CLOZE: "What goes in the gap?",
    Form.NUMERIC: "The number, or your working that ends in it",
    Form.EXPLAIN: "In your own words",
}
INDENT = 4


class CodeBox(TextBox):
    """Indents as an editor would. After the start of a line, Tab still leaves it."""

    def __init__(self, name: str, lines: int = 10) -> None:
        super().__init__(name, "Python", lines)
        self.setProperty("program", True)

    def focusNextPrevChild(self, forward: bool) -> bool:
        indents = forward and self.hasFocus() and self.toPlainText() and not self._before_cursor().strip()
        return not indents and super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before, cursor = self._before_cursor(), self.textCursor()
        depth = len(before) - len(before.lstrip(" "))
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in ENTER:
            self.insertPlainText("\n" + " " * (depth + INDENT * before.rstrip().endswith(":")))
            self.ensureCursorVisible()
        elif event.key() == Qt.Key.Key_Tab:
            self.insertPlainText(" " * INDENT)
        elif event.key() == Qt.Key.Key_Backspace and before.isspace() and not cursor.hasSelection():
            for _ in range((len(before) - 1) % INDENT + 1):
                cursor.deletePreviousChar()
        else:
            super().keyPressEvent(event)

    def _before_cursor(self) -> str:
        cursor = self.textCursor()
        return cursor.block().text()[: cursor.positionInBlock()]


def answer_box(form: Form, text: str, typed: Callable[[str], object]) -> QLineEdit | TextBox:
    if form not in LONG_FORMS:
        line = field(NAME)
        line.setPlaceholderText(HINTS.get(form, NAME))
        line.setProperty("kind", "answer")
        line.setText(text)
        line.textChanged.connect(typed)
        return line
    box = CodeBox(NAME) if form is Form.PYTHON else TextBox(NAME, HINTS[form], 5)
    box.setPlainText(text)
    box.moveCursor(QTextCursor.MoveOperation.End)
    box.textChanged.connect(lambda: typed(box.toPlainText()))
    return box
