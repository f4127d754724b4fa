"""Installs imaging, starts a study, and shows the reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QImage

from psos.agents.specialists.imaging.tools import AGAIN
from psos.app.specialists.imaging import AGENT
from psos.app.tasks import Brief
from psos.app.ui.controls import Choice
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, pick_target
from psos.app.ui.specialists.imaging.form import Given, StudyForm
from psos.app.ui.specialists.imaging.report_view import report_view
from psos.app.ui.tabs import Loaded, scroll_to
from psos.app.ui.tasks.card import TaskCard
from psos.app.ui.widgets import Button, Label, ProgressRow, card, clear, column, frame, row
from psos.app.wording import shortened
from psos.core.imaging.protocol import Aim
from psos.core.imaging.report import Report
from psos.core.links import Link
from psos.core.tasks.task import State, Task
from psos.errors import Cancelled
from psos.progress import Progress, Watch

T = TypeVar("T")
ABOUT = (
    "Deblur photographs, reconstruct scans, calibrate instruments and plan measurements, with reports that "
    "can be rerun. It works on the CPU, and makes no clinical reading."
)
NEEDS = "It needs SciPy and scikit-image, about 60 MB from the internet. Nothing of yours is sent."


@dataclass(frozen=True)
class Shelf:
    is_installed: bool
    reports: list[Report]
    chosen: Report | None
    figures: dict[str, QImage] = field(compare=False)


class ImagingTab(Loaded[Shelf]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._imaging, self._watch, self._wanted = desk.host.imaging, Watch(), ""
        self._is_revealing = False
        install = Button("Install", partial(self._work, self._imaging.install, lambda _: None), "primary")
        self._offer = card("Imaging is not installed yet", Label(NEEDS), row(install, None))
        self._form, self._progress = StudyForm(self._start), ProgressRow(lambda: self._watch.cancel())
        self._refusal, self._news = (
            Label(kind="error", selectable=True),
            Label(kind="passed", selectable=True),
        )
        self._task, self._report, self._choice = column(), column(), Choice("Report")
        self._choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._choice.activated.connect(lambda: self._choose(self._choice.value()))
        self._reports = frame(column(Label("Reports", "heading"), self._choice, self._news, self._report))
        for part in (self._offer, self._form, self._reports):
            part.hide()
        parts = (
            self._offer,
            self._form,
            self._progress,
            self._refusal,
            self.problem,
            self._task,
            self._reports,
        )
        self.setLayout(column(Label(ABOUT, "muted"), *parts, spacing=16))
        desk.errands.changed.connect(lambda _: self.refresh())

    def reveal(self, link: Link) -> None:
        self._is_revealing, self.found = True, None
        self._choose(link.id)

    def load(self) -> Shelf:
        reports = self._imaging.reports()
        chosen = next((report for report in reports if report.id == self._wanted), next(iter(reports), None))
        figures = self._imaging.figures(chosen) if chosen else {}
        images = {digest: QImage.fromData(data) for digest, data in figures.items()}
        return Shelf(self._imaging.is_installed, reports, chosen, images)

    def present(self, found: Shelf) -> None:
        self._offer.setVisible(not found.is_installed)
        self._form.setVisible(found.is_installed)
        self._reports.setVisible(bool(found.reports))
        self._choice.offer({report.id: _entry(report) for report in found.reports})
        clear(self._report)
        if report := found.chosen:
            self._choice.choose(report.id)
            again = Button(
                "Run again", partial(self._carry_out, partial(self._imaging.open_again, report.id))
            )
            export = Button("Export…", partial(self._export, report))
            delete = Button("Delete…", partial(self._delete, report))
            self._report.addWidget(report_view(report, found.figures, again, export, delete))
            if self._is_revealing:
                scroll_to(self._reports, top=True)
        self._is_revealing = False

    def _choose(self, report: str) -> None:
        self._wanted = report
        self._news.say("")
        self.refresh()

    def _start(self, aim: Aim, given: Given) -> None:
        self._carry_out(partial(self._imaging.open, aim, given, Brief(agent=AGENT)))

    def _carry_out(self, open_task: Callable[[], Task]) -> None:
        tasks = self.desk.host.tasks

        def work(watch: Watch) -> Task:
            task = open_task()
            try:
                return tasks.resume(task.id, watch)
            except Cancelled:
                tasks.cancel(task.id)  # a study starts over, so there is nothing to resume
                raise

        def show(task: Task) -> None:
            """Its card takes any approval and offers Undo. Otherwise the report says it all."""
            outcome, has_card = task.steps[0].outcome, True
            if task.state is State.DONE and outcome:
                has_card = bool(outcome.paths) or AGAIN in task.steps[0].arguments
            if has_card:
                self._task.addWidget(shown := TaskCard(self.desk, task.id))
                scroll_to(shown, top=True)
            self._wanted, self._is_revealing = "", not has_card

        self._work(work, show)

    def _work(self, work: Callable[[Watch], T], then: Callable[[T], object]) -> None:
        def end(problem: str = "") -> None:
            self._refusal.say(problem)
            self._progress.hide()
            for part in (self._offer, self._form, self._reports):
                part.setEnabled(True)
            self.desk.refresh()

        def succeed(result: T) -> None:
            then(result)
            end()

        clear(self._task)
        self._refusal.say("")
        self._news.say("")
        for part in (self._offer, self._form, self._reports):
            part.setEnabled(False)
        self._progress.report(Progress("Getting ready"))
        scroll_to(self._progress)
        self._watch = self.desk.background.run(work, succeed, end, self._progress.report)

    def _export(self, report: Report) -> None:
        def write(file: Path) -> None:
            self.desk.background.run(
                lambda _: self._imaging.export(report.id, file),
                lambda path: self._news.say(f"Wrote {path}. It is not encrypted."),
            )

        pick_target(self, "Export the report", write, "report.html", "Web page (*.html)")

    def _delete(self, report: Report) -> None:
        delete = closing(lambda: self.desk.change(lambda: self._imaging.delete(report.id)))
        Form(
            self,
            "Delete this report?",
            [Label("The files that it wrote stay.")],
            "Delete",
            delete,
            danger=True,
        )


def _entry(report: Report) -> str:
    made = datetime.fromtimestamp(report.made).astimezone()
    return f"{made:%d %b %H:%M}   {shortened(report.heading, 80)}"
