"""The palette's list. A row is drawn as plain text, so nothing in a record can pass for markup."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from psos.app.ui import theme
from psos.app.ui.widgets import icon

Index = QModelIndex | QPersistentModelIndex
MARGIN, PICTURE, SMALL_PIXELS = 10, 18, 12
LEFT, RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


@dataclass(frozen=True)
class Row:
    """One without `run` is a heading."""

    title: str
    run: Callable[[], object] | None = None
    picture: str = ""
    detail: str = ""
    aside: str = ""  # its keys, or its date
    stays: bool = False  # the palette stays open after it


class Rows(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.setAccessibleName("Results")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Painter(self))

    @property
    def chosen(self) -> Row | None:
        return self.rows[at] if (at := self.currentRow()) >= 0 else None

    def empty(self) -> None:
        self.clear()
        self.rows = []

    def extend(self, heading: str, rows: list[Row]) -> None:
        for row in (Row(heading), *rows) if rows else ():
            self.rows.append(row)
            self.addItem(item := QListWidgetItem(", ".join(filter(None, (row.title, row.detail, row.aside)))))
            if not row.run:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        if not self.chosen:
            self.step(1)

    def step(self, by: int) -> None:
        """Over headings. A single step goes round at either end."""
        if not (stops := [at for at, row in enumerate(self.rows) if row.run]):
            return
        to = stops.index(self.currentRow()) + by if self.currentRow() in stops else 0
        to = to % len(stops) if abs(by) == 1 else max(0, min(to, len(stops) - 1))
        self.setCurrentRow(stops[to])
        if not to:
            self.scrollToTop()


class _Painter(QStyledItemDelegate):
    def __init__(self, view: Rows) -> None:
        super().__init__(view)
        self._view, self._icon = view, cache(icon)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, line = self._view.rows[index.row()], self._view.fontMetrics().height()
        return QSize(1, line * (1 + bool(row.detail)) + (14 if row.run else 10))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, colours, box = self._view.rows[index.row()], theme.colours(), QRect(option.rect)
        usual, small = self._view.font(), self._view.font()
        small.setPixelSize(SMALL_PIXELS)

        def write(text: str, place: QRect, font: QFont, colour: str, side: Qt.AlignmentFlag = LEFT) -> int:
            text = (metrics := QFontMetrics(font)).elidedText(
                text, Qt.TextElideMode.ElideRight, place.width()
            )
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(place, side, text)
            return metrics.horizontalAdvance(text)

        painter.save()
        is_chosen = index.row() == self._view.currentRow()
        if row.run and (is_chosen or option.state & QStyle.StateFlag.State_MouseOver):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.tint if is_chosen else colours.hover))
            painter.drawRoundedRect(box, 7, 7)
        box.adjust(MARGIN, 6, -MARGIN, -6 if row.run else 0)
        if row.run:
            self._icon(row.picture, colours.muted).paint(
                painter, box.x(), box.center().y() - PICTURE // 2 + 1, PICTURE, PICTURE
            )
            box.setLeft(box.left() + PICTURE + MARGIN)
            top = box.adjusted(0, 0, 0, -box.height() // 2 * bool(row.detail))
            taken = write(row.aside, top, small, colours.muted, RIGHT)
            write(row.title, top.adjusted(0, 0, -taken - MARGIN, 0), usual, colours.text)
            write(row.detail, box.adjusted(0, top.height(), 0, 0), small, colours.muted)
        else:
            small.setWeight(QFont.Weight.DemiBold)
            write(row.title, box, small, colours.muted)
        painter.restore()
