"""A chart, painted. Its series differ in pattern and marker as well as in colour."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from psos.app.learning.growth_charts import Chart, Series
from psos.app.ui import theme
from psos.app.ui.growth.levels import LEFT, RIGHT, Canvas, draw_bar, ink
from psos.core.growth.shares import Share

HEIGHT, LINE = 236, 16
AXIS_WIDTH, LEGEND_HEIGHT, FOOT_HEIGHT = 62, 34, 44
WIDEST_BAR = 44
CENTRE = Qt.AlignmentFlag.AlignCenter


class Plot(Canvas):
    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._chart = chart
        self.setFixedHeight(HEIGHT)
        self.setAccessibleName(f"Plot: {chart.title}")
        self.setAccessibleDescription(". ".join(chart.lines()))

    def draw(self, painter: QPainter, colours: theme.Colours) -> None:
        self._draw_axes(painter, colours)
        x = self._field.left()
        for number, series in enumerate(self._chart.series):
            colour, second = (colours.accent, colours.good)[number], bool(number)
            self._draw_key(painter, QPointF(x + 12, LINE / 2), colour, second)
            ink(painter, colours.text)
            painter.drawText(QRectF(x + 30, 0, self.width(), LINE), LEFT, series.name)
            x += 50 + painter.fontMetrics().horizontalAdvance(series.name)
            (self._draw_bars if self._chart.bars else self._draw_line)(painter, series, number, colour)
        if any(isinstance(point, Share) for series in self._chart.series for point in series.points):
            _draw_interval(painter, x + 8, 2, LINE - 2, colours.muted)
            ink(painter, colours.muted)
            painter.drawText(QRectF(x + 18, 0, self.width(), LINE), LEFT, "Likely range (90%)")

    @property
    def _field(self) -> QRectF:
        return QRectF(self.rect()).adjusted(AXIS_WIDTH, LEGEND_HEIGHT, -4, -FOOT_HEIGHT)

    @property
    def _slot(self) -> float:
        return self._field.width() / len(self._chart.labels)

    def _x(self, at: int) -> float:
        return self._field.left() + (at + 0.5) * self._slot

    def _y(self, value: float) -> float:
        low, high = self._chart.span
        return self._field.bottom() - (value - low) / (high - low) * self._field.height()

    def _draw_axes(self, painter: QPainter, colours: theme.Colours) -> None:
        field, labels = self._field, self._chart.labels
        low, high = self._chart.span
        for value in (low + (high - low) * quarter / 4 for quarter in range(5)):
            y = round(self._y(value)) + 0.5
            painter.setPen(QColor(colours.line if value > low else colours.faint))
            painter.drawLine(QLineF(field.left(), y, field.right(), y))
            ink(painter, colours.muted, 11)
            painter.drawText(QRectF(0, y - LINE / 2, AXIS_WIDTH - 8, LINE), RIGHT, f"{value:.0%}")
        room = max(map(painter.fontMetrics().horizontalAdvance, labels)) + 8
        for at in range(len(labels) - 1, -1, -int(room // self._slot + 1)):  # as many as do not touch
            painter.drawText(
                QRectF(self._x(at) - room / 2, field.bottom() + 5, room, LINE), CENTRE, labels[at]
            )
        painter.drawText(QRectF(field.left(), HEIGHT - LINE, field.width(), LINE), CENTRE, self._chart.across)
        painter.save()
        painter.translate(0, field.bottom())
        painter.rotate(-90)
        painter.drawText(QRectF(0, 0, field.height(), LINE), CENTRE, self._chart.up)
        painter.restore()

    def _draw_key(self, painter: QPainter, at: QPointF, colour: str, second: bool) -> None:
        if self._chart.bars:
            draw_bar(painter, QRectF(at.x() - 10, at.y() - 5, 20, 10), colour, second)
        else:
            painter.setPen(_stroke(colour, second))
            painter.drawLine(at - QPointF(12, 0), at + QPointF(12, 0))
            _draw_marker(painter, at, colour, second)

    def _placed(self, series: Series, number: int, apart: float) -> Iterator[tuple[QPointF, Share | None]]:
        shift = (number - (len(self._chart.series) - 1) / 2) * apart
        for at, point in enumerate(series.points):
            if isinstance(point, Share):
                yield QPointF(self._x(at) + shift, self._y(point.value)), point
            elif point is not None:
                yield QPointF(self._x(at) + shift, self._y(point)), None

    def _draw_bars(self, painter: QPainter, series: Series, number: int, colour: str) -> None:
        width = min(WIDEST_BAR, self._slot * 0.7 / len(self._chart.series))
        for top, share in self._placed(series, number, width + 4):
            bar = QRectF(top.x() - width / 2, top.y(), width, self._field.bottom() - top.y())
            draw_bar(painter, bar, colour, bool(number))
            if share:
                _draw_interval(
                    painter, top.x(), self._y(share.high), self._y(share.low), theme.colours().text
                )

    def _draw_line(self, painter: QPainter, series: Series, number: int, colour: str) -> None:
        placed = list(self._placed(series, number, 6))
        painter.setPen(_stroke(colour, bool(number)))
        for (start, _), (end, _) in pairwise(placed):
            painter.drawLine(start, end)
        for point, share in placed:
            if share:
                _draw_interval(painter, point.x(), self._y(share.high), self._y(share.low), colour)
            _draw_marker(painter, point, colour, bool(number))


def _stroke(colour: str, second: bool) -> QPen:
    return QPen(QColor(colour), 2, Qt.PenStyle.DashLine if second else Qt.PenStyle.SolidLine)


def _draw_marker(painter: QPainter, at: QPointF, colour: str, second: bool) -> None:
    painter.setPen(QPen(QColor(colour), 1.5))
    painter.setBrush(QColor(theme.colours().card if second else colour))
    (painter.drawRect if second else painter.drawEllipse)(QRectF(at.x() - 3.5, at.y() - 3.5, 7, 7))


def _draw_interval(painter: QPainter, x: float, top: float, bottom: float, colour: str) -> None:
    painter.setPen(QPen(QColor(colour), 1))
    painter.drawLines([QLineF(x, top, x, bottom), *(QLineF(x - 3, y, x + 3, y) for y in (top, bottom))])
