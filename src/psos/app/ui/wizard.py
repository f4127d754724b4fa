"""The first run: a passphrase, the recovery key, and a model. Or a backup."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from psos.app.places import Places
from psos.app.ui.background import Background
from psos.app.ui.dialogs import pick_file
from psos.app.ui.gate import front_page
from psos.app.ui.secrets import NewPassphrase, RecoveryKey
from psos.app.ui.widgets import Button, Label, Part, frame, row

if TYPE_CHECKING:
    from psos.app.host import Host
    from psos.app.moving.arriving import Arrival
    from psos.vault.keys import Keys


class Wizard(QStackedWidget):
    passphrase_chosen = Signal(str)
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._passphrase, self._problem = NewPassphrase(), Label(kind="error")
        self._passphrase.first.returnPressed.connect(self._passphrase.second.setFocus)
        self._passphrase.second.returnPressed.connect(self._create)
        self._buttons = row(None, Button("Create my vault", self._create, "primary"))
        self._step(
            1,
            "Welcome",
            Label(
                "Ask your own documents, and get answers with quotes. Everything stays on this computer, "
                "encrypted with a passphrase that only you know.",
                "muted",
            ),
            self._passphrase,
            self._problem,
            self._buttons,
        )
        self.setFocusProxy(self._passphrase)

    def offer_restoring(self, places: Places, enter: "Callable[[Keys], Host]") -> None:
        """`enter` opens the restored vault, off the UI thread."""

        def chosen(file: Path) -> None:
            from psos.app.ui.moving.restoring import Restoring  # heavy, and not needed for the first screen

            step = Restoring(
                places, file.resolve(), enter, Button("Back", lambda: page.deleteLater(), "quiet")
            )
            step.restored.connect(self._welcome_back)
            self.setCurrentIndex(self.addWidget(page := frame(front_page("Restore from a backup", step))))
            step.setFocus()

        def choose() -> None:
            pick_file(self, "Choose a backup", chosen)

        self._buttons.insertWidget(0, Button("Restore from a backup…", choose, "quiet"))

    def refuse(self, problem: str) -> None:
        self.setEnabled(True)
        self._problem.say(problem)

    def show_recovery_key(self, key: str, host: "Host") -> None:
        self.setEnabled(True)
        kept, onward = (
            QCheckBox("I have written it down"),
            Button("Continue", lambda: self._choose_model(host), "primary"),
        )
        onward.setEnabled(False)
        kept.toggled.connect(onward.setEnabled)
        self._step(2, "Your recovery key", RecoveryKey(key), row(kept, None, onward))
        kept.setFocus()

    def _create(self) -> None:
        self._problem.say(self._passphrase.problem())
        if not self._passphrase.problem():
            self.setEnabled(False)
            self.passphrase_chosen.emit(self._passphrase.take())

    def _choose_model(self, host: "Host") -> None:
        from psos.app.ui.model_chooser import ModelChooser  # heavy, and not needed for the first screen

        chooser = ModelChooser(
            host, Background(self, host.working), Button("Later", self.finished.emit, "quiet")
        )
        chooser.activated.connect(self.finished)
        advice = Label(
            "The model runs on this computer. Nothing of yours is sent when it is fetched.", "muted"
        )
        self._step(3, "Choose a model", advice, chooser)
        chooser.setFocus()

    def _welcome_back(self, arrival: "Arrival", host: "Host") -> None:
        from psos.app.ui.moving.restoring import Restored

        self._turn_to("Welcome back", step := Restored(arrival, host, self.finished.emit))
        step.setFocus()

    def _step(self, number: int, title: str, *parts: Part) -> None:
        self._turn_to(title, Label(f"Step {number} of 3", "small"), *parts)

    def _turn_to(self, title: str, *parts: Part) -> None:
        former: QWidget | None = self.currentWidget()
        self.setCurrentIndex(self.addWidget(frame(front_page(title, *parts))))
        if former:
            former.deleteLater()
