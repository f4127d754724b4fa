"""The capability graph, drawn. An arrow leads from an ability to one that builds on it."""

from itertools import groupby

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPainterPath, QPen, QResizeEvent

from psos.app.ui import theme
from psos.app.ui.growth.levels import LEFT, Canvas, ink
from psos.app.ui.growth.tile import HEIGHT, Tile
from psos.core.growth.layers import in_rows
from psos.core.growth.node import Node

NARROWEST, WIDEST = 180, 220
GUTTER, BETWEEN, ROW_GAP, HEADING = 20, 12, 24, 30
LANES, LANE = 3, 5
OVERHANG = 8  # of a tile's tags, below its outline
OWN = "Your own abilities"


def group_of(node: Node) -> str:
    return node.course if node.ability.automatic else OWN


class Picture(Canvas):
    """Tab reaches only the chosen tile, and the arrow keys go on from there."""

    picked = Signal(str)
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tiles: dict[str, Tile] = {}
        self.chosen = ""
        self._rows: list[list[str]] = []
        self._headings: list[tuple[int, str]] = []

    def hold(self, nodes: list[Node]) -> None:
        """Tiles that stay are kept, and so is the focus."""
        former, self.tiles = self.tiles, {}
        units = {node.ability.id for node in nodes if node.ability.automatic}
        own_last = any(units & {*node.ability.needs} for node in nodes if not node.ability.automatic)
        for node in sorted(nodes, key=lambda node: node.ability.automatic != own_last):
            if tile := former.pop(node.ability.id, None):
                tile.stand_for(node)
            else:
                tile = Tile(self, node)
                tile.clicked.connect(lambda _=False, one=node.ability.id: self.pick(one))
                tile.show()
            self.tiles[node.ability.id] = tile
        for tile in former.values():
            tile.hide()
            tile.deleteLater()
        self._arrange()

    def choose(self, ability: str) -> None:
        self.chosen = ability if ability in self.tiles else self._rows[0][0] if self._rows else ""
        for one, tile in self.tiles.items():
            tile.setChecked(one == self.chosen)
            tile.setFocusPolicy(Qt.FocusPolicy.StrongFocus if tile.isChecked() else Qt.FocusPolicy.ClickFocus)
        self.update()

    def pick(self, ability: str) -> None:
        self.choose(ability)
        self.tiles[ability].setFocus()
        self.picked.emit(ability)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        order = [one for row in self._rows for one in row]
        at = order.index(self.chosen)
        places = {
            Qt.Key.Key_Left: at - 1,
            Qt.Key.Key_Right: at + 1,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: len(order),
        }
        key = Qt.Key(event.key())
        if key in places:
            self.pick(order[max(0, min(places[key], len(order) - 1))])
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.pick(self._nearest(1 if key == Qt.Key.Key_Down else -1))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.opened.emit()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def draw(self, painter: QPainter, colours: theme.Colours) -> None:
        ink(painter, colours.muted, bold=True)
        for y, heading in self._headings:
            place = QRect(GUTTER, y, self.width() - 2 * GUTTER, HEADING - 14)
            painter.drawText(
                place,
                LEFT,
                painter.fontMetrics().elidedText(heading, Qt.TextElideMode.ElideRight, place.width()),
            )
        links = [
            (need, one)
            for one, tile in self.tiles.items()
            for need in tile.node.ability.prerequisites
            if need in self.tiles
        ]
        for lane, link in sorted(enumerate(links), key=lambda numbered: self.chosen in numbered[1]):
            colour, weight = (colours.accent, 2) if self.chosen in link else (colours.faint, 1.3)
            start, end = (QRectF(self.tiles[one].geometry()) for one in link)
            painter.strokePath(self._route(start, end, lane), QPen(QColor(colour), weight))
            painter.fillPath(_arrowhead(QPointF(end.center().x(), end.top() + 1)), QColor(colour))

    def _route(self, start: QRectF, end: QRectF, lane: int) -> QPainterPath:
        """A link that passes other rows goes round them, by the nearer side."""
        x, y, to_x, to_y = start.center().x(), start.bottom() - OVERHANG, end.center().x(), end.top() - 5
        path = QPainterPath(QPointF(x, y))
        if 0 < to_y - y < HEIGHT:
            path.cubicTo(x, to_y, to_x, y + 4, to_x, to_y)
            return path
        inset = LANE * (1 + lane % LANES)
        side = inset if x + to_x <= self.width() else self.width() - inset
        below, above = y + OVERHANG + 4, to_y - 7
        corners = [QPointF(*one) for one in ((x, below), (side, below), (side, above), (to_x, above))]
        for corner, onward in zip(corners, [*corners[1:], QPointF(to_x, to_y)], strict=True):
            path.lineTo(_towards(corner, path.currentPosition()))
            path.quadTo(corner, _towards(corner, onward))
        return path

    def _nearest(self, rows_down: int) -> str:
        at = next(at for at, row in enumerate(self._rows) if self.chosen in row)
        row, x = self._rows[max(0, min(at + rows_down, len(self._rows) - 1))], self.tiles[self.chosen].x()
        return min(row, key=lambda one: abs(self.tiles[one].x() - x))

    def _arrange(self) -> None:
        room = self.width() - 2 * GUTTER + BETWEEN
        columns = max(1, room // (NARROWEST + BETWEEN))
        width = min(WIDEST, max(NARROWEST, room // columns - BETWEEN))
        self._rows, self._headings, y = [], [], 12
        for heading, tiles in groupby(self.tiles.values(), lambda tile: group_of(tile.node)):
            self._headings.append((y, heading))
            y += HEADING
            for row in in_rows({t.node.ability.id: t.node.ability.prerequisites for t in tiles}, columns):
                left = (self.width() - len(row) * (width + BETWEEN) + BETWEEN) // 2
                for at, one in enumerate(row):
                    self.tiles[one].setGeometry(left + at * (width + BETWEEN), y, width, HEIGHT)
                self._rows.append(row)
                y += HEIGHT + ROW_GAP
        self.setMinimumHeight(y)
        self.update()


def _towards(corner: QPointF, other: QPointF) -> QPointF:
    """Where the corner's rounding ends."""
    way = other - corner
    return corner + way * min(1.0, 7 / (way.manhattanLength() or 1))


def _arrowhead(tip: QPointF) -> QPainterPath:
    head = QPainterPath(tip)
    head.lineTo(tip + QPointF(-4.5, -7))
    head.lineTo(tip + QPointF(4.5, -7))
    return head
