"""The tasks, newest first, with the record of the chosen one beside them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from psos.app.ui.activity.record import TaskRecord
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.widgets import (
    Button,
    EmptyState,
    Label,
    clear,
    column,
    field,
    frame,
    row,
    scrolling,
    tooltip,
)
from psos.app.wording import moment, shortened, task_standing
from psos.core.tasks.task import Task
from psos.progress import Watch
from psos.text.terms import fold

LISTED, SEARCHED = 200, 5000
ID = Qt.ItemDataRole.UserRole


class TaskList(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._chosen, self._query = desk, "", ""
        self._feed = Feed(self, desk, self._load, self._fill)
        self._rows: list[tuple[str, str]] = []
        self.search, self.list, self._note = field("Search tasks"), QListWidget(), Label(kind="small")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._find)
        self.list.setAccessibleName("Tasks")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentItemChanged.connect(lambda item: self._choose(item.data(ID)) if item else None)
        side = frame(column(self.search, self._note, self.list))
        side.setFixedWidth(230)
        self._record = column()
        page = column(self._record, None)
        page.setContentsMargins(0, 0, 6, 0)
        record = scrolling(page)
        record.setAccessibleName("The chosen task")
        self._filled = frame(row(side, record, spacing=16))
        self._empty = EmptyState(
            "clock-counter-clockwise",
            "No tasks yet",
            "Each task that you give me is kept here, with its plan, its checks and the way to undo it.",
            Button("Go to Chat", lambda: desk.page_wanted.emit("Chat")),
        )
        for view in (QWidget(), self._filled, self._empty):  # blank until it is known which of the two
            self.addWidget(view)
        self.setFocusProxy(self.search)
        desk.day_changed.connect(self._feed.refresh)  # it follows each change of a task's state

    def reveal(self, task: str) -> None:
        self.search.clear()
        self._choose(task)
        self._feed.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def _find(self, query: str) -> None:
        self._query = query
        self._feed.refresh()

    def _load(self, watch: Watch) -> list[Task]:
        words = fold(self._query).split()
        tasks = self._desk.host.tasks.recent(SEARCHED if words else LISTED)
        texts = (fold(f"{task.title} {task.summary} {task_standing(task)}") for task in tasks)
        return [t for t, text in zip(tasks, texts, strict=True) if all(w in text for w in words)][:LISTED]

    def _fill(self, tasks: list[Task]) -> None:
        rows = [
            (t.id, f"{shortened(t.title, 200)}\n{task_standing(t)} · {moment(t.made, short=True)}")
            for t in tasks
        ]
        if tasks and not self._chosen:
            self._choose(tasks[0].id)
        self.list.blockSignals(True)
        if rows != self._rows:
            self._rows = rows
            self.list.clear()
            for task, text in rows:
                item = QListWidgetItem(text, self.list)
                item.setData(ID, task)
                item.setToolTip(tooltip(text.partition("\n")[0]))
        self.list.setCurrentRow(next((at for at, (task, _) in enumerate(rows) if task == self._chosen), -1))
        self.list.blockSignals(False)
        full = f"The latest {LISTED}. Search for older ones." if len(tasks) == LISTED else ""
        self._note.say("No task matches." if self._query and not tasks else full)
        self.setCurrentWidget(self._filled if self._chosen or self._query else self._empty)

    def _choose(self, task: str) -> None:
        if task != self._chosen:
            self._chosen = task
            clear(self._record)
            if task:
                self._record.addWidget(TaskRecord(self._desk, task, lambda: self._choose("")))
