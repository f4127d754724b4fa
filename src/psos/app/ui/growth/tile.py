"""One ability, as it is drawn in the graph."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from psos.app.learning import growth_wording as wording
from psos.app.ui import theme
from psos.app.ui.growth.levels import LEFT, RIGHT, draw_level, ink
from psos.app.ui.widgets import tooltip
from psos.core.growth.node import Node

HEIGHT, PADDING, LINE = 82, 11, 17
LABEL_WIDTH, VALUE_WIDTH = 65, 41


class Tile(QAbstractButton):
    def __init__(self, parent: QWidget, node: Node) -> None:
        super().__init__(parent)
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.stand_for(node)

    def stand_for(self, node: Node) -> None:
        self.node, name = node, node.ability.name
        self.setAccessibleName(", ".join((f"{name}: {wording.brief(node)}", *wording.marks(node))))
        self.setAccessibleDescription(f"Builds on {', '.join(node.builds_on) or 'nothing'}")
        self.setToolTip(tooltip(name))
        self.update()

    def nextCheckState(self) -> None:
        """The picture decides which one is chosen."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the picture knows where its neighbours are

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            colours = theme.colours()
            self._draw_outline(painter, colours)
            line = QRectF(PADDING, 9, self.width() - 2 * PADDING, LINE)
            ink(painter, colours.text, 13, bold=True)
            name = painter.fontMetrics().elidedText(
                self.node.ability.name, Qt.TextElideMode.ElideRight, int(line.width())
            )
            painter.drawText(line, LEFT, name)
            self._draw_levels(painter, colours, line.translated(0, LINE + 2))
            self._draw_marks(painter, colours)

    def _draw_outline(self, painter: QPainter, colours: theme.Colours) -> None:
        fading, chosen = self.node.is_fading, self.isChecked()
        colour = colours.accent if chosen else colours.wary if fading else colours.faint
        pen = QPen(QColor(colours.text if self.hasFocus() else colour), 2 if chosen else 1)
        pen.setStyle(Qt.PenStyle.DashLine if fading else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(QColor(colours.tint if chosen else colours.card))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -8), 9, 9)

    def _draw_levels(self, painter: QPainter, colours: theme.Colours, line: QRectF) -> None:
        standing, target = self.node.standing, self.node.ability.target
        ink(painter, colours.muted)
        if not standing.tested:
            painter.drawText(line.translated(0, LINE / 2), LEFT, wording.UNTESTED)
            return
        for label, estimate, aim in (("Alone", standing.alone, target), ("With help", standing.helped, None)):
            ink(painter, colours.muted)
            painter.drawText(line, LEFT, label)
            if estimate:
                draw_level(painter, line.adjusted(LABEL_WIDTH, 0, -VALUE_WIDTH, 0), estimate.share, aim)
                ink(painter, colours.text)
            painter.drawText(line, RIGHT, f"{estimate.share.value:.0%}" if estimate else "not tested")
            line = line.translated(0, LINE)

    def _draw_marks(self, painter: QPainter, colours: theme.Colours) -> None:
        """As tags on the lower edge, clear of the links that leave its middle."""
        for mark in wording.marks(self.node):
            fading = mark == "fading"
            ink(painter, colours.wary if fading else colours.danger, 10, bold=True)
            painter.setBrush(QColor(colours.wary_tint if fading else colours.card))
            width = painter.fontMetrics().horizontalAdvance(mark.capitalize()) + 12
            tag = QRectF(self.width() - PADDING - width if fading else PADDING, HEIGHT - 15.5, width, 15)
            painter.drawRoundedRect(tag, 7, 7)
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, mark.capitalize())
