"""The Health tab: the timeline, terms, the list for a visit, and reminders."""

from PySide6.QtWidgets import QButtonGroup, QWidget

from psos.app.specialists.health import Chart
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import pick_files
from psos.app.ui.specialists.health_reminders import RemindersView
from psos.app.ui.specialists.health_terms import TermsView
from psos.app.ui.specialists.health_timeline import TimelineView
from psos.app.ui.specialists.health_visit import VisitView
from psos.app.ui.tabs import Loaded
from psos.app.ui.widgets import Button, Label, column, row
from psos.core.identity.profile import HEALTH
from psos.core.links import Link
from psos.core.tasks.task import Task
from psos.progress import Watch

NAMES = {"timeline": "Timeline", "terms": "Terms", "visit": "Visit list", "reminders": "Reminders"}
LIMITS = (
    "This helps you get ready for real care. It never diagnoses, prescribes or changes a treatment. "
    "In an emergency, call your emergency number (112, 911 or 999)."
)


class HealthTab(Loaded[Chart]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._charted = TimelineView(desk, self._pick_records), VisitView(desk), RemindersView(desk)
        timeline, visit, reminders = self._charted
        self._views: dict[str, QWidget] = dict(
            zip(NAMES, (timeline, TermsView(desk), visit, reminders), strict=True)
        )
        self._chips = {view: Button(name, kind="chip") for view, name in NAMES.items()}
        group = QButtonGroup(self)
        for view, chip in self._chips.items():
            chip.setCheckable(True)
            chip.toggled.connect(self._views[view].setVisible)
            group.addButton(chip)
            self._views[view].hide()
        self._unread = Label(kind="caution")
        top = row(*self._chips.values(), None, Button("Add records…", self._pick_records, "quiet", "plus"))
        views = self._views.values()
        self.setLayout(
            column(self.problem, Label(LIMITS, "muted"), top, self._unread, *views, None, spacing=14)
        )
        self._chips["timeline"].setChecked(True)
        desk.task_changed.connect(self._follow)

    def reveal(self, link: Link) -> None:
        self._chips[link.id].setChecked(True)

    def load(self) -> Chart:
        return self.desk.host.health.chart(Watch())

    def present(self, found: Chart) -> None:
        self._unread.say("\n".join(found.unread))
        for view in self._charted:
            view.present(found)

    def _pick_records(self) -> None:
        pick_files(self, "Add health records", lambda paths: self.desk.adding_wanted.emit(paths, HEALTH))

    def _follow(self, task: Task) -> None:
        if task.domain == HEALTH and not task.is_open:
            self.refresh()
