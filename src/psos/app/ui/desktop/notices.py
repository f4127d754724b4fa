"""What is said outside the window. Desktops log it and show it on the lock screen, so every word is fixed."""

import sys
from enum import StrEnum

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from psos.app.ui import theme
from psos.app.ui.background import Background

TITLE = "Personal Singularity"


class Notice(StrEnum):
    REMINDER = "A reminder is due."
    SCHEDULED = "A scheduled task is due."
    WAITING = "A task is waiting for you."
    DONE = "A task is done."
    UNFINISHED = "A task has ended without getting done."
    PROBLEM = "A backup or a check has met a problem."
    STOPPED = "All agents are stopped until you resume."
    NOT_STOPPED = "The agents could not be stopped. Quit to end all work."
    IN_THE_TRAY = "Still here in the tray, so reminders and backups go on. To end it, choose Quit there."
    SEALED = "Unlock your vault, so that reminders, watched folders and backups go on."
    NO_KEY = "The key for a quick question does not work. Choose another in Settings."


class Notices(QObject):
    clicked = Signal(object)  # the notice

    def __init__(self, tray: QSystemTrayIcon, background: Background) -> None:
        super().__init__(tray)
        self._tray, self._background, self._last = tray, background, Notice.IN_THE_TRAY
        tray.messageClicked.connect(lambda: self.clicked.emit(self._last))
        self._service = None
        if sys.platform == "linux":
            from psos.app.ui.desktop.notifications import Notifications

            self._service = Notifications(
                TITLE, lambda text: background.post(lambda: self.clicked.emit(Notice(text)))
            )

    def say(self, notice: Notice) -> None:
        if service := self._service:
            self._background.run(lambda _: service.show(notice.value), failed=lambda _: self._balloon(notice))
        else:
            self._balloon(notice)

    def close(self) -> None:
        if self._service:
            self._service.close()

    def _balloon(self, notice: Notice) -> None:
        self._last = notice
        self._tray.showMessage(TITLE, notice.value, theme.logo())
