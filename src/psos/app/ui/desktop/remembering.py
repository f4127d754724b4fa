"""Opens the window where, and at the page where, the owner left it."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer

from psos.app.desktop import window_state
from psos.app.ui.background import Background
from psos.app.ui.window import Window

if TYPE_CHECKING:
    from psos.app.ui.workspace import Workspace

PAUSE_MS = 2000
MOST_OF_THE_SCREEN = 0.94  # the rest is for the title bar
RESHAPING = (QEvent.Type.Show, QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.WindowStateChange)


class Remembering(QObject):
    """It saves soon after each change, since a desktop that goes down gives no warning."""

    def __init__(self, window: Window, home: Path, background: Background) -> None:
        super().__init__(window)
        self._window, self._home = window, home
        self.state = window_state.read(home)
        self._noted: dict[str, object] = {}  # only these are written, as a command may change the others
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(lambda: background.run(lambda _: self._save()))
        # Restoring also brings it back from a screen that is gone.
        if not window.restoreGeometry(self.state.geometry):
            window.resize(window.size().boundedTo(window.screen().availableSize() * MOST_OF_THE_SCREEN))
        window.first_page = self.state.page
        window.installEventFilter(self)
        window.furnished.connect(self._follow)
        window.ending.connect(self._save)

    def note(self, **changes: object) -> None:
        self.state, self._noted = self.state.but(**changes), self._noted | changes
        self._pause.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in RESHAPING and self._window.isVisible():
            self.note(geometry=bytes(self._window.saveGeometry().data()))
        return False

    def _follow(self, workspace: "Workspace") -> None:
        workspace.turned.connect(self._turned)

    def _turned(self, page: str) -> None:
        self._window.first_page = page  # for after a sealing
        self.note(page=page)

    def _save(self) -> None:
        with suppress(OSError):  # a full disk is told of where it matters
            window_state.change(self._home, **self._noted)
