"""Runs the window, from its start until it has sealed the vault."""

import os
import signal
import sys
from contextlib import suppress
from types import FrameType, TracebackType

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QSessionManager
from PySide6.QtWidgets import QApplication

from psos.app.desktop import entries
from psos.app.desktop.bell import Bell, Wish
from psos.app.places import Places
from psos.app.ui import theme
from psos.app.ui.background import Background
from psos.app.ui.desktop.resident import Resident
from psos.app.ui.window import Window
from psos.errors import PsosError, explain


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    print(explain(error), file=sys.stderr)  # desktops log this stream, and a traceback may quote the owner


def prepared_application() -> QApplication:
    application = QApplication(["psos"])
    application.setDesktopFileName(entries.NAME)
    theme.follow_system(application)
    return application


def run(places: Places, wish: Wish) -> int:
    """For the process that is this vault's one window. It returns once the vault is sealed."""
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise PsosError("There is no display to open the window on. `psos --help` lists the commands.")
    sys.excepthook = _report
    # Qt's file dialog would note the folders that the owner visits in a plain file.
    for kind in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(kind, QSettings.Scope.UserScope, os.devnull)
    application = prepared_application()
    application.setQuitOnLastWindowClosed(False)
    # Autostart alone says whether it comes back, and a restored session would not know the vault's folder.
    application.saveStateRequest.connect(
        lambda session: session.setRestartHint(QSessionManager.RestartHint.RestartNever)
    )
    window = Window(places)
    resident = Resident(places, window)
    application.aboutToQuit.connect(window.quit)  # as at logout
    window.ended.connect(application.exit, Qt.ConnectionType.QueuedConnection)
    with suppress(OSError):  # a full disk must not keep the owner out
        window.ending.connect(Bell(places.home, resident.answer).close)
    _quit_on_signals(window)
    resident.begin(wish)
    return application.exec()


def _quit_on_signals(window: Window) -> None:
    """Python handles a signal when Qt next calls into it, and the window's clock does that every second."""
    later = Background(window)

    def heard(number: int, frame: FrameType | None) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl+C ends a window that hangs
        later.post(window.quit)

    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):
        signal.signal(signal.Signals[name], heard)
