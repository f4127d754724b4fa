"""The form for a new tool, or for a new version of one."""

from collections.abc import Sequence

import shiboken6
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from psos.app.ui.controls import Choice, TextBox, fact
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.widgets import Label, field, row
from psos.app.workshop import Exhibit, Wish
from psos.core.tasks.task import Task
from psos.vault.vault import DEFAULT_DOMAIN

MOST_LINES = 24
SAMPLE = "Ada Lovelace -> AL\nAlan Turing -> AT\nPlato -> P"
ADVICE = "Three or more, one on each line. Some are held back from the model. Put | between several inputs."
INHERITED = "Only new ones. It must still pass those of the version in use."


def code_box(name: str, code: str, editable: bool) -> QPlainTextEdit:
    box = TextBox(name, "def initials(name):\n    …")
    box.setStyleSheet(
        f'font-family: "{QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()}"'
    )
    box.setPlainText(code)
    box.setReadOnly(not editable)
    lines = 9 if editable else min(MOST_LINES, code.count("\n") + 2)
    box.setFixedHeight(20 + lines * box.fontMetrics().lineSpacing())
    return box


class ToolForm(Form):
    ordered = Signal(object)  # the task in which the agent is to write it
    tested = Signal(object)  # the version with the owner's own code

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        agent: str,
        domains: Sequence[str],
        can_write: bool,
        former: Exhibit | None = None,
        binds: bool = False,
    ) -> None:
        """If a version is in use, it `binds` the next one to its examples."""
        design = former.version.design if former else None
        description, name = field("What the tool does"), field("Name (optional)")
        examples, own = (
            TextBox("Examples", "" if binds else SAMPLE, 5),
            QCheckBox("I will write the code myself"),
        )
        code = code_box("Your code", design.code if design else "", editable=True)
        domain = Choice("Keep it in this domain")
        domain.offer({each: each for each in domains}, DEFAULT_DOMAIN)
        parts = [
            fact("What it does", description),
            fact("Examples", examples, Label(INHERITED if binds else ADVICE, "small")),
            fact("Name", name),
            *([] if former else [fact("Kept in", row(domain, None))]),
            fact("Code", own, code),
        ]
        if design:
            description.setText(design.description)
            name.setText(design.name)
            examples.setPlainText("" if binds else "\n".join(map(str, design.examples)))

        def submit(form: Form) -> None:
            revises = former.version.id if former else ""
            kept_in, typed = domain.value() or DEFAULT_DOMAIN, code.toPlainText()
            wish = Wish(description.text(), examples.toPlainText(), name.text(), revises, agent, kept_in)
            workshop, is_own = desk.host.workshop, own.isChecked()
            form.agree.setEnabled(False)
            desk.background.run(
                lambda watch: workshop.hand_in(wish, typed, watch) if is_own else workshop.order(wish),
                self._pass_on,
                form.complain,
            )

        super().__init__(parent, "A new version" if former else "A new tool", parts, "Write and test", submit)
        self.setMinimumWidth(660)
        code.hide()
        self._fit()
        own.toggled.connect(code.setVisible)
        own.toggled.connect(lambda is_own: self.agree.rename("Test my code" if is_own else "Write and test"))
        own.toggled.connect(lambda: QTimer.singleShot(0, self, self._fit))
        own.setChecked(not can_write)
        own.setEnabled(can_write)

    def _fit(self) -> None:
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _pass_on(self, made: Task | Exhibit) -> None:
        if shiboken6.isValid(self):
            (self.ordered if isinstance(made, Task) else self.tested).emit(made)
            self.finish()
