"""The passphrase, the recovery key, the keyring, and sealing."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QWidget

from psos.app.ui.confirming import with_passphrase
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.secrets import NewPassphrase, RecoveryKey
from psos.app.ui.widgets import Button, Label, column, led_by, row

T = TypeVar("T")


class SecuritySettings(QWidget):
    def __init__(self, desk: Desk, seal: Callable[[], None]) -> None:
        super().__init__()
        self._desk, self._security = desk, desk.host.security
        self._keyring = QCheckBox("Unlock with this computer's keyring when the app starts")
        self._keyring.clicked.connect(self._use_keyring)
        desk.changed.connect(self._refresh)
        keys = row(
            Button("Change the passphrase", self._change), Button("New recovery key", self._renew), None
        )
        sealing = Label(
            "Lock hides the window. Sealing, like quitting, also drops the keys from memory.", "muted"
        )
        self.setLayout(column(keys, self._keyring, led_by(sealing, Button("Seal now", seal)), spacing=12))

    def _refresh(self) -> None:
        self._keyring.setChecked(self._security.uses_keyring)

    def _use_keyring(self, wanted: bool) -> None:
        self._refresh()
        if wanted:
            advice = Label("Anyone who is logged in as you will be able to open the vault.", "muted")
            self._confirmed("Use the keyring", [advice], lambda: lambda: self._security.use_keyring(True))
        else:
            self._desk.change(lambda: self._security.use_keyring(False))

    def _change(self) -> None:
        new = NewPassphrase()

        def prepare() -> Callable[[], None]:
            typed = new.first.text()
            return lambda: self._security.change_passphrase(typed)

        self._confirmed("Change the passphrase", [], prepare, new=new)

    def _renew(self) -> None:
        def show(key: str) -> None:
            Form(
                self, "Your new recovery key", [RecoveryKey(key)], "I have written it down", cancellable=False
            )

        advice = Label("The old recovery key will stop working.", "muted")
        self._confirmed("Replace the recovery key", [advice], lambda: self._security.renew_recovery_key, show)

    def _confirmed(
        self,
        title: str,
        parts: list[QWidget],
        prepare: Callable[[], Callable[[], T]],
        then: Callable[[T], object] = lambda result: None,
        new: NewPassphrase | None = None,
    ) -> None:
        def done(result: T) -> None:
            self._refresh()
            then(result)

        with_passphrase(self, self._desk, title, parts, title, prepare, done, new)
