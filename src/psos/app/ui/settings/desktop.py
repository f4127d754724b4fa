"""Starting at login, and the key for a quick question."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QCheckBox, QKeySequenceEdit, QLineEdit, QWidget

from psos.app.desktop import autostart, quick_key
from psos.app.ui.desk import Desk
from psos.app.ui.settings.menu import MenuSettings
from psos.app.ui.widgets import Button, Label, column, led_by

KEY_NAME = "Key for a quick question, from any program"


class DesktopSettings(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, places = desk, desk.host.places
        self._at_login = QCheckBox("Start in the tray when I log in")
        self._at_login.clicked.connect(lambda on: self._change(lambda: autostart.turn(places, on)))
        sealed = Label(
            "Reminders and backups go on once you have unlocked, or at once with the keyring.", "small"
        )
        self._key, self._problem = (
            QKeySequenceEdit(maximumSequenceLength=1),
            Label(kind="caution", selectable=True),
        )
        for part in (self._key, *self._key.findChildren(QLineEdit)):
            part.setAccessibleName(KEY_NAME)
        self._key.setFixedWidth(170)
        self._key.editingFinished.connect(self._key_pressed)
        self._shown, self._off = "", Button("Turn off", lambda: self._choose(""), name="Turn the key off")
        key = led_by(Label(KEY_NAME), self._key, self._off)
        self.setLayout(
            column(
                MenuSettings(desk), column(self._at_login, sealed, spacing=4), key, self._problem, spacing=12
            )
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _key_pressed(self) -> None:
        if (pressed := self._key.keySequence().toString()) and pressed != self._shown:
            self._choose(pressed)

    def _choose(self, key: str) -> None:
        self._shown = key
        self._change(lambda: quick_key.choose(self._desk.host.places.home, key))

    def _change(self, work: Callable[[], object]) -> None:
        self._desk.background.run(lambda _: work(), lambda _: self._look(), self._look)

    def _look(self, refusal: str = "") -> None:
        def present(found: tuple[bool, quick_key.Standing]) -> None:
            starts, key = found
            self._at_login.setChecked(starts)
            self._shown = key.key
            self._key.setKeySequence(QKeySequence(key.key))
            self._off.setEnabled(bool(key.key))
            self._problem.say(refusal or key.problem)

        home = self._desk.host.places.home
        self._desk.background.run(lambda _: (autostart.is_on(), quick_key.standing(home)), present)
