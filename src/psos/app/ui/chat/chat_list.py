"""The saved chats: search, open, rename and delete."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, ask_text, closing
from psos.app.ui.widgets import Button, Label, column, field, frame, led_by, row, tooltip
from psos.vault.chats import Chat

LISTED = 200
DELETING = (
    "Its tasks stay in Activity, and its attached files in the library. If it was imported, its transcript "
    "leaves the library, with the answers that quote it."
)


class ChatList(QFrame):
    opened = Signal(str)
    deleted = Signal(str)

    def __init__(
        self,
        desk: Desk,
        begin: Callable[[], None],
        begin_private: Callable[[], None],
        bring_in: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setProperty("kind", "column")
        self.setFixedWidth(240)
        self._desk, self._searches = desk, Latest(desk.background)
        self._chats: list[Chat] = []
        self._current: str | None = None
        self.search = field("Search chats")
        self.search.textChanged.connect(lambda: self.refresh())
        self.list, self._nothing = QListWidget(), Label(kind="small")
        self.list.setAccessibleName("Chats")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemSelectionChanged.connect(self._open)
        for key, action in (("F2", self._rename), ("Del", self._delete)):
            QShortcut(QKeySequence(key), self.list, action, context=Qt.ShortcutContext.WidgetShortcut)
        self._actions = frame(
            row(
                Button("Rename", self._rename, "quiet", "pencil-simple"),
                Button("Delete", self._delete, "quiet", "trash"),
            )
        )
        new = Button("New chat", begin, picture="plus", name="New chat (Ctrl+N)")
        private = Button("", begin_private, picture="eye-slash", name="Private chat (Ctrl+Shift+N)")
        imports = Button("Import from ChatGPT", bring_in, "quiet", "download-simple")
        parts = (
            led_by(new, private, spacing=6),
            self.search,
            self._nothing,
            self.list,
            self._actions,
            imports,
        )
        self.setLayout(column(*parts, margin=12))

    def select(self, current: str | None) -> None:
        self._current = current
        self.list.blockSignals(True)
        self.list.clearSelection()
        self.list.setCurrentRow(next((at for at, chat in enumerate(self._chats) if chat.id == current), -1))
        self.list.blockSignals(False)
        self._actions.setVisible(self._selected() is not None)

    def refresh(self) -> None:
        query = self.search.text()
        self._searches.run(lambda watch: self._desk.host.conversations.find(query, LISTED, watch), self._fill)

    def _fill(self, chats: list[Chat]) -> None:
        self._chats = chats
        self.list.blockSignals(True)
        self.list.clear()
        for chat in chats:
            item = QListWidgetItem(chat.title, self.list)
            day = datetime.fromtimestamp(chat.updated).astimezone().date()
            item.setToolTip(tooltip(f"{chat.title} ({day}, kept in {chat.domain})"))
        self.list.blockSignals(False)
        full = f"The latest {LISTED}. Search for older ones." if len(chats) == LISTED else ""
        self._nothing.say(
            full if chats else "No chat matches." if self.search.text() else "Your chats are kept here."
        )
        self.select(self._current)

    def _selected(self) -> Chat | None:
        return self._chats[self.list.currentRow()] if self.list.selectedItems() else None

    def _open(self) -> None:
        if chat := self._selected():
            self.opened.emit(chat.id)

    def _rename(self) -> None:
        if chat := self._selected():
            rename = self._desk.host.conversations.rename
            ask_text(
                self,
                "Rename the chat",
                "Rename",
                lambda name: self._desk.change(lambda: rename(chat.id, name)),
                chat.title,
            )

    def _delete(self) -> None:
        if not (chat := self._selected()):
            return

        def delete() -> None:
            self.deleted.emit(chat.id)
            self._desk.change(lambda: self._desk.host.conversations.delete(chat.id))

        Form(
            self,
            "Delete this chat?",
            [
                Label(f"“{chat.title}” will be gone for good, with all its branches."),
                Label(DELETING, "muted"),
            ],
            "Delete",
            closing(delete),
            danger=True,
        )
