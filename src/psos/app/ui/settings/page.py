"""The Settings page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from psos.app import doctor
from psos.app.preferences import Choices
from psos.app.ui.controls import whole_number
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, listing
from psos.app.ui.model_chooser import ModelChooser
from psos.app.ui.moving.cards import BackupSettings, ExportSettings
from psos.app.ui.settings.accounts import AccountSettings
from psos.app.ui.settings.desktop import DesktopSettings
from psos.app.ui.settings.domains import DomainSettings
from psos.app.ui.settings.security import SecuritySettings
from psos.app.ui.settings.server import ServerSettings
from psos.app.ui.tabs import Tabs, Usher
from psos.app.ui.widgets import Button, Label, Part, card, column, frame, led_by
from psos.progress import Watch


def _cards(*cards: QWidget) -> QWidget:
    return frame(column(*cards, spacing=16))


class SettingsPage(Usher):
    model_activated = Signal()

    def __init__(self, desk: Desk, seal: Callable[[], None]) -> None:
        super().__init__()
        self._desk = desk
        chooser = ModelChooser(desk.host, desk.background)
        chooser.activated.connect(self.model_activated)
        desk.changed.connect(chooser.refresh)
        checkup = Label("See the hardware, and check the vault's files and its audit log.", "muted")
        self._models = _cards(
            card("On this computer", chooser), card("Your own server", ServerSettings(desk))
        )
        views = {
            "Model": self._models,
            "Your data": _cards(
                card("Backups", BackupSettings(desk)),
                card("Export", ExportSettings(desk)),
                card("Domains", DomainSettings(desk)),
            ),
            "Security": _cards(
                card("Keys", SecuritySettings(desk, seal)),
                card("Accounts", AccountSettings(desk)),
                card("Check-up", led_by(checkup, Button("Run a check-up", self._check))),
            ),
            "General": _cards(
                card("Desktop", DesktopSettings(desk)),
                card("Preferences", *map(self._editor, Choices.model_fields)),
            ),
        }
        self.first = self._tabs = Tabs("Settings", views)
        self.setLayout(column(self._tabs))

    def showEvent(self, event: QShowEvent) -> None:
        if not (event.spontaneous() or self._desk.overview.has_model):
            self._tabs.turn_to(self._models)

    def _editor(self, name: str) -> Part:
        preferences, title = self._desk.host.preferences, Choices.model_fields[name].title or name

        def save(value: object) -> None:
            if value != getattr(preferences.current, name):
                self._desk.change(partial(preferences.set, name, value))

        if Choices.model_fields[name].annotation is bool:
            box = QCheckBox(title)
            box.clicked.connect(save)
            self._desk.changed.connect(lambda: box.setChecked(getattr(preferences.current, name)))
            return box
        number = whole_number(Choices, name)
        number.editingFinished.connect(lambda: save(number.value()))
        self._desk.changed.connect(
            lambda: number.setValue(
                number.value() if number.hasFocus() else getattr(preferences.current, name)
            )
        )
        return led_by(Label(title), number)

    def _check(self) -> None:
        host = self._desk.host

        def examine(watch: Watch) -> list[str]:
            return [
                *doctor.examine(host.places).lines(),
                *doctor.examine_vault(host.vault, host.audit, watch).lines(),
            ]

        self._desk.background.run(
            examine, lambda lines: Form(self, "Check-up", [listing(lines)], "Close", cancellable=False)
        )
