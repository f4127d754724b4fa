"""A report, with its tables and figures."""

from collections.abc import Iterator, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from psos.app.ui.widgets import Label, Part, card, column, frame, row
from psos.core.imaging.report import Report, Section
from psos.core.tasks.task import Grid

MOST_ROWS = 40


class Figure(QWidget):
    """As wide as there is room for."""

    def __init__(self, image: QImage, name: str) -> None:
        super().__init__()
        self._image = image
        self.setAccessibleName(f"Figure: {name}")
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return width * self._image.height() // max(self._image.width(), 1)

    def sizeHint(self) -> QSize:
        return self._image.size() / 2

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        scaled = self._image.scaledToWidth(
            round(self.width() * ratio), Qt.TransformationMode.SmoothTransformation
        )
        scaled.setDevicePixelRatio(ratio)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, scaled)


def report_view(report: Report, figures: Mapping[str, QImage], *buttons: QWidget) -> QWidget:
    assumed = Label("\n".join(f"Assumed: {one}" for one in report.assumed), "caution", selectable=True)
    sections = (part for section in report.sections for part in _section(section, figures))
    summary, provenance = (
        Label(report.summary, selectable=True),
        Label(report.provenance, "small", selectable=True),
    )
    return card(
        report.heading, summary, assumed, row(*buttons, None), *sections, frame(row(), "rule"), provenance
    )


def _section(section: Section, figures: Mapping[str, QImage]) -> Iterator[Part]:
    yield frame(row(), "rule")
    yield column(Label(section.heading, "heading"), Label(section.text, "muted", selectable=True), spacing=4)
    if table := section.table:
        yield _table(table)
        if len(table.rows) > MOST_ROWS:
            yield Label(
                f"The first {MOST_ROWS} of {len(table.rows):,} rows. Export the report for all.", "small"
            )
    if section.figure:
        yield Figure(figures[section.figure], section.heading)


def _table(table: Grid) -> QGridLayout:
    grid, rows = QGridLayout(), (table.header, *table.rows[:MOST_ROWS])
    grid.setHorizontalSpacing(16)
    for place, cells in enumerate(zip(*rows, strict=True)):
        grid.setColumnStretch(place, 6 + max(map(len, cells)))
        for at, cell in enumerate(cells):
            grid.addWidget(Label(cell, "" if at else "small", selectable=True), at, place)
    return grid
