"""The window, which passes between the first run, the gate and the open vault.

The host and the pages are imported only once they are needed, so that the first screen shows at once.
"""

import gc
import importlib
import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QWindow
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from psos.app.places import Places
from psos.app.ui.background import Background
from psos.app.ui.dialogs import close_popups
from psos.app.ui.gate import Gate
from psos.app.ui.tasks.stopping import LockedBar
from psos.app.ui.widgets import column, frame
from psos.app.ui.wizard import Wizard
from psos.progress import Watch
from psos.vault import keys
from psos.vault.keys import Keys

if TYPE_CHECKING:
    from psos.app.host import Host
    from psos.app.ui.workspace import Workspace
    from psos.core.schedule.agenda import Item

OpenHost = Callable[[Places, Keys], "Host"]
SIGNS_OF_LIFE = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.Wheel)
# The UI thread gives up the interpreter in many of its calls to Qt. Beside a busy thread, it waits this long
# each time to get it back. At Python's usual 5 ms, ten such calls make a stall.
SWITCH_SECONDS = 0.0002
QUIT_KEYS = "Ctrl+Q"


def _open_host(places: Places, unlocked: Keys) -> "Host":
    from psos.app.opening import open_host

    return open_host(places, unlocked)


class Window(QMainWindow):
    rang = Signal(object)  # the items that have come due
    furnished = Signal(object)  # a new workspace
    locking = Signal()
    changed = Signal()  # between the first run, open, locked and sealed
    put_away = Signal()  # closed, and running on in the tray
    ending = Signal()
    ended = Signal()

    def __init__(self, places: Places, open_host: OpenHost = _open_host) -> None:
        super().__init__()
        sys.setswitchinterval(SWITCH_SECONDS)
        self.setWindowTitle("Personal Singularity")
        self.resize(1240, 800)
        self.setMinimumSize(900, 600)
        self.host: Host | None = None
        self.workspace: Workspace | None = None  # also behind the gate
        self.has_a_tray: Callable[[], bool] = lambda: False
        self.first_page = "Chat"
        self._sealing, self._has_quit = threading.Lock(), False
        self._places, self._open_host = places, open_host
        self._inside: QWidget | None = None  # the wizard or the workspace
        self._background, self._screens, self._gate = Background(self), QStackedWidget(), Gate()
        self._gates, self._waiting_for = list[Gate](), ""
        self.attend(self._gate)
        self._screens.addWidget(self._gate)
        self._bar = LockedBar(places.home, self._background)
        self._screens.currentChanged.connect(self._show_bar)
        self._screens.currentChanged.connect(self.changed)
        self.setCentralWidget(frame(column(self._screens, self._bar, spacing=0)))
        self._last_seen = time.time()  # wall time, so that a laptop's sleep counts as idling
        clock = QTimer(self)
        clock.timeout.connect(self._lock_if_idle)
        clock.start(1000)
        cast(QApplication, QApplication.instance()).focusWindowChanged.connect(self._heed)
        if keys.exists(places.home):
            self._unlock(lambda: Keys.by_keyring(places.home))
        else:
            self._begin_first_run()

    @property
    def is_locked(self) -> bool:
        """Or sealed."""
        return self._screens.currentWidget() is self._gate

    @property
    def is_on_first_run(self) -> bool:
        return isinstance(self._inside, Wizard)

    def attend(self, gate: Gate) -> None:
        """Let the owner in by this gate, which may stand in another window."""
        gate.passphrase_given.connect(
            lambda typed: self._unlock(lambda: Keys.by_passphrase(self._places.home, typed))
        )
        gate.recovery_given.connect(self._recover)
        self._gates.append(gate)
        self._show_gates(self._waiting_for)

    def lock(self, seal: bool = False) -> None:
        """Hide the contents. To seal, also drop them, and the keys."""
        close_popups(self)
        self.locking.emit()
        self._screens.setCurrentWidget(self._gate)
        if seal and (host := self.host):
            self.host = None
            self._replace_inside(None)
            self._show_gates("Sealing…")
            self._background.run(lambda _: self._seal(host), lambda _: self._sealed(), self._refuse)
        elif not self._waiting_for:
            self._refuse("")

    def notice_owner(self) -> None:
        self._lock_if_idle()
        self._last_seen = time.time()
        if self.host:
            self.host.practice.notice_owner()

    def quit(self) -> None:
        """Seals the vault, on this thread, as nothing is left to show."""
        if self._has_quit:
            return
        self._has_quit, host = True, self.host
        self.hide()
        close_popups(self)
        self.ending.emit()
        self.host = None
        self._replace_inside(None)
        try:
            self._seal(host)
        finally:
            gc.unfreeze()
            self.ended.emit()

    def showEvent(self, event: QEvent) -> None:
        self._heed(self.windowHandle())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in SIGNS_OF_LIFE:
            self.notice_owner()
            if isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()) == QKeySequence(
                QUIT_KEYS
            ):
                QTimer.singleShot(0, self, self.quit)  # a shortcut would not work over a dialog
                return True
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        """It is never refused, since that would hold up a logout."""
        if self.has_a_tray():
            close_popups(self)
            self._gate.forget_typing()
            self.put_away.emit()
        else:
            self.quit()

    def _heed(self, window: QWindow | None) -> None:
        """What the owner does in a dialog or a quick question counts as well."""
        if window:
            window.installEventFilter(self)

    def _seal(self, host: "Host | None") -> None:
        with self._sealing:  # quitting waits for a sealing that is under way
            if host:
                host.close()

    def _show_bar(self) -> None:
        self._bar.say("")
        self._bar.setVisible(self.is_locked)

    def _ring(self, items: "list[Item]") -> None:
        self._bar.say("Something is due. Unlock to see it.")
        self.rang.emit(items)
        QApplication.alert(self)

    def _begin_first_run(self) -> None:
        wizard = Wizard()
        wizard.offer_restoring(self._places, self._move_in)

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
            host = self._move_in(unlocked)
            if new_passphrase:
                host.security.change_passphrase(new_passphrase)
            return host

        self._show_gates("Unlocking…")
        self._background.run(work, lambda host: self._enter() if host else self._refuse(""), self._refuse)

    def _move_in(self, unlocked: Keys) -> "Host":
        self.host = self.host or self._hosting(unlocked)
        return self.host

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
        self._show_gates(problem=problem)
        self.changed.emit()

    def _show_gates(self, waiting_for: str = "", problem: str = "") -> None:
        self._waiting_for = waiting_for
        for gate in self._gates:
            if waiting_for:
                gate.wait(waiting_for)
            else:
                gate.present(sealed=self.host is None, problem=problem)

    def _enter(self) -> None:
        self._last_seen, self._waiting_for = time.time(), ""
        if self._inside:
            self._screens.setCurrentWidget(self._inside)
        else:
            self._show_workspace()

    def _show_workspace(self) -> None:
        from psos.app.ui.workspace import Workspace

        if self.host:
            self.workspace = workspace = Workspace(self.host, self.lock, self.first_page)
            self.rang.connect(workspace.ring)
            self.furnished.emit(workspace)
            self._replace_inside(workspace)
            gc.freeze()  # or each full collection would hold every thread while it goes through all modules

    def _replace_inside(self, widget: QWidget | None) -> None:
        # A model may finish downloading behind the gate, and that must not open it.
        locked = self._inside is not None and self.is_locked
        if self._inside:
            self._screens.removeWidget(self._inside)
            self._inside.deleteLater()
        self._inside = widget
        if widget:
            self._screens.addWidget(widget)
            if not locked:
                self._screens.setCurrentWidget(widget)
                widget.setFocus()
        else:
            self.workspace = None
        self.changed.emit()

    def _lock_if_idle(self) -> None:
        minutes = self.host.preferences.current.idle_minutes if self.host else 0
        away = abs(time.time() - self._last_seen)  # a clock that is put back must not keep it open
        if minutes and away > minutes * 60 and not self.is_locked:
            self.lock()
