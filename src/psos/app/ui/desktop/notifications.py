"""The notification service of a Linux desktop, which is there even where a tray is not."""

import queue
import threading
from collections.abc import Callable

from jeepney import DBusAddress, MatchRule, Message, message_bus, new_method_call
from jeepney.io.threading import DBusRouter, Proxy, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from psos import resources
from psos.app.desktop.entries import NAME

NAMED = "org.freedesktop.Notifications"
SERVICE = DBusAddress("/org/freedesktop/Notifications", bus_name=NAMED, interface=NAMED)
PATIENCE_SECONDS = 5
AS_LONG_AS_USUAL = -1


class Notifications:
    """Not for the UI thread. `clicked` gets the text, on a thread of its own."""

    def __init__(self, title: str, clicked: Callable[[str], object]) -> None:
        self._title, self._clicked = title, clicked
        self._numbers: dict[str, int] = {}  # so that one replaces another which says the same
        self._router: DBusRouter | None = None
        self._lock = threading.Lock()

    def show(self, text: str) -> None:
        icon, hints = str(resources.FOLDER / "icon.svg"), {"desktop-entry": ("s", NAME)}
        with self._lock:
            self._router = self._router or self._connect()
            head = (self._title, self._numbers.get(text, 0), icon, self._title, text)
            body = (*head, ["default", "Open"], hints, AS_LONG_AS_USUAL)
            call = new_method_call(SERVICE, "Notify", "susssasa{sv}i", body)
            (self._numbers[text],) = unwrap_msg(
                self._router.send_and_get_reply(call, timeout=PATIENCE_SECONDS)
            )

    def close(self) -> None:
        if router := self._router:
            router.close()
            router.conn.close()

    def _connect(self) -> DBusRouter:
        router = DBusRouter(open_dbus_connection())
        clicks = MatchRule(type="signal", interface=NAMED, member="ActionInvoked")
        Proxy(message_bus, router, timeout=PATIENCE_SECONDS).AddMatch(clicks)
        heard = router.filter(clicks, bufsize=0).queue
        threading.Thread(target=self._listen, args=(heard,), name="notifications", daemon=True).start()
        return router

    def _listen(self, heard: "queue.Queue[Message]") -> None:
        while True:
            clicked, _ = heard.get().body
            for text, number in list(self._numbers.items()):
                if number == clicked:
                    self._clicked(text)
