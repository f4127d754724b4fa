"""Plots of a course's gain, retention, help and calibration."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from psos.app.learning.growth_charts import Chart, charts
from psos.app.ui.controls import Choice, Fold
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import listing
from psos.app.ui.growth.plot import Plot
from psos.app.ui.tabs import Loaded
from psos.app.ui.widgets import EmptyState, Label, card, clear, column, frame, row
from psos.app.wording import shortened


@dataclass(frozen=True)
class Report:
    courses: dict[str, str]  # names, by id
    course: str
    charts: list[Chart]


class ProgressTab(Loaded[Report]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._wanted, self._course, self._cards = "", Choice("Course"), column(spacing=14)
        self._course.activated.connect(lambda: self.turn_to(self._course.value()))
        self._waiting = Label("Reading your results…", "muted", wrap=False)
        self._empty = EmptyState(
            "chart-line-up",
            "No progress to show yet",
            "Start a course. Its placement test, practice and exams are plotted here.",
        )
        self._empty.setMinimumHeight(360)
        self._course.hide()
        self._empty.hide()
        top = frame(row(self._course, self._waiting, None, spacing=14))
        self.setLayout(column(self.problem, top, self._empty, self._cards, None, spacing=14))

    def turn_to(self, course: str) -> None:
        """By its id."""
        self._wanted = course
        self._waiting.show()
        self.renew()

    def load(self) -> Report:
        host, wanted = self.desk.host, self._wanted
        courses = {course.id: course.name for course in host.courses.all()}
        course = wanted if wanted in courses else next(reversed(courses), "")
        return Report(courses, course, charts(host.growth.progress(course)) if course else [])

    def present(self, found: Report) -> None:
        self._waiting.hide()
        self._empty.setVisible(not found.courses)
        self._course.setVisible(bool(found.courses))
        self._course.offer({course: shortened(name, 50) for course, name in found.courses.items()})
        self._course.choose(found.course)
        clear(self._cards)
        for chart in sorted(found.charts, key=lambda chart: not chart.labels):
            self._cards.addWidget(_card(chart))


def _card(chart: Chart) -> QWidget:
    if not chart.labels:
        return card(chart.title, Label(chart.summary, "muted"))
    figures = Fold("Figures", listing(list(chart.lines())))
    figures.button.setAccessibleName(f"Figures: {chart.title}")
    return card(chart.title, Label(chart.summary, selectable=True), Plot(chart), figures)
