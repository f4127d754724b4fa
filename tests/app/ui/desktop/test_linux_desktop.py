"""Against an X server and a message bus of the tests' own."""

import queue
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

if sys.platform != "linux":
    pytest.skip("X11 and D-Bus are Linux's", allow_module_level=True)

from jeepney import DBusAddress, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection
from PySide6.QtCore import QObject
from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext.xtest import fake_input

from psos.app.desktop.quick_key import Chord
from psos.app.ui.desktop import notifications
from psos.app.ui.desktop.x11 import X11
from psos.errors import PsosError


@contextmanager
def serving(*command):
    """Gives the first line that the server prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def press(display, *names):
    codes = [display.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
    for kind in (X.KeyPress, X.KeyRelease):
        for code in codes:
            fake_input(display, kind, code)
    display.sync()


def test_the_key_is_heard_from_anywhere_and_a_taken_one_is_refused(qtbot, monkeypatch):
    pressed, parent = [], QObject()
    with serving("Xvfb", "-displayfd", "1", "-screen", "0", "64x64x8") as number:
        monkeypatch.setenv("DISPLAY", f":{number}")
        with (
            closing(Display()) as keyboard,
            closing(X11(parent, lambda: pressed.append("ours"))) as ours,
            closing(X11(parent, lambda: pressed.append("theirs"))) as theirs,
        ):
            ours.hold(chord := Chord.of("Ctrl+Alt+Space"))
            with pytest.raises(PsosError, match="taken by another program"):
                theirs.hold(chord)
            press(keyboard, "Num_Lock")
            press(keyboard, "Control_L", "space")
            press(keyboard, "Control_L", "Alt_L", "space")
            qtbot.waitUntil(lambda: bool(pressed))
            ours.hold(Chord.of("F9"))
            theirs.hold(chord)
            press(keyboard, "Control_L", "Alt_L", "space")
            qtbot.waitUntil(lambda: len(pressed) > 1)
    assert pressed == ["ours", "theirs"]


def test_a_notification_replaces_its_like_and_only_its_own_click_counts(monkeypatch, tmp_path):
    clicked, asked = queue.Queue(), []

    def answer_twice():
        while len(asked) < 2:
            if len((call := service.receive(timeout=30)).body) == 8:
                asked.append(call.body)
                service.send(new_method_return(call, "u", (7,)))

    bus = ("dbus-daemon", "--session", "--print-address", f"--address=unix:dir={tmp_path.parent}")
    with serving(*bus) as address, open_dbus_connection(address) as service:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
        service.send_and_get_reply(message_bus.RequestName(notifications.NAMED))
        (answering := threading.Thread(target=answer_twice)).start()
        with closing(notifications.Notifications("Title", clicked.put)) as ours:
            ours.show("Due.")
            ours.show("Due.")
            answering.join()
            source = DBusAddress(notifications.SERVICE.object_path, interface=notifications.NAMED)
            for number in (3, 7):
                service.send(new_signal(source, "ActionInvoked", "us", (number, "default")))
            assert clicked.get(timeout=30) == "Due."
    assert clicked.empty()
    assert [(body[1], body[4]) for body in asked] == [(0, "Due."), (7, "Due.")]
