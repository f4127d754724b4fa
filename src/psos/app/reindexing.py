"""Changes the embedder that the library is searched with. The old index serves until the new one is whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from psos.app.doors import Doors
from psos.core.governance.audit import OWNER
from psos.core.inference.catalogue import ENGLISH, MULTILINGUAL
from psos.core.inference.jobs import Priority, Role
from psos.errors import Cancelled
from psos.progress import Watch
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.library.languages import foreign_share
from psos.vault.sketches import Vector

FAIR_SHARE = 0.15


class _Declined(Record):
    pass


@dataclass(frozen=True)
class Searching:
    model: str  # "" while there is none
    next: str  # that takes over once no passage is left
    passages_left: int
    foreign_share: float
    offer: str  # a model that would suit the library better


class Reindexing:
    def __init__(self, doors: Doors) -> None:
        self._doors, self._models, self._library = doors, doors.models, doors.library
        self._declined = Entries(doors.records.vault.system, "declined offer", _Declined)

    def standing(self) -> Searching:
        active, wanted = self._models.active(), self._models.next_searcher()
        model = active.get(Role.SEARCH) or active.get(Role.EMBEDDING)
        share = foreign_share(self._doors.records.vault.domains())
        is_open = model and model.name == ENGLISH and not wanted and not self._declined.get(MULTILINGUAL)
        return Searching(
            model.name if model else "",
            wanted.name if wanted else "",
            self._library.unprepared(wanted.fingerprint) if wanted else 0,
            round(share, 2),
            MULTILINGUAL if is_open and share >= FAIR_SHARE else "",
        )

    def decline(self) -> None:
        self._declined.put(MULTILINGUAL, _Declined())

    def carry_on(self, watch: Watch) -> None:
        """From wherever it was cut short."""
        if not (wanted := self._models.next_searcher()):
            return
        lineup = self._doors.lineup(watch, Priority.BACKGROUND)
        old, new = lineup.searcher(), replace(lineup, models={Role.SEARCH: wanted}).searcher()

        def embed(texts: Sequence[str]) -> Vector:
            if self._models.next_searcher() != wanted:  # the owner has thought again
                raise Cancelled
            return new.embed(texts)

        if new.name != old.name:
            self._library.prepare(replace(new, embed=embed), watch)
        if self._models.next_searcher() == wanted:
            self._doors.governance.audit.record(OWNER, "activate model", model=wanted.fingerprint)
            self._models.search_with(wanted)
            self._library.switch(old.name, new.name)
            self._models.want_searcher(None)
