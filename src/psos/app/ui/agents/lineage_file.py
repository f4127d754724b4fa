"""A lineage file that the owner picks. Its key counts only once they have confirmed its fingerprint."""

from collections.abc import Callable, Iterable
from pathlib import Path

import shiboken6
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from psos.app.lineages import wording
from psos.app.ui.background import Latest
from psos.app.ui.controls import fact
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import pick_file
from psos.app.ui.tabs import LAYOUT_MS
from psos.app.ui.widgets import Button, Label, clear, column, frame, led_by
from psos.app.wording import shortened
from psos.core.lineages.chain import Chain
from psos.core.lineages.files import SUFFIX
from psos.errors import PsosError

KINDS = f"Lineage files (*{SUFFIX});;All files (*)"
FACT_CHARS = 300
WIDTH = 680


def facts(lines: Iterable[tuple[str, str]], most: int = FACT_CHARS) -> QFrame:
    said = (fact(name, Label(shortened(text, most), selectable=True)) for name, text in lines)
    return frame(column(*said, spacing=6))


def fit(dialog: QWidget) -> None:
    """Qt leaves a window too short for labels that wrap."""
    dialog.setMinimumWidth(width := max(WIDTH, dialog.minimumSizeHint().width()))
    dialog.resize(width, max(dialog.heightForWidth(width), dialog.minimumSizeHint().height()))


class LineageFile(QWidget):
    def __init__(
        self, desk: Desk, changed: Callable[[], object] = lambda: None, in_full: bool = True
    ) -> None:
        super().__init__()
        self.chain: Chain | None = None
        self._desk, self._changed, self._in_full = desk, changed, in_full
        self._reads, self._is_pinned = Latest(desk.background), False
        self._name, self._problem = Label("No file chosen.", "muted"), Label(kind="error", selectable=True)
        self._holds, self._advice = column(), Label(kind="caution")
        self._confirmed = QCheckBox("The fingerprint is the same. Trust this key.")
        self._confirmed.hide()
        top = led_by(self._name, Button("Choose a file…", self.choose))
        self.setLayout(column(top, self._problem, self._holds, self._advice, self._confirmed))

    def choose(self) -> None:
        pick_file(self, "A lineage file", self.load, KINDS)

    def load(self, path: Path) -> None:
        lineages = self._desk.host.lineages

        def read(_: object) -> tuple[Chain, bool] | str:
            try:
                return (chain := lineages.taking.read(path)), lineages.pins.trusts(chain.key)
            except PsosError as error:
                return str(error)

        self._present("")
        self._name.say(path.name)
        self._reads.run(read, self._present)

    def lack(self) -> str:
        """What the owner has yet to do."""
        if not self.chain:
            return "Choose a lineage file."
        is_trusted = self._is_pinned or self._confirmed.isChecked()
        return "" if is_trusted else "It is signed by an unknown key. Confirm its fingerprint first."

    def to_pin(self) -> str:
        return self.chain.key if self.chain and not self._is_pinned else ""

    def _present(self, found: tuple[Chain, bool] | str) -> None:
        if not shiboken6.isValid(self):
            return
        self.chain, self._is_pinned = (None, False) if isinstance(found, str) else found
        self._problem.say(found if isinstance(found, str) else "")
        clear(self._holds)
        if self.chain and self._in_full:
            self._holds.addWidget(facts(wording.summary(self.chain, self._desk.host.doors.releases.base)))
        elif self.chain:
            self._holds.addWidget(Label(f"Fingerprint: {self.chain.key}", "strong", selectable=True))
        self._advice.say(self.to_pin() and wording.COMPARE)
        self._confirmed.setChecked(False)
        self._confirmed.setVisible(bool(self.to_pin()))
        self._changed()
        QTimer.singleShot(LAYOUT_MS, self, lambda: fit(self.window()))
