"""A level as a bar: solid for alone and striped for with help, so that neither rests on colour."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from psos.app.ui import theme
from psos.core.growth.shares import Share
from psos.core.growth.standing import Estimate

THICK = 7
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Canvas(QWidget):
    """A widget that paints itself, in the colours of the moment."""

    def draw(self, painter: QPainter, colours: theme.Colours) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, theme.colours())


def ink(painter: QPainter, colour: str, pixels: int = 12, bold: bool = False) -> None:
    font = painter.font()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    painter.setFont(font)
    painter.setPen(QColor(colour))


def draw_bar(painter: QPainter, place: QRectF, colour: str, striped: bool) -> None:
    painter.setPen(QPen(QColor(colour), 1))
    painter.setBrush(
        QBrush(QColor(colour), Qt.BrushStyle.BDiagPattern if striped else Qt.BrushStyle.SolidPattern)
    )
    painter.drawRoundedRect(place, 2, 2)


def draw_level(painter: QPainter, place: QRectF, share: Share | None, target: float | None) -> QRectF:
    """Only the level alone has a target. Gives the track."""
    colours = theme.colours()
    track = QRectF(place.left(), place.center().y() - THICK / 2, place.width(), THICK)
    draw_bar(painter, track, colours.line, striped=False)
    if share and share.value:
        filled = track.adjusted(0, 0, (share.value - 1) * track.width(), 0)
        draw_bar(painter, filled, colours.accent if target else colours.good, striped=not target)
    if target:
        x = track.left() + target * track.width()
        painter.setPen(QPen(QColor(colours.text), 2))
        painter.drawLine(QLineF(x, track.top() - 2, x, track.bottom() + 2))
    return track


class Level(Canvas):
    """With its interval beneath. It goes beside words that say the same."""

    def __init__(self, estimate: Estimate | None, target: float | None = None) -> None:
        super().__init__()
        self._share, self._target = estimate.share if estimate else None, target
        self.setFixedHeight(21)

    def draw(self, painter: QPainter, colours: theme.Colours) -> None:
        track = draw_level(painter, QRectF(1, 0, self.width() - 3, 14), self._share, self._target)
        if self._share:
            low, high = (track.left() + end * track.width() for end in (self._share.low, self._share.high))
            painter.setPen(QPen(QColor(colours.muted), 1))
            painter.drawLines([QLineF(low, 17.5, high, 17.5), *(QLineF(x, 15, x, 20) for x in (low, high))])
