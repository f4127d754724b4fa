"""The first run on a new computer: restoring a backup, and then fetching the models that it used."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from psos.app.host import Host, restore_vault
from psos.app.moving.arriving import Arrival, not_here
from psos.app.places import Places
from psos.app.ui.background import Background
from psos.app.ui.secrets import NewPassphrase, either_secret
from psos.app.ui.widgets import Button, Label, ProgressRow, column, frame, row
from psos.progress import Progress, Watch
from psos.vault.backup import archive
from psos.vault.backup.archive import Opening
from psos.vault.keys import Keys

T = TypeVar("T")


class _Step(QWidget):
    """Its buttons give way to progress while it works."""

    def __init__(self, background: Callable[[QWidget], Background], *buttons: QWidget) -> None:
        super().__init__()
        self._background, self._watch = background(self), Watch()
        self._problem, self._progress = Label(kind="error"), ProgressRow(lambda: self._watch.cancel())
        self._buttons = frame(row(*buttons[:-1], None, buttons[-1]))

    def _fill(self, *parts: QWidget) -> None:
        self.setLayout(column(*parts, self._problem, self._progress, self._buttons, spacing=14))

    def _work(self, work: Callable[[Watch], T], done: Callable[[T], object]) -> None:
        if not self._buttons.isHidden():
            self._problem.say("")
            self._buttons.hide()
            self._progress.report(Progress("Starting"))
            self._watch = self._background.run(work, done, self._rest, self._progress.report)

    def _rest(self, problem: str) -> None:
        self._progress.hide()
        self._buttons.show()
        self._problem.say(problem)


class Restoring(_Step):
    restored = Signal(object, object)  # the arrival, and its host

    def __init__(self, places: Places, file: Path, enter: Callable[[Keys], Host], back: QWidget) -> None:
        super().__init__(Background, back, Button("Restore", self._submit, "primary"))
        self._places, self._file, self._enter = places, file, enter
        self._opening: Opening | None = None
        self._secret, self._new = either_secret(), NewPassphrase()
        self._advice = Label(
            "Type the passphrase that you had when it was made, or your recovery key.", "muted"
        )
        self._fill(Label(str(file)), self._advice, self._secret, self._new)
        self._new.hide()
        self._new.first.returnPressed.connect(self._new.second.setFocus)
        for last in (self._secret, self._new.second):
            last.returnPressed.connect(self._submit)
        self.setFocusProxy(self._secret)

    def _submit(self) -> None:
        if not self._opening or not self._opening.by_recovery_key:
            typed = self._secret.text()
            self._work(lambda _: archive.header_of(self._file).opened_by(typed), self._opened)
        elif problem := self._new.problem():
            self._problem.say(problem)
        else:
            self._restore(self._opening, self._new.first.text())

    def _opened(self, opening: Opening) -> None:
        self._opening = opening
        self._rest("")
        if not opening.by_recovery_key:
            return self._restore(opening, None)
        self._advice.say("Your recovery key opens it. Now choose a new passphrase.")
        self._secret.hide()
        self._new.show()
        return self._new.setFocus()

    def _restore(self, opening: Opening, passphrase: str | None) -> None:
        def work(watch: Watch) -> tuple[Arrival, Host]:
            arrival = restore_vault(self._places, self._file, opening, passphrase, watch)
            return arrival, self._enter(arrival.keys)

        self._work(work, lambda both: self.restored.emit(*both))


class Restored(_Step):
    def __init__(self, arrival: Arrival, host: Host, onward: Callable[[], object]) -> None:
        def fetch() -> None:
            self._work(lambda watch: host.model_finder.fetch(watch, host.models.add), lambda _: onward())

        buttons = (
            [Button("Later", onward, "quiet"), Button("Fetch my models", fetch, "primary")]
            if arrival.absent_models
            else [Button("Continue", onward, "primary")]
        )
        super().__init__(lambda step: Background(step, host.working), *buttons)
        made = f"Everything is as it was on {arrival.made.astimezone():%d %B %Y, at %H:%M}."
        self._fill(
            Label(made), Label(arrival.warning, "error"), Label(not_here(arrival.absent_models), "muted")
        )
        self.setFocusProxy(buttons[-1])
