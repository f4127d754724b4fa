"""The timeline, newest first, with a card for each date."""

from collections.abc import Callable, Sequence
from itertools import groupby

from PySide6.QtWidgets import QFrame, QWidget

from psos.agents.specialists.health.timeline import Entry
from psos.app.specialists.health import Chart
from psos.app.ui.controls import pill
from psos.app.ui.desk import Desk
from psos.app.ui.specialists.health_parts import source_button
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, field, frame, led_by, row
from psos.text.terms import fold

AT_A_TIME = 60
ADVICE = (
    "Add letters, lab results and discharge notes. They are kept in the health domain, "
    "which no other agent can read without your consent."
)


class TimelineView(QWidget):
    def __init__(self, desk: Desk, add: Callable[[], object]) -> None:
        super().__init__()
        self._desk, self._entries, self._most = desk, list[Entry](), AT_A_TIME
        self._empty = EmptyState(
            "first-aid", "No health records yet", ADVICE, Button("Add health records…", add, "primary")
        )
        self._empty.setContentsMargins(0, 48, 0, 0)
        self._sought, self._cards = field("Find a test, a word or a year"), column(spacing=12)
        self._none, self._more = Label(kind="muted"), Button("Show earlier ones", self._show_more)
        self._sought.textChanged.connect(self._fill)
        parts = self._empty, self._sought, self._none, self._cards, row(self._more, None)
        self.setLayout(column(*parts, spacing=12))
        for widget in (self._empty, self._sought, self._more):
            widget.hide()

    def present(self, chart: Chart) -> None:
        self._entries = sorted(
            chart.entries, key=lambda e: (bool(e.day), e.day and e.day.on, e.when), reverse=True
        )
        self._empty.setVisible(not chart.records)
        self._sought.setVisible(bool(chart.records))
        self._fill()

    def _show_more(self) -> None:
        self._most += AT_A_TIME
        self._fill()

    def _fill(self) -> None:
        sought = fold(self._sought.text()).split()
        found = [e for e in self._entries if all(word in fold(f"{e.when} {e.text}") for word in sought)]
        self._none.say("Nothing in the timeline has those words." if sought and not found else "")
        self._more.setVisible(len(found) > self._most)
        clear(self._cards)
        for when, own in groupby(found[: self._most], lambda entry: entry.when):
            self._cards.addWidget(self._card(when, list(own)))

    def _card(self, when: str, entries: Sequence[Entry]) -> QFrame:
        doubt = Label(next((e.day.doubt for e in entries if e.day and e.day.doubt), ""), "caution")
        return frame(column(Label(when, "heading"), doubt, *map(self._line, entries), margin=16), "card")

    def _line(self, entry: Entry) -> QFrame:
        result = entry.result
        text = Label(f"“{entry.text}”" if entry.is_verbatim else entry.text, selectable=True)
        remark = Label(result.remark[:1].upper() + result.remark[1:] if result else "", "small")
        flag = [pill(result.flag.capitalize(), "wary")] if result and result.flag else []
        return frame(led_by(column(text, remark, spacing=2), *flag, source_button(self._desk, entry.quote)))
