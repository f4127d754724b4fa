"""The Activity page: every task with its record, the owner's corrections, and the audit log."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from psos.app.ui.activity.audit_log import AuditLog
from psos.app.ui.activity.correction_list import CorrectionList
from psos.app.ui.activity.task_list import TaskList
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, Label, column, row
from psos.core.links import Link


class ActivityPage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.tasks, self.log = TaskList(desk), AuditLog(desk)
        self._views, self._tabs = QStackedWidget(), QButtonGroup(self)
        views = (("Tasks", self.tasks), ("Corrections", CorrectionList(desk)), ("Audit log", self.log))
        for name, view in views:
            tab = Button(name, partial(self._turn_to, view), "tab")
            tab.setCheckable(True)
            self._tabs.addButton(tab, self._views.addWidget(view))
        header = row(Label("Activity", "title", wrap=False), None, *self._tabs.buttons(), spacing=4)
        self.setLayout(column(header, self._views, spacing=14, margin=24))
        self._turn_to(self.tasks)

    def reveal(self, link: Link) -> None:
        self._turn_to(self.tasks if link.kind == "task" else self.log)
        if link.kind == "task":
            self.tasks.reveal(link.id)

    def _turn_to(self, view: QWidget) -> None:
        self._views.setCurrentWidget(view)
        self._tabs.button(self._views.currentIndex()).setChecked(True)
        self.setFocusProxy(view)
