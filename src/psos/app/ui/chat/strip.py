"""Views one under another in a scrolling area, which holds what is in sight still as others come and go.

They are placed by hand: a layout would measure all their text again, at several widths, for each change.
"""

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

WIDTH, MARGIN, SPACING = 760, 24, 26
NEAR_THE_END = 8
NESTING = 5  # a new size goes up one layout with each request


class _Sheet(QFrame):
    reshaped = Signal()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:
            self.reshaped.emit()
        return super().event(event)


class Strip(QScrollArea):
    scrolled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.is_open_ended = False  # more views belong below the last
        self._sheet, self._views = _Sheet(), list[QWidget]()
        self._anchor: tuple[QWidget, int] | None = None  # held this far down, unless following the end
        self._is_placing = False
        self.setWidget(self._sheet)
        self._sheet.reshaped.connect(self._place)
        self.verticalScrollBar().valueChanged.connect(self._note_place)

    def insert(self, place: int, view: QWidget) -> None:
        view.setParent(self._sheet)
        view.resize(self._width(), self.height())
        self._views.insert(place, view)
        view.show()
        self.settle()

    def settle(self) -> None:
        """After a view has changed, so that it is painted once, and at its new size."""
        for _ in range(NESTING):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self._place()

    def remove(self, view: QWidget) -> None:
        view.hide()
        self._views.remove(view)
        if self._anchor and self._anchor[0] is view:
            self._anchor = None
        self._place()

    def follow_the_end(self) -> None:
        self._anchor = None

    def hold(self, view: QWidget) -> None:
        """At the top, as far as there is enough below it."""
        self._anchor = view, MARGIN
        self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._is_placing = True
        super().resizeEvent(event)
        self._place()

    def _width(self) -> int:
        return min(WIDTH, self.viewport().width() - 2 * MARGIN)

    def _place(self) -> None:
        self._is_placing = True
        room, width, top, bar = self.viewport().width(), self._width(), MARGIN, self.verticalScrollBar()
        for view in self._views:
            view.setGeometry((room - width) // 2, top, width, view.heightForWidth(width))
            top += view.height() + SPACING
        self._sheet.resize(room, top - SPACING + MARGIN)
        bar.setValue(self._anchor[0].y() - self._anchor[1] if self._anchor else bar.maximum())
        self._is_placing = False

    def _note_place(self, value: int) -> None:
        if self._is_placing or not self._views:
            return
        top = next((view for view in self._views if view.geometry().bottom() >= value), self._views[-1])
        is_at_end = not self.is_open_ended and value >= self.verticalScrollBar().maximum() - NEAR_THE_END
        self._anchor = None if is_at_end else (top, top.y() - value)
        self.scrolled.emit()
