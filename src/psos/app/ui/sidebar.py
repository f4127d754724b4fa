"""The sidebar: search, the pages, Stop and Lock."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFrame, QLabel

from psos.app.ui import theme
from psos.app.ui.learn.keys import keycap
from psos.app.ui.tasks.stopping import STOP_NAME
from psos.app.ui.widgets import Button, Label, column, row

PICTURES = {
    "Today": "sun",
    "Chat": "chat-circle-text",
    "Library": "books",
    "Learn": "graduation-cap",
    "Write": "pen-nib",
    "Specialists": "flask",
    "Agents": "robot",
    "Improve": "trend-up",
    "Constitution": "scales",
    "Activity": "clock-counter-clockwise",
    "Settings": "gear-six",
}
NUMBERED = [page for page in PICTURES if page != "Specialists"]
PAGE_KEYS = {page: f"Ctrl+{number % 10}" for number, page in enumerate(NUMBERED, 1)} | {
    "Specialists": "Ctrl+E"
}
SEARCH_KEYS, LOCK_KEYS = "Ctrl+K", "Ctrl+L"


class Sidebar(QFrame):
    def __init__(
        self,
        turn_to: Callable[[str], None],
        search: Callable[[], object],
        stop: Callable[[], None],
        lock: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setProperty("kind", "sidebar")
        self.setFixedWidth(180)
        self._tabs = {
            page: Button(page, partial(turn_to, page), "page", picture) for page, picture in PICTURES.items()
        }
        group = QButtonGroup(self)
        for tab in self._tabs.values():
            tab.setCheckable(True)
            group.addButton(tab)
        self._count = Label(kind="count", wrap=False)
        self._count.setFixedHeight(20)
        self._count.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._tabs["Today"].setLayout(row(None, self._count, margin=8))
        logo = QLabel()
        logo.setPixmap(theme.logo().pixmap(28, 28))
        finder = Button("Search", search, "page", "magnifying-glass", f"Search and commands ({SEARCH_KEYS})")
        keys = keycap(SEARCH_KEYS)
        keys.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        finder.setLayout(row(None, keys, margin=3))
        parts = (
            row(logo, Label("Singularity", "heading", wrap=False), None, margin=8),
            finder,
            *self._tabs.values(),
            None,
            Button("Stop", stop, "page", "stop-circle", STOP_NAME),
            Button("Lock", lock, "page", "lock-simple", f"Lock ({LOCK_KEYS})"),
        )
        self.setLayout(column(*parts, spacing=0, margin=10))

    def mark(self, page: str) -> None:
        self._tabs[page].setChecked(True)

    def count(self, waiting: int) -> None:
        self._count.say(str(waiting or ""))
        self._tabs["Today"].setAccessibleName(f"Today, {waiting} waiting" if waiting else "Today")
