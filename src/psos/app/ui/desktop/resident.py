"""Keeps the window on the desktop: in the tray when it is closed, and one key or one command away."""

import os
from concurrent.futures import Future
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon, QWidget

from psos.app.desktop import quick_key, window_state
from psos.app.desktop.bell import PATIENCE_SECONDS, Wish
from psos.app.places import Places
from psos.app.ui import theme
from psos.app.ui.background import Background
from psos.app.ui.desktop.lookout import ON_TODAY, Lookout
from psos.app.ui.desktop.notices import TITLE, Notice, Notices
from psos.app.ui.desktop.quick import Quick
from psos.app.ui.desktop.remembering import Remembering
from psos.app.ui.widgets import add_action
from psos.app.ui.window import Window
from psos.core.governance import stop_request
from psos.errors import PsosError
from psos.vault import keys

if TYPE_CHECKING:
    from psos.app.ui.desktop.x11 import X11

SETTLING_MS = 10_000  # at login, the tray and the keyring may come later than we do
MAPPING_MS = 50  # a window can be given the focus only once the window manager has it
PAGES = dict.fromkeys(ON_TODAY, "Today") | {Notice.NO_KEY: "Settings"}


class Resident(QObject):
    def __init__(self, places: Places, window: Window) -> None:
        super().__init__(window)
        self._home, self._window, self._background = places.home, window, Background(self)
        self._remembering = Remembering(window, places.home, self._background)
        self._quick: Quick | None = None
        self._x11: X11 | None = None
        self.tray, self.menu = QSystemTrayIcon(theme.logo(), self), QMenu()
        window.destroyed.connect(self.menu.deleteLater)
        add_action(self.menu, "Open", self.open)
        add_action(self.menu, "Quick question", self.ask)
        self.menu.addSeparator()
        add_action(self.menu, "Stop all work", self.stop)
        add_action(self.menu, "Lock", window.lock)
        self._locking = self.menu.actions()[-1]
        self.menu.addSeparator()
        add_action(self.menu, "Quit", window.quit)
        self.tray.setContextMenu(self.menu)
        self.tray.activated.connect(self._tray_clicked)
        self.notices = Notices(self.tray, self._background)
        self.notices.clicked.connect(lambda notice: self.open(PAGES.get(notice, "")))
        Lookout(window, self._tell)
        window.has_a_tray = lambda: QSystemTrayIcon.isSystemTrayAvailable() and keys.exists(places.home)
        window.put_away.connect(self._mention_the_tray)
        window.changed.connect(self._show_standing)
        window.ended.connect(self._leave)
        self._show_standing()

    def begin(self, wish: Wish) -> None:
        self.tray.show()
        self.grant(wish)
        if wish is Wish.TRAY and not keys.exists(self._home):
            self.open()
        elif wish is not Wish.OPEN:
            QTimer.singleShot(SETTLING_MS, self, self._settle)
        QTimer.singleShot(0, self, self._take_the_key)

    def answer(self, wish: Wish) -> str:
        """For the bell's thread."""
        if wish is Wish.QUIT:  # the reply must be out before the process is
            self._background.post(self._window.quit)
            return ""
        granted: Future[str] = Future()
        self._background.post(lambda: granted.set_result(self.grant(wish)))
        return granted.result(PATIENCE_SECONDS)

    def grant(self, wish: Wish) -> str:
        """What is in the way, if anything."""
        if wish is Wish.OPEN:
            self.open()
        elif wish is Wish.QUICK:
            self.ask()
        elif wish is Wish.KEY:
            return self._hold_key()
        return ""

    def open(self, page: str = "") -> None:
        window = self._window
        window.notice_owner()
        if page and window.workspace:
            window.workspace.turn_to(page)
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.show()
        self._bring_forward(window)

    def ask(self) -> None:
        if self._window.is_on_first_run:
            return self.open()
        if not self._quick:
            self._quick = quick = Quick(self._window)
            quick.window_wanted.connect(self.open)
            quick.stop_wanted.connect(self.stop)
            self._window.ending.connect(quick.close)
            self._window.destroyed.connect(quick.deleteLater)
        self._quick.summon()
        return self._bring_forward(self._quick)

    def stop(self) -> None:
        if workspace := self._window.workspace:
            workspace.desk.halt()
            self.notices.say(Notice.STOPPED)
        elif keys.exists(self._home):
            self._background.run(
                lambda _: stop_request.request(self._home),
                lambda _: self.notices.say(Notice.STOPPED),
                lambda _: self.notices.say(Notice.NOT_STOPPED),
            )

    def _leave(self) -> None:
        self.tray.hide()
        self.notices.close()
        if self._x11:
            self._x11.close()
            self._x11 = None

    def _bring_forward(self, widget: QWidget) -> None:
        widget.raise_()
        widget.activateWindow()
        QTimer.singleShot(MAPPING_MS, widget, lambda: self._x11.focus(widget.winId()) if self._x11 else None)

    def _tray_clicked(self, how: QSystemTrayIcon.ActivationReason) -> None:
        if how is QSystemTrayIcon.ActivationReason.Trigger:
            self.open()
        elif how is QSystemTrayIcon.ActivationReason.MiddleClick:
            self.ask()

    def _show_standing(self) -> None:
        window = self._window
        standing = "" if not window.is_locked else " (locked)" if window.host else " (sealed)"
        self.tray.setToolTip(TITLE + standing)
        self._locking.setEnabled(not window.is_locked and not window.is_on_first_run)

    def _settle(self) -> None:
        """After a start without the window."""
        if not self._window.has_a_tray() and not self._window.isVisible():
            self._window.showMinimized()  # or nothing would show that it runs
        if not self._window.host:
            self._tell(Notice.SEALED)

    def _take_the_key(self) -> None:
        if self._hold_key() and self._x11:
            self.notices.say(Notice.NO_KEY)

    def _hold_key(self) -> str:
        key = window_state.read(self._home).key
        # Through XWayland, a key is heard only while another X program is in front.
        if QGuiApplication.platformName() != "xcb" or os.environ.get("WAYLAND_DISPLAY"):
            return key and quick_key.binding_advice()
        from psos.app.ui.desktop.x11 import X11

        try:
            self._x11 = self._x11 or X11(self, self.ask)
            self._x11.hold(quick_key.Chord.of(key) if key else None)
        except PsosError as error:
            return str(error)
        return ""

    def _mention_the_tray(self) -> None:
        if not self._remembering.state.knows_the_tray:
            self._remembering.note(knows_the_tray=True)
            self.notices.say(Notice.IN_THE_TRAY)

    def _tell(self, notice: Notice) -> None:
        front = QApplication.activeWindow()
        is_seen = front and front is not self._quick and front.isVisible()
        if not is_seen:
            self.notices.say(notice)
