"""What the owner has marked as wrong, newest first."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from psos.app.improving.correction_wording import KINDS, lesson
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, frame, led_by, scrolling
from psos.app.wording import moment, shortened
from psos.core.evaluation.case import Case

LISTED = 200


class CorrectionList(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._feed = desk, Feed(self, desk, lambda _: desk.host.corrections.all(), self._fill)
        self._rows, self._note = column(), Label(kind="small")
        self._filled = scrolling(column(self._rows, self._note, None))
        self._filled.setAccessibleName("Corrections")
        self._empty = EmptyState(
            "flag",
            "No corrections yet",
            "Press “This is wrong” on an answer or a task, or overrule a mark, and I practise on it.",
        )
        for view in (QWidget(), self._filled, self._empty):  # blank until it is known which of the two
            self.addWidget(view)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def _fill(self, cases: list[Case]) -> None:
        clear(self._rows)
        for case in cases[:LISTED]:
            self._rows.addWidget(self._row(case))
        self._note.say(f"The latest {LISTED}. “psos wrong list” has them all." * (len(cases) > LISTED))
        self.setCurrentWidget(self._filled if cases else self._empty)

    def _row(self, case: Case) -> QFrame:
        title, remove = shortened(case.title, 240), partial(self._desk.host.corrections.remove, case.id)
        about = Label(f"{KINDS[case.skill]} · {case.domain} · {moment(case.made, short=True)}", "small")
        button = Button("Remove", partial(self._desk.change, remove), name=f"Remove the correction: {title}")
        words = column(Label(title), Label(lesson(case), "muted"), about, spacing=4)
        return frame(led_by(words, button, margin=14), "card")
