"""What Qt cannot ask of an X server: a key that works in every program, and the focus."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QSocketNotifier, QTimer
from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import BadAccess, CatchError, ConnectionClosedError, DisplayError
from Xlib.protocol.event import ClientMessage

from psos.app.desktop.quick_key import Chord
from psos.errors import PsosError

MASKS = {"Meta": X.Mod4Mask, "Ctrl": X.ControlMask, "Alt": X.Mod1Mask, "Shift": X.ShiftMask}
# To X, Caps Lock and Num Lock make another chord of the same keys.
LOCKS = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)
BY_THE_OWNER = 2  # as the source of a request for the focus, after the EWMH


class X11(QObject):
    def __init__(self, parent: QObject, pressed: Callable[[], object]) -> None:
        super().__init__(parent)
        try:
            self._display = Display()
        except DisplayError:
            raise PsosError("The X server refused the connection for the quick question's key.") from None
        self._root, self._pressed = self._display.screen().root, pressed
        self._chord: Chord | None = None
        self._notifier = QSocketNotifier(self._display.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)

    def hold(self, chord: Chord | None) -> None:
        """In place of the one that was held."""
        self._chord = chord
        QTimer.singleShot(0, self, self._read)  # waiting for the server's reply takes events off the socket
        self._root.ungrab_key(X.AnyKey, X.AnyModifier)
        self._display.sync()
        if not chord:
            return
        name = chord.key if chord.key[1:].isdigit() else chord.key.lower()
        if not (code := self._display.keysym_to_keycode(XK.string_to_keysym(name))):
            raise PsosError(f"This keyboard has no {chord.key} key.")
        mask, refusal = sum(MASKS[held] for held in chord.modifiers), CatchError(BadAccess)
        for locks in LOCKS:
            self._root.grab_key(code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal)
        self._display.sync()
        if refusal.get_error():
            self.hold(None)
            raise PsosError(
                f"{chord} is taken by another program. Choose another key for the quick question."
            )

    def focus(self, window: int) -> None:
        """Window managers turn Qt's own request down, as the owner's last key went to another program."""
        kind, data = self._display.get_atom("_NET_ACTIVE_WINDOW"), [BY_THE_OWNER, X.CurrentTime, 0, 0, 0]
        request = ClientMessage(window=window, client_type=kind, data=(32, data))
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.flush()
        self._read()

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._display.close()

    def _read(self) -> None:
        try:
            while self._notifier.isEnabled() and self._display.pending_events():
                event = self._display.next_event()
                if event.type == X.KeyPress:
                    self._pressed()
                elif event.type == X.MappingNotify and event.request == X.MappingKeyboard:
                    self._display.refresh_keyboard_mapping(event)
                    with suppress(PsosError):  # Settings tries again, and says why
                        self.hold(self._chord)  # the new layout may have the letter elsewhere
        except ConnectionClosedError:
            self._notifier.setEnabled(False)
