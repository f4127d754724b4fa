"""Stop, as it shows above every page and under the lock screen."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from psos.app.ui.background import Background
from psos.app.ui.widgets import Button, Label, led_by, row
from psos.progress import Watch

STOP_KEYS = "Ctrl+."
STOP_NAME = f"Stop all work ({STOP_KEYS})"


class StoppedBanner(QFrame):
    def __init__(self, resume: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("kind", "alarm")
        said = Label("All agents are stopped. Nothing is answered or done until you resume.")
        layout = led_by(said, Button("Resume", resume, picture="play", name="Resume all agents"))
        layout.setContentsMargins(24, 8, 24, 8)
        self.setLayout(layout)
        self.hide()


class LockedBar(QFrame):
    """Needs no key, and shows none of the owner's text."""

    def __init__(self, home: Path, background: Background) -> None:
        super().__init__()
        self._home, self._background = home, background
        self._news = Label(kind="muted")
        stop = Button("Stop all work", self._stop, "danger", name=STOP_NAME)
        layout = row(stop, self._news, None, spacing=14, margin=14)
        layout.setStretch(1, 1000)
        self.setLayout(layout)
        QShortcut(QKeySequence(STOP_KEYS), self, self._stop)

    def say(self, news: str) -> None:
        self._news.say(news)

    def _stop(self) -> None:
        def request(_: Watch) -> None:
            from psos.core.governance import stop_request  # too heavy for the first screen

            stop_request.request(self._home)

        self._background.run(
            request, lambda _: self.say("All agents are stopped. Unlock to resume."), self.say
        )
