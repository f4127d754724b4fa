"""What the owner does with the library, from the window or a command."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from psos.app.doors import Doors
from psos.app.reindexing import Reindexing
from psos.app.watching import Watching
from psos.core.governance.audit import OWNER
from psos.core.inference.jobs import Priority
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.custody import Custody, Loss
from psos.vault.library.documents import Document
from psos.vault.library.intake import Intake, Outcome
from psos.vault.library.library import Library, Scope
from psos.vault.library.mirror import Mirror
from psos.vault.library.search import Hit
from psos.vault.vault import Domain, Vault

MAX_RESULTS = 1000
MAX_QUERY_CHARS = 2000


class Librarian:
    def __init__(
        self, vault: Vault, library: Library, intake: Intake, custody: Custody, doors: Doors
    ) -> None:
        self.library, self.intake, self.custody = library, intake, custody
        self.on_shredded: list[Callable[[], None]] = []
        self._vault, self._doors = vault, doors
        mirror = Mirror(vault, library, intake, custody, doors.governance.protected)
        self.watching = Watching(vault, mirror, custody, doors.governance.audit)
        self.reindexing = Reindexing(doors)

    def add(
        self, paths: Sequence[Path], watch: Watch, domain: str | None = None, collection: str = ""
    ) -> Outcome:
        """When this returns, the files are found by keyword. `embed` lets them be found by meaning too."""
        outcome = self.intake.add(paths, watch, domain, collection)
        self._doors.governance.audit.record(OWNER, "add", files=str(len(outcome.added)))
        return outcome

    def embed(self, watch: Watch, whole: bool = True, only: Collection[str] | None = None) -> None:
        if embedder := self._doors.lineup(watch, Priority.BACKGROUND).searcher_if_any():
            self.library.embed_backlog(embedder, watch, whole, only)

    def finish(self, watch: Watch) -> None:
        """All the embedding that is left, for the index that serves and for a new one."""
        self.embed(watch)
        self.reindexing.carry_on(watch)
        self.embed(watch)  # what came at the very moment of the switch

    def unfinished(self) -> bool:
        embedder = self._doors.lineup(Watch()).searcher_if_any()
        is_behind = embedder and (self._doors.models.next_searcher() or self.library.backlog(embedder.name))
        return bool(self.intake.waiting() or is_behind)

    def search(self, query: str, scope: Scope, limit: int, watch: Watch) -> list[Hit]:
        if len(query) > MAX_QUERY_CHARS or not 0 < limit <= MAX_RESULTS:
            raise PsosError(
                f"A search has up to {MAX_QUERY_CHARS:,} characters and 1 to {MAX_RESULTS:,} results."
            )
        self._doors.require_no_exam_on(query, watch)
        return self.library.search(query, scope, self._doors.lineup(watch).searcher_if_any(), limit).hits

    def original(self, document: Document) -> bytes:
        """For writing outside the vault."""
        self._doors.governance.audit.record(OWNER, "export", documents=document.id)
        return self.library.opened(document).original(document.id)

    def forget(self, loss: Loss) -> None:
        action = "shred" if loss.domain else "forget"
        self._doors.governance.audit.record(
            OWNER, action, documents=" ".join(document.id for document in loss.documents)
        )
        with self.watching.mirror.forgetting(loss):
            self.custody.forget(loss)
        for tidy_up in self.on_shredded if loss.domain else ():
            tidy_up()

    def move(self, documents: Sequence[Document], domain: str) -> None:
        target = self._vault.domain(domain)
        self._doors.governance.audit.record(
            OWNER, "move", domains=target.id, documents=" ".join(d.id for d in documents)
        )
        self.custody.move(documents, target)

    def add_domain(self, name: str, compartment: bool) -> Domain:
        domain = self._vault.add_domain(name, compartment)
        self._doors.governance.audit.record(OWNER, "add domain", domains=domain.id)
        return domain
