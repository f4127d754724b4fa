"""Picks, from all that happens in the vault, what an owner who is elsewhere should hear of."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from psos.app.ui.desktop.notices import Notice
from psos.app.ui.window import Window

if TYPE_CHECKING:
    from psos.app.today import Day
    from psos.app.ui.workspace import Workspace
    from psos.core.schedule.agenda import Item
    from psos.core.tasks.task import Task

OF_TASKS = {
    "waiting": Notice.WAITING,
    "done": Notice.DONE,
    "blocked": Notice.UNFINISHED,
    "failed": Notice.UNFINISHED,
}
ON_TODAY = (Notice.REMINDER, Notice.SCHEDULED, Notice.PROBLEM, *OF_TASKS.values())


class Lookout(QObject):
    def __init__(self, window: Window, tell: Callable[[Notice], None]) -> None:
        super().__init__(window)
        self._tell = tell
        self._at_work: set[str] = set()
        self._problems = 0  # a count, as their words must not outlive a sealing
        window.rang.connect(self._see_items)
        window.furnished.connect(self._watch)

    def _watch(self, workspace: "Workspace") -> None:
        workspace.desk.task_changed.connect(self._see_task)
        workspace.desk.day_changed.connect(self._see_day)

    def _see_items(self, items: "list[Item]") -> None:
        self._tell(Notice.SCHEDULED if all(item.what == "task" for item in items) else Notice.REMINDER)

    def _see_task(self, task: "Task") -> None:
        """When work on it comes to rest. A part that was handed over shows in its primary's task."""
        if task.state == "working":
            self._at_work.add(task.id)
        elif task.id in self._at_work:
            self._at_work.remove(task.id)
            if not task.primary and task.state in OF_TASKS:
                self._tell(OF_TASKS[task.state])

    def _see_day(self, day: "Day") -> None:
        if len(day.problems) > self._problems:
            self._tell(Notice.PROBLEM)
        self._problems = len(day.problems)
