"""A short list of things to tick."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem


class Checklist(QListWidget):
    def __init__(self, name: str, options: Mapping[str, str], ticked: Collection[str]) -> None:
        """`options` gives the words for each value."""
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("kind", "checklist")
        self.setFixedHeight(150)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._options = options
        self.tick(ticked)

    def tick(self, values: Collection[str]) -> None:
        """These come first, so that they are in sight."""
        self.clear()
        self._order = sorted(self._options, key=lambda value: value not in values)
        for value in self._order:
            item = QListWidgetItem(self._options[value])
            item.setCheckState(Qt.CheckState.Checked if value in values else Qt.CheckState.Unchecked)
            self.addItem(item)

    def ticked(self) -> tuple[str, ...]:
        return tuple(
            v for at, v in enumerate(self._order) if self.item(at).checkState() is Qt.CheckState.Checked
        )
