"""An on-off switch, for a setting that takes effect at once."""

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox

from psos.app.ui import theme


class Switch(QCheckBox):
    def __init__(self, name: str, on: bool = False) -> None:
        super().__init__()
        self.setChecked(on)
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(self.sizeHint())

    def sizeHint(self) -> QSize:
        return QSize(42, 24)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, painter, track = theme.colours(), QPainter(self), QRectF(self.rect()).adjusted(1, 1, -1, -1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.text), 1.5) if self.hasFocus() else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(colours.fill if self.isChecked() else colours.faint))
        painter.drawRoundedRect(track, track.height() / 2, track.height() / 2)
        left = track.right() - track.height() if self.isChecked() else track.left()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("white"))
        painter.drawEllipse(QRectF(left, track.top(), track.height(), track.height()).adjusted(3, 3, -3, -3))
        painter.end()
