"""The questions for a visit, to which the owner adds their own."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from psos.agents.specialists.health import visit
from psos.agents.specialists.health.limits import POINTERS
from psos.app.specialists.health import Chart
from psos.app.ui.controls import Flow
from psos.app.ui.desk import Desk
from psos.app.ui.specialists.health_parts import source_button, start
from psos.app.ui.widgets import Button, Label, card, clear, column, field, frame, led_by
from psos.core.tasks.task import Task

MOST_SHOWN = 40  # of one kind
NOTHING = (
    "No questions yet. Add your own above. Flagged results, changes and follow-ups will come by themselves."
)


class VisitView(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._questions = desk, list[visit.Question]()
        self._worry, self._alert = (
            field("Something that you want to ask"),
            Label(kind="error", selectable=True),
        )
        self._worry.returnPressed.connect(self._add)
        self._cards, self._note = column(spacing=12), Label(kind="muted")
        self._copy = Button("Copy the list", self._copy_all, picture="copy")
        adding = led_by(self._worry, Button("Add to the list", self._add, "primary"), self._copy)
        self.setLayout(column(adding, self._alert, self._cards, self._note, spacing=12))

    def present(self, chart: Chart) -> None:
        self._questions = chart.questions
        self._copy.setVisible(bool(chart.questions))
        self._note.say(visit.INCOMPLETE if chart.questions or chart.records else NOTHING)
        clear(self._cards)
        for kind, own in visit.grouped(chart.questions).items():
            more = f"… and {len(own) - MOST_SHOWN:,} more in the copied list" * (len(own) > MOST_SHOWN)
            lines = map(self._line, own[:MOST_SHOWN])
            self._cards.addWidget(card(visit.HEADINGS[kind], *lines, Label(more, "small")))

    def _line(self, question: visit.Question) -> QFrame:
        text = Label(question.text, selectable=True)
        if not question.item:
            return frame(column(text, Flow(source_button(self._desk, q) for q in question.quotes), spacing=0))
        remove = partial(self._desk.change, partial(self._desk.host.health.remove, question.item))
        return frame(led_by(text, Button("", remove, "quiet", "x", f"Remove: {question.text}")))

    def _add(self) -> None:
        if worry := self._worry.text().strip():
            start(
                self,
                self._desk,
                partial(self._desk.host.health.open_worry, worry),
                self._added,
                self._alert.say,
            )

    def _added(self, task: Task) -> None:
        self._worry.clear()
        said = " ".join(step.outcome.said for step in task.steps if step.outcome)
        self._alert.say(next((p for p in POINTERS.values() if p in said), ""))

    def _copy_all(self) -> None:
        QGuiApplication.clipboard().setText(visit.as_text(self._questions))
