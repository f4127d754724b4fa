"""The dialog that shows one exact effect, and takes the owner's decision on it."""

from functools import partial

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from psos.app.ui import theme
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, Label, column, row, set_kind
from psos.app.wording import moment, shortened
from psos.core.tasks.acts import Act, Changes, Leave
from psos.core.tasks.preview import Preview
from psos.core.tasks.task import Mode, State, Task
from psos.progress import Watch

Asked = tuple[Task, Act, Preview]
FEWEST_LINES, MOST_LINES = 3, 18


class DiffColours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        colours, look = theme.colours(), QTextCharFormat()
        if colour := {"+": colours.good, "-": colours.danger, "@": colours.muted}.get(text[:1]):
            look.setForeground(QColor(colour))
            self.setFormat(0, self.currentBlock().length(), look)


def review(asker: QWidget, desk: Desk, task: str) -> None:
    window = asker.window()
    for dialog in window.findChildren(ApprovalDialog):
        if dialog.task == task and dialog.isVisible():
            return dialog.activateWindow()
    return ApprovalDialog(window, desk, task).show()


class ApprovalDialog(QDialog):
    """Not modal, so that Stop stays within reach."""

    def __init__(self, parent: QWidget, desk: Desk, task: str) -> None:
        super().__init__(parent)
        self._desk, self.task = desk, task
        self._act: Act | None = None
        self.setWindowTitle("Waiting for you")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(660)
        self._heading, self._request = Label("Fetching the details…", "heading"), Label(kind="muted")
        self._why, self._undoing, self._expiry = (
            Label(),
            Label(kind="neutral", wrap=False),
            Label(kind="small", wrap=False),
        )
        self._digest = Label(kind="small", selectable=True)
        self.lines = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.lines.setProperty("kind", "exact")
        self.lines.setAccessibleName("Exactly what will be done")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() - 0.5)
        self.lines.setFont(font)
        self._deeper = Button("Digest", self._show_digest, "quiet", "fingerprint", "Show the digest")
        self._deeper.setCheckable(True)
        self._decline = Button("Decline", partial(self._decide, False), "danger")
        self._approve = Button("Approve", partial(self._decide, True), "primary")
        later = Button("Later", self.reject, "quiet")
        for button in (self._deeper, later, self._decline, self._approve):
            button.setAutoDefault(False)  # it may open while the owner types, and their Enter is not for it
            button.setEnabled(button is later)
        facts = row(self._undoing, self._expiry, None, spacing=10)
        buttons = row(self._deeper, None, later, self._decline, self._approve)
        top = column(self._heading, self._request, spacing=4)
        self._layout = column(top, self.lines, self._why, facts, self._digest, buttons, spacing=14, margin=22)
        self.setLayout(self._layout)
        self.lines.setFocus()
        desk.task_changed.connect(self._follow)
        desk.background.run(self._load, self._present, self._failed)

    def _load(self, watch: Watch) -> Asked | None:
        tasks = self._desk.host.tasks
        status = tasks.status(self.task)
        act = next(iter(status.approvals), None)
        return (status.task, act, tasks.preview(act, watch)) if act else None

    def _present(self, asked: Asked | None) -> None:
        if not asked:
            return self._failed("That task no longer waits for an approval.")
        if not shiboken6.isValid(self):
            return None
        task, act, preview = asked
        self._act = act
        self._heading.say(preview.heading)
        self._request.say(f"You asked: “{shortened(task.title, 200)}”")
        if isinstance(act.effect, Changes):
            DiffColours(self.lines.document())
        self.lines.setPlainText("\n".join(preview.lines))
        shown = min(MOST_LINES, max(FEWEST_LINES, len(preview.lines)))
        self.lines.setMinimumHeight(shown * self.lines.fontMetrics().lineSpacing() + 34)
        self._why.say(f"Why I ask: {act.why}" if act.why else "")
        if not isinstance(act.effect, Leave):
            self._undoing.say("Can be undone" if act.undoable else "Cannot be undone")
            set_kind(self._undoing, "good" if act.undoable else "bad")
        self._expiry.say(f"This request expires {moment(act.expires)}.")
        if task.contract.mode is Mode.COPILOT:
            self._decline.rename("Skip this step")
        for button in (self._deeper, self._decline, self._approve):
            button.setEnabled(True)
        return self._fit()

    def _fit(self) -> None:
        self._layout.activate()
        self.resize(self.width(), self._layout.minimumHeightForWidth(self.width()))

    def _failed(self, problem: str) -> None:
        if shiboken6.isValid(self):
            self.reject()
            self._desk.background.complain(problem)

    def _follow(self, task: Task) -> None:
        if task.id == self.task and task.state is not State.WAITING and self._act:
            self.reject()  # it was decided, steered or ended elsewhere

    def _show_digest(self) -> None:
        wanted = self._act if self._deeper.isChecked() else None
        self._digest.say(
            f"Your approval holds once, for this SHA-256 only:\n{wanted.digest}" if wanted else ""
        )
        self._fit()

    def _decide(self, agree: bool) -> None:
        if act := self._act:
            decide = self._desk.host.tasks.decide
            self._desk.errands.run(self.task, lambda watch: decide(act.id, agree, watch, shown=act.digest))
            self.accept()
