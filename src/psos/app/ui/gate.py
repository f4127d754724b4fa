"""The screen that stands before a locked or sealed vault."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from psos.app.ui import theme
from psos.app.ui.dialogs import Form
from psos.app.ui.secrets import NewPassphrase
from psos.app.ui.widgets import Button, Label, Part, centred, column, field, frame, row


def front_page(title: str, *parts: Part) -> QLayout:
    logo = QLabel()
    logo.setPixmap(theme.logo().pixmap(48, 48))
    panel = frame(column(logo, Label(title, "title"), *parts, spacing=14, margin=34), "card")
    return column(None, centred(panel, 560), None, margin=20)


class Gate(QWidget):
    passphrase_given = Signal(str)
    recovery_given = Signal(str, str)  # the recovery key, and a new passphrase

    def __init__(self, small: bool = False) -> None:
        super().__init__()
        self._state, self._problem = Label(kind="muted"), Label(kind="error")
        self._passphrase = field("Passphrase", secret=True)
        self._passphrase.returnPressed.connect(self._submit)
        buttons = row(
            Button("Use the recovery key", self._recover, "quiet"),
            None,
            Button("Unlock", self._submit, "primary"),
        )
        parts = (self._state, self._passphrase, self._problem, buttons)
        self.setLayout(column(*parts, margin=16) if small else front_page("Welcome back", *parts))
        self.setFocusProxy(self._passphrase)

    def present(self, sealed: bool, problem: str = "") -> None:
        self._state.say(
            "Your vault is sealed: its keys are not in memory."
            if sealed
            else "Locked. Work and reminders go on, unless you stop them."
        )
        self._problem.say(problem)
        self.setEnabled(True)
        self._passphrase.setFocus()

    def wait(self, doing: str) -> None:
        self._state.say(doing)
        self._problem.say("")
        self.setEnabled(False)

    def forget_typing(self) -> None:
        self._passphrase.setText("")

    def _submit(self) -> None:
        typed = self._passphrase.text()
        self.forget_typing()
        self.passphrase_given.emit(typed)

    def _recover(self) -> None:
        key, passphrase = field("Recovery key"), NewPassphrase()

        def submit(form: Form) -> None:
            if problem := passphrase.problem():
                return form.complain(problem)
            self.recovery_given.emit(key.text(), passphrase.take())
            return form.accept()

        Form(self, "Open with the recovery key", [key, passphrase], "Set the passphrase", submit)
