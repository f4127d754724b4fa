"""A picture of a page, which fills the width that it is given and can be enlarged."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from psos.app.ui import theme

ZOOM_STEP, MOST_ZOOM = 1.25, 5
LEGIBLE_WIDTH = 800  # of a page, which is about that of paper
READABLE_WIDTH = 480  # at which ordinary print can still be made out
FILL = 0.94  # of the panel's width
STRIPS = 100


def _inked(image: QImage) -> tuple[float, float]:
    """Where the print starts and ends, as shares of the width."""
    mean = image.scaled(STRIPS, 1, mode=Qt.TransformationMode.SmoothTransformation)
    shades = [mean.pixelColor(x, 0).lightness() for x in range(mean.width())]
    inked = [x for x, shade in enumerate(shades) if shade < max(shades) - 1]
    return (inked[0] / STRIPS, (inked[-1] + 1) / STRIPS) if inked else (0, 1)


class Paper(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Page")
        self.setFrameShape(QFrame.Shape.NoFrame)
        # A bar that came and went would change the width, and with it the need for a bar.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.image, self._scaled, self._zoom = QImage(), QImage(), 1.0
        self.setCornerWidget(QWidget())
        self._focus = 0.5, 0.0  # the point to keep in the middle, as shares of the picture
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(24)
            bar.actionTriggered.connect(self._follow_bars)

    def present(self, image: QImage, marks: Sequence[tuple[float, float, float, float]]) -> None:
        self.image, self._scaled, self._focus = image, QImage(), (0.5, 0.0)
        if image.isNull():
            self._zoom = 1
        if marks:
            lefts, tops, rights, _ = zip(*marks, strict=True)
            # The page is enlarged as far as its lines still fit or, in a narrow panel, the quote.
            room, (left, right) = self.viewport().width() or 1, _inked(image)
            if FILL * room / (right - left) < READABLE_WIDTH:
                left, right = min(lefts), max(rights) + 0.01
            self._focus = (left + right) / 2, tops[0]
            self._zoom = max(1, min(FILL / (right - left), LEGIBLE_WIDTH / room))
        self._fit()

    def zoom(self, steps: int) -> None:
        self._zoom = min(max(self._zoom * ZOOM_STEP**steps, 1), MOST_ZOOM)
        self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not (page := self._page()).isEmpty():
            point = event.position() - page.topLeft()
            self._focus = point.x() / page.width(), point.y() / page.height()
            self._zoom = 1 if self._zoom > 1 else 2
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (page := self._page()).isEmpty():
            return
        # A painter's own scaling skips pixels, which frays small letters.
        if self._scaled.width() != (width := round(page.width() * self.devicePixelRatioF())):
            self._scaled = self.image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        with QPainter(self.viewport()) as painter:
            painter.drawImage(page, self._scaled)
            painter.setPen(QColor(theme.colours().line))
            painter.drawRect(page.adjusted(0.5, 0.5, -0.5, -0.5))

    def _page(self) -> QRectF:
        """Where the picture lies in the viewport."""
        width = round(self.viewport().width() * self._zoom)
        height = round(width * self.image.height() / (self.image.width() or 1))
        return QRectF(-self.horizontalScrollBar().value(), -self.verticalScrollBar().value(), width, height)

    def _fit(self) -> None:
        page, view = self._page(), self.viewport()
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        sides = zip(
            bars, (page.width(), page.height()), (view.width(), view.height()), self._focus, strict=True
        )
        for bar, length, room, share in sides:
            bar.setRange(0, max(int(length) - room, 0))
            bar.setPageStep(room)
            bar.setValue(round(share * length - room / 2))
        view.update()

    def _follow_bars(self) -> None:
        if not (page := self._page()).isEmpty():
            across, down = self.horizontalScrollBar(), self.verticalScrollBar()
            self._focus = (
                (across.sliderPosition() + across.pageStep() / 2) / page.width(),
                (down.sliderPosition() + down.pageStep() / 2) / page.height(),
            )
