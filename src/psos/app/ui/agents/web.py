"""A picture of who may talk to whom. The cards beside it say the same in words."""

import math
from collections.abc import Collection, Sequence
from itertools import combinations

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from psos.app.family import Member
from psos.app.ui import theme

DOT, LABEL_WIDTH, ARROW = 7, 130, 9


class Web(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._members: Sequence[Member] = ()
        self._talked: Collection[frozenset[str]] = ()
        self.setAccessibleName("Who may talk to whom")

    def present(self, members: Sequence[Member], talked: Collection[frozenset[str]]) -> None:
        self._members, self._talked = members, talked
        self.setFixedHeight(max(150, 16 * len(members)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, painter, places = theme.colours(), QPainter(self), self._places()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for one, other in combinations(self._members, 2):
            a, b = one.profile.name, other.profile.name
            there, back = b in one.reaches, a in other.reaches
            if there or back:
                used = frozenset((a, b)) in self._talked
                painter.setPen(QPen(QColor(colours.accent if used else colours.faint), 2 if used else 0.7))
                line = QLineF(places[a], places[b]) if there else QLineF(places[b], places[a])
                painter.drawLines([line, *([] if there and back else _arrowhead(line))])
        for member in self._members:
            name = member.profile.name
            is_alone = not member.reaches and all(name not in other.reaches for other in self._members)
            painter.setPen(QPen(QColor(colours.wary if is_alone else colours.fill), 2))
            painter.setBrush(QColor(colours.card if is_alone else colours.fill))
            painter.drawEllipse(places[name], DOT, DOT)
            painter.setPen(QColor(colours.text))
            self._label(painter, name, places[name])
        painter.end()

    def _places(self) -> dict[str, QPointF]:
        """Around an ellipse, with none at its top or bottom, so that each name has room beside it."""
        middle, count = QRectF(self.rect()).center(), len(self._members)
        wide, high = min(200, middle.x() - LABEL_WIDTH), middle.y() - 2 * DOT
        turns = (2 * math.pi * (at + 0.5) / (count + count % 2) for at in range(count))
        return {
            member.profile.name: middle + QPointF(-wide * math.sin(turn), -high * math.cos(turn))
            for member, turn in zip(self._members, turns, strict=True)
        }

    def _label(self, painter: QPainter, name: str, place: QPointF) -> None:
        is_left = place.x() < self.width() / 2
        left = place.x() - LABEL_WIDTH - 2 * DOT if is_left else place.x() + 2 * DOT
        side = Qt.AlignmentFlag.AlignRight if is_left else Qt.AlignmentFlag.AlignLeft
        text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, LABEL_WIDTH)
        painter.drawText(
            QRectF(left, place.y() - 10, LABEL_WIDTH, 20), side | Qt.AlignmentFlag.AlignVCenter, text
        )


def _arrowhead(line: QLineF) -> list[QLineF]:
    tip = line.pointAt(0.7)
    return [QLineF.fromPolar(ARROW, line.angle() + turn).translated(tip) for turn in (150, -150)]
