"""The saved drafts: open, rename and delete."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from psos.app.drafts import Draft
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, ask_text, closing
from psos.app.ui.widgets import Button, Label, column, frame, row, tooltip


class DraftList(QFrame):
    opened = Signal(str)

    def __init__(self, desk: Desk, begin: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("kind", "column")
        self.setFixedWidth(210)
        self._desk, self._drafts = desk, list[Draft]()
        self.list, self._nothing = QListWidget(), Label(kind="small")
        self.list.setAccessibleName("Drafts")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemSelectionChanged.connect(self._open)
        for key, action in (("F2", self._rename), ("Del", self._delete)):
            QShortcut(QKeySequence(key), self.list, action, context=Qt.ShortcutContext.WidgetShortcut)
        rename = Button("Rename", self._rename, "quiet", "pencil-simple")
        self._actions = frame(row(rename, Button("Delete", self._delete, "quiet", "trash"), spacing=0))
        self._actions.hide()
        new = Button("New draft", begin, picture="plus", name="New draft (Ctrl+N)")
        self.setLayout(column(new, self._nothing, self.list, self._actions, margin=12))

    def fill(self, drafts: list[Draft], current: str | None) -> None:
        self._drafts = drafts
        self.list.blockSignals(True)
        self.list.clear()
        for draft in drafts:
            item = QListWidgetItem(draft.title, self.list)
            item.setToolTip(tooltip(f"{draft.title} (kept in {draft.domain})"))
            if draft.id == current:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        self._nothing.say("" if drafts else "Your drafts are kept here.")
        self._actions.setVisible(self._selected() is not None)

    def _selected(self) -> Draft | None:
        return self._drafts[self.list.currentRow()] if self.list.selectedItems() else None

    def _open(self) -> None:
        if draft := self._selected():
            self._actions.show()
            self.opened.emit(draft.id)

    def _rename(self) -> None:
        if not (draft := self._selected()):
            return

        def rename(name: str) -> None:
            self._desk.change(lambda: self._desk.host.writing.rename(draft.id, name))

        ask_text(self, "Rename the draft", "Rename", rename, draft.title)

    def _delete(self) -> None:
        if not (draft := self._selected()):
            return

        def delete() -> None:
            self._desk.change(lambda: self._desk.host.writing.delete(draft.id))

        warning = Label(f"“{draft.title}” will be gone for good.")
        Form(self, "Delete this draft?", [warning], "Delete", closing(delete), danger=True)
