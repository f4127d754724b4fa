"""Uses the real window as an owner would, and listens to its UI thread."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QWidget

from psos.app.chatting.talk import Setup
from psos.app.ui.gate import Gate
from psos.app.ui.window import Window
from psos.app.ui.workspace import Workspace
from psos.errors import PsosError

BEAT_MS, LOOK_MS = 2, 100
PATIENCE_SECONDS = 600


def wait(condition: Callable[[], object], seconds: float, every_ms: int = LOOK_MS) -> bool:
    """With the window running. Says whether the condition was met in time."""
    loop, timer, until = QEventLoop(), QTimer(interval=every_ms), time.monotonic() + seconds
    timer.timeout.connect(lambda: loop.quit() if condition() or time.monotonic() > until else None)
    timer.start()
    loop.exec()
    timer.stop()
    return bool(condition())


def require(condition: Callable[[], object], what: str) -> None:
    if not wait(condition, PATIENCE_SECONDS):
        raise PsosError(f"The benchmark's window did not {what}.")


@contextmanager
def heartbeat() -> Iterator[list[float]]:
    """Afterwards the list holds the milliseconds between each beat of a timer and the next."""
    beats, gaps = [time.perf_counter()], list[float]()
    timer = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    yield gaps
    timer.stop()
    gaps += [(later - beat) * 1000 for beat, later in pairwise([*beats, time.perf_counter()])]


class Driver:
    def __init__(self, window: Window, passphrase: str) -> None:
        window.show()
        window.findChildren(Gate)[0].passphrase_given.emit(passphrase)
        require(lambda: window.findChildren(Workspace), "unlock")
        self.workspace = window.findChildren(Workspace)[0]
        self.host, self.chat = self.workspace.desk.host, self.workspace.chat
        self.settle()

    @property
    def is_idle(self) -> bool:
        return self.workspace.desk.background.is_idle

    def settle(self) -> None:
        require(lambda: self.is_idle, "finish its work")

    def turn_to(self, page: str) -> None:
        self.workspace.turn_to(page)
        self.settle()

    def button(self, name: str, within: QWidget) -> QAbstractButton:
        named = (one for one in within.findChildren(QAbstractButton) if one.accessibleName() == name)
        return next(one for one in named if one.isVisible())

    def send(self, message: str, setup: Setup) -> None:
        self.chat.composer.choices.choose(setup)
        self.chat.composer.input.setPlainText(message)
        self.chat.composer.submitted.emit()

    def stop(self) -> None:
        self.host.stop_work()
        self.settle()
