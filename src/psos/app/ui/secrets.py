"""Choosing a passphrase and showing a recovery key, wherever that happens."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from psos.app.ui.widgets import Button, Label, column, field, icon, row
from psos.vault.keys import MIN_PASSPHRASE


def either_secret() -> QLineEdit:
    """It can be shown, as a recovery key is hard to copy from paper blind."""
    typed, modes = field("Passphrase or recovery key", secret=True), QLineEdit.EchoMode
    show = typed.addAction(icon("eye"), QLineEdit.ActionPosition.TrailingPosition)
    show.setText("Show what is typed")
    show.setCheckable(True)
    show.toggled.connect(lambda shown: typed.setEchoMode(modes.Normal if shown else modes.Password))
    return typed


class NewPassphrase(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = (
            field("New passphrase", secret=True),
            field("The same once more", secret=True),
        )
        self.setLayout(column(self.first, self.second))
        self.setFocusProxy(self.first)

    def problem(self) -> str:
        if len(self.first.text()) < MIN_PASSPHRASE:
            return f"Use at least {MIN_PASSPHRASE} characters. Four unrelated words work well."
        return "" if self.first.text() == self.second.text() else "The two passphrases do not match."

    def take(self) -> str:
        typed = self.first.text()
        self.first.setText("")  # unlike clear(), this also empties the undo history
        self.second.setText("")
        return typed


class RecoveryKey(QWidget):
    def __init__(self, key: str) -> None:
        super().__init__()
        shown = Label(key, "key", selectable=True)
        shown.setAlignment(Qt.AlignmentFlag.AlignCenter)
        shown.setAccessibleName(f"Recovery key: {key}")
        advice = Label(
            "If you forget your passphrase, this key is the only way back in. "
            "Write it down and keep it away from this computer. It is shown only once.",
            "muted",
        )
        copy = Button("Copy", lambda: QGuiApplication.clipboard().setText(key), picture="copy")
        self.setLayout(column(advice, shown, row(copy, None)))
