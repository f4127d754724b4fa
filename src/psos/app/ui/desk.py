"""What every page is given: the host, a way to work in the background, and news from the other pages."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from psos.app.host import Host
from psos.app.ui.background import Background, Latest
from psos.core.inference.jobs import Role
from psos.progress import Watch
from psos.vault.library.documents import Document
from psos.vault.library.folders import Problem
from psos.vault.vault import Domain


@dataclass(frozen=True)
class Overview:
    documents: list[Document] = field(default_factory=list)
    domains: list[Domain] = field(default_factory=list)
    collections: list[str] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)
    has_model: bool = False


class Desk(QObject):
    changed = Signal()  # `overview` is new
    view_wanted = Signal(str, int, str)  # a document, where a quote starts in it, and the quote
    question_wanted = Signal(object)  # a scope
    page_wanted = Signal(str)

    def __init__(self, parent: QObject, host: Host) -> None:
        super().__init__(parent)
        self.host, self.overview = host, Overview()
        self.background = Background(self, host.working)
        self._refreshes = Latest(self.background)
        host.on_changed = lambda: self.background.post(self.refresh)

    def refresh(self) -> None:
        self._refreshes.run(self._look, self._announce)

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
        )

    def _announce(self, overview: Overview) -> None:
        self.overview = overview
        self.changed.emit()
