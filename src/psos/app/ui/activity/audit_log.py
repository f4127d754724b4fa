"""The audit log, and the check that it is whole."""

from datetime import datetime

from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QTableWidgetItem, QWidget

from psos.app.ui import theme
from psos.app.ui.activity.events import what, who
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.tasks.parts import Table
from psos.app.ui.widgets import Button, Label, column, led_by, set_kind
from psos.core.governance.audit import Event, Verdict
from psos.core.links import Link
from psos.text.counting import counted

PAGE = 300


class AuditLog(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._limit = desk, PAGE
        self._events: list[Event] = []
        self._feed = Feed(self, desk, lambda _: desk.host.audit.latest(self._limit), self._fill)
        self.table = Table("Audit log", ("When", "Who", "What"))
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.itemSelectionChanged.connect(self._describe)
        self._verdict = Label("Every action is sealed into this log. It holds none of your text.", "muted")
        self._verify = Button("Verify", self._check, picture="shield-check", name="Verify the log")
        self._facts = Label(kind="small", selectable=True)
        self._task = Button("Show its task", self._show_task)
        self._older = Button("Show older records", self._extend, "quiet")
        foot = led_by(self._facts, None, self._task, self._older)
        foot.setStretch(0, 1000)
        self.setLayout(column(led_by(self._verdict, self._verify), self.table, foot))
        self.setFocusProxy(self.table)
        self._task.hide()
        self._older.hide()
        desk.day_changed.connect(self._feed.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def _fill(self, events: list[Event]) -> None:
        self._older.setVisible(len(events) == self._limit)
        if events == self._events:
            return
        self.table.clearSelection()
        self._events, tools = events, self._desk.host.doors.records.tools
        self.table.setRowCount(len(events))
        for at, event in enumerate(events):
            when = datetime.fromtimestamp(event.at).astimezone()
            for place, text in enumerate((f"{when:%Y-%m-%d  %H:%M:%S}", who(event), what(event, tools))):
                self.table.setItem(at, place, item := QTableWidgetItem(text))
                if not event.allowed:
                    item.setForeground(QColor(theme.colours().danger))
        for place in (0, 1):
            self.table.resizeColumnToContents(place)

    def _chosen(self) -> dict[str, str]:
        rows = self.table.selectionModel().selectedRows()
        return self._events[rows[0].row()].facts if rows else {}

    def _describe(self) -> None:
        facts = self._chosen()
        self._facts.say(" · ".join(f"{name}: {value}" for name, value in facts.items()))
        self._task.setVisible(bool(facts.get("task")))

    def _show_task(self) -> None:
        self._desk.link_wanted.emit(Link(kind="task", id=self._chosen()["task"]))

    def _extend(self) -> None:
        self._limit += PAGE
        self._feed.refresh()

    def _check(self) -> None:
        def tell(text: str, kind: str = "error") -> None:
            self._verdict.say(text)
            set_kind(self._verdict, kind)
            self._verify.setEnabled(True)

        def checked(verdict: Verdict) -> None:
            if not verdict.ok:
                return tell(f"The log is not whole. {verdict.problem}")
            return tell(
                f"The log is whole: {counted(verdict.records, 'record')}, none changed or missing.", ""
            )

        tell("Verifying…", "muted")
        self._verify.setEnabled(False)
        self._desk.background.run(lambda _: self._desk.host.audit.verify(), checked, tell)
