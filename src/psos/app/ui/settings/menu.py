"""Whether the desktop's application menu has the app."""

import sys
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from psos.app.desktop import entries
from psos.app.ui.desk import Desk, Feed


class MenuSettings(QCheckBox):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Show in the application menu")
        self._desk = desk
        self._feed = Feed(self, desk, lambda _: entries.is_installed(), self.setChecked)
        self.clicked.connect(self._choose)
        if sys.platform != "linux":
            self.hide()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._feed.refresh()

    def _choose(self, wanted: bool) -> None:
        self.setChecked(not wanted)  # until it is done, as it may fail
        install = partial(entries.install, self._desk.host.places)
        self._desk.change(install if wanted else entries.remove)
