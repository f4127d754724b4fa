"""Opens the window."""

import os
import signal
import sys
from types import TracebackType

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from psos.app.places import Places
from psos.app.ui import theme
from psos.app.ui.window import Window
from psos.errors import explain


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    print(explain(error), file=sys.stderr)  # desktops log this stream, and a traceback may quote the owner


def prepared_application() -> QApplication:
    application = QApplication(["psos"])
    theme.follow_system(application)
    return application


def open_window(places: Places) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        print("There is no display to open the window on. `psos --help` lists the commands.", file=sys.stderr)
        return 1
    sys.excepthook = _report
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for Qt to call into Python
    # Qt's file dialog would note the folders that the owner visits in a plain file.
    for kind in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(kind, QSettings.Scope.UserScope, os.devnull)
    application = prepared_application()
    window = Window(places)
    window.show()
    return application.exec()
