"""What every page is given: the host, a way to work in the background, and news from the other pages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import shiboken6
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from psos.app.host import Host
from psos.app.ui.background import Background, Latest
from psos.app.ui.tasks.errands import Errands
from psos.core.inference.jobs import Role
from psos.core.tasks.task import State, Task
from psos.progress import Watch
from psos.vault.library.documents import Document
from psos.vault.library.folders import Problem
from psos.vault.vault import Domain

T = TypeVar("T")


@dataclass(frozen=True)
class Overview:
    documents: list[Document] = field(default_factory=list)
    domains: list[Domain] = field(default_factory=list)
    collections: list[str] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)
    has_model: bool = False
    agents: dict[str, str] = field(default_factory=dict)  # the titles of those that take requests


class Desk(QObject):
    changed = Signal()  # `overview` is new
    view_wanted = Signal(str, int, str)  # a document, where a quote starts in it, and the quote
    question_wanted = Signal(object)  # a scope
    adding_wanted = Signal(object, str)  # files, and the domain to put them in
    page_wanted = Signal(str)
    link_wanted = Signal(object)  # a link to a record
    task_changed = Signal(object)  # the task, as it now is
    day_changed = Signal(object)  # the day
    stopped_changed = Signal(bool)

    def __init__(self, parent: QObject, host: Host) -> None:
        super().__init__(parent)
        self.host, self.overview = host, Overview()
        self.background = Background(self, host.working)
        self.errands = Errands(self.background)
        # Each on its own, so that neither a large library nor a damaged record holds up the news of a stop.
        self._refreshes, self._days, self._stops = (Latest(self.background) for _ in range(3))
        self._states: dict[str, State] = {}
        host.tasks.runner.on_change = lambda task: self.background.post(lambda: self._tell_of(task))
        host.on_changed = lambda: self.background.post(self.refresh)

    def refresh(self) -> None:
        self._stops.run(lambda _: self.host.stop.halted, self.stopped_changed.emit)
        self._refreshes.run(self._look, self._announce)
        self.look_at_day()

    def look_at_day(self) -> None:
        self._days.run(lambda _: self.host.today.look(), self.day_changed.emit)

    def halt(self) -> None:
        """Work ends now. Only the latch waits for the disk."""
        self.host.stop_work()
        self.stopped_changed.emit(True)
        self.change(self.host.stop.halt)

    def change(self, work: Callable[[], object]) -> None:
        """Do something that changes the vault, and let every page know."""
        self.background.run(lambda _: work(), lambda _: self.refresh())

    def _look(self, watch: Watch) -> Overview:
        librarian = self.host.librarian
        documents = librarian.library.documents()
        return Overview(
            documents,
            self.host.vault.domains(),
            sorted({name for document in documents for name in document.collections}),
            librarian.intake.failures(),
            Role.CHAT in self.host.models.active(),
            {agent.name: agent.title for agent in self.host.rulebook.profiles.all() if agent.takes_requests},
        )

    def _announce(self, overview: Overview) -> None:
        self.overview = overview
        self.changed.emit()

    def _tell_of(self, task: Task) -> None:
        self.task_changed.emit(task)
        if task.state is not State.WORKING or self._states.get(task.id) is not State.WORKING:
            self.look_at_day()
        self._states[task.id] = task.state


class Feed(QObject):
    """Loads what a view shows, off the UI thread and only while it is in sight."""

    def __init__(
        self, view: QWidget, desk: Desk, load: Callable[[Watch], T], present: Callable[[T], object]
    ) -> None:
        super().__init__(view)
        self._view, loads = view, Latest(desk.background)
        self._reload: Callable[[], None] = lambda: loads.run(
            load, lambda found: shiboken6.isValid(view) and present(found)
        )
        desk.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self._view.isVisible():
            self._reload()
