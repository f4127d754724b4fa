"""The window, which passes between the first run, the gate and the open vault.

The host and the pages are imported only once they are needed, so that the first screen shows at once.
"""

import gc
import importlib
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenu, QStackedWidget, QWidget

from psos.app.places import Places
from psos.app.ui.background import Background
from psos.app.ui.gate import Gate
from psos.app.ui.tasks.stopping import LockedBar
from psos.app.ui.widgets import column, frame
from psos.app.ui.wizard import Wizard
from psos.progress import Watch
from psos.vault import keys
from psos.vault.keys import Keys

if TYPE_CHECKING:
    from psos.app.host import Host
    from psos.core.schedule.agenda import Item

OpenHost = Callable[[Places, Keys], "Host"]
SIGNS_OF_LIFE = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.Wheel)
# The UI thread gives up the interpreter in many of its calls to Qt. Beside a busy thread, it waits this long
# each time to get it back. At Python's usual 5 ms, ten such calls make a stall.
SWITCH_SECONDS = 0.0002


def _open_host(places: Places, unlocked: Keys) -> "Host":
    from psos.app.host import Host

    return Host(places, unlocked)


class Window(QMainWindow):
    rang = Signal(object)  # the items that have come due

    def __init__(self, places: Places, open_host: OpenHost = _open_host) -> None:
        super().__init__()
        sys.setswitchinterval(SWITCH_SECONDS)
        self.setWindowTitle("Personal Singularity")
        self.resize(1240, 800)
        self.setMinimumSize(900, 600)
        self.host: Host | None = None
        self._places, self._open_host = places, open_host
        self._inside: QWidget | None = None  # the wizard or the workspace
        self._background, self._screens, self._gate = Background(self), QStackedWidget(), Gate()
        self._gate.passphrase_given.connect(
            lambda typed: self._unlock(lambda: Keys.by_passphrase(places.home, typed))
        )
        self._gate.recovery_given.connect(self._recover)
        self._screens.addWidget(self._gate)
        self._bar = LockedBar(places.home, self._background)
        self._screens.currentChanged.connect(self._show_bar)
        self.setCentralWidget(frame(column(self._screens, self._bar, spacing=0)))
        self._last_seen = time.time()  # wall time, so that a laptop's sleep counts as idling
        clock = QTimer(self)
        clock.timeout.connect(self._lock_if_idle)
        clock.start(1000)
        if keys.exists(places.home):
            self._unlock(lambda: Keys.by_keyring(places.home))
        else:
            self._begin_first_run()

    def lock(self, seal: bool = False) -> None:
        """Hide the contents. To seal, also drop them, and the keys."""
        self._close_popups()
        self._screens.setCurrentWidget(self._gate)
        if seal and (host := self.host):
            self.host = None
            self._replace_inside(None)
            self._gate.wait("Sealing…")
            self._background.run(lambda _: host.close(), lambda _: self._sealed(), self._refuse)
        else:
            self._refuse("")

    def showEvent(self, event: QEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in SIGNS_OF_LIFE:
            self._lock_if_idle()
            self._last_seen = time.time()
            if self.host:
                self.host.practice.notice_owner()
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self._close_popups()
        if host := self.host:
            self.host = None
            self._replace_inside(None)
            host.close()
        gc.unfreeze()

    def _close_popups(self) -> None:
        for popup in (*self.findChildren(QDialog), *self.findChildren(QMenu)):
            popup.close()

    def _show_bar(self) -> None:
        self._bar.say("")
        self._bar.setVisible(self._screens.currentWidget() is self._gate)

    def _ring(self, items: "list[Item]") -> None:
        self._bar.say("Something is due. Unlock to see it.")
        self.rang.emit(items)
        QApplication.alert(self)

    def _begin_first_run(self) -> None:
        wizard = Wizard()

        def create(passphrase: str) -> tuple["Host", str]:
            from psos.app.host import create_vault

            unlocked, recovery_key = create_vault(self._places, passphrase)
            return self._hosting(unlocked), recovery_key

        def created(made: tuple["Host", str]) -> None:
            self.host = made[0]
            wizard.show_recovery_key(made[1], made[0])

        wizard.passphrase_chosen.connect(
            lambda typed: self._background.run(lambda _: create(typed), created, wizard.refuse)
        )
        wizard.finished.connect(self._show_workspace)
        self._replace_inside(wizard)

    def _recover(self, recovery_key: str, passphrase: str) -> None:
        self._unlock(lambda: Keys.by_recovery_key(self._places.home, recovery_key), passphrase)

    def _unlock(self, prove: Callable[[], Keys | None], new_passphrase: str = "") -> None:
        def work(watch: Watch) -> "Host | None":
            if not (unlocked := prove()):
                return None
            self.host = host = self.host or self._hosting(unlocked)
            if new_passphrase:
                host.security.change_passphrase(new_passphrase)
            return host

        self._gate.wait("Unlocking…")
        self._background.run(work, lambda host: self._enter() if host else self._refuse(""), self._refuse)

    def _hosting(self, unlocked: Keys) -> "Host":
        from psos.app.cli.dispatch import serve

        for module in ("psos.app.ui.workspace", "qtawesome"):  # here, and not on the UI thread
            importlib.import_module(module)
        host = self._open_host(self._places, unlocked)
        host.on_lock = lambda seal: self._background.post(lambda: self.lock(seal))
        host.today.on_due = lambda items: self._background.post(lambda: self._ring(items))
        serve(host)
        host.today.keep_time()
        host.practice.start()
        return host

    def _sealed(self) -> None:
        gc.unfreeze()
        gc.collect()  # the pages' data is held in cycles
        self._refuse("")

    def _refuse(self, problem: str) -> None:
        self._gate.present(sealed=self.host is None, problem=problem)

    def _enter(self) -> None:
        self._last_seen = time.time()
        if self._inside:
            self._screens.setCurrentWidget(self._inside)
        else:
            self._show_workspace()

    def _show_workspace(self) -> None:
        from psos.app.ui.workspace import Workspace

        if self.host:
            workspace = Workspace(self.host, self.lock)
            self.rang.connect(workspace.ring)
            self._replace_inside(workspace)
            gc.freeze()  # or each full collection would hold every thread while it goes through all modules

    def _replace_inside(self, widget: QWidget | None) -> None:
        # A model may finish downloading behind the gate, and that must not open it.
        locked = self._inside is not None and self._screens.currentWidget() is self._gate
        if self._inside:
            self._screens.removeWidget(self._inside)
            self._inside.deleteLater()
        self._inside = widget
        if widget:
            self._screens.addWidget(widget)
            if not locked:
                self._screens.setCurrentWidget(widget)
                widget.setFocus()

    def _lock_if_idle(self) -> None:
        minutes = self.host.preferences.current.idle_minutes if self.host else 0
        if (
            minutes
            and time.time() - self._last_seen > minutes * 60
            and self._screens.currentWidget() is not self._gate
        ):
            self.lock()
