"""What Today tells of improvement. None of it holds the owner's text."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from psos.app.improving import wording
from psos.app.improving.overview import Overview
from psos.core.evaluation.run import Run, Stage
from psos.core.release.kernel import Approver
from psos.core.release.ledger import Ledger, Standing
from psos.core.release.receipts import Decision, Outcome
from psos.core.release.remit import remits
from psos.core.release.version import Track
from psos.errors import PsosError
from psos.records import Record
from psos.vault.dossiers import Dossiers
from psos.vault.entries import Entries

ROLLBACKS = "rollbacks"


@dataclass(frozen=True)
class Tiding:
    what: Literal["proposed", "activated", "rolled_back", "no_gain", "offered", "problem"]
    id: str  # of the version; of the run, if there was no gain; of the agent, for an offer
    about: str
    text: str

    @property
    def wants_a_look(self) -> bool:
        return self.what != "no_gain"


class Told(Record):
    keys: frozenset[str] = frozenset()  # of receipts


class News:
    """A proposal is news until it is decided, and all else until it is seen."""

    def __init__(self, overview: Overview, ledger: Ledger) -> None:
        vault = ledger.lineage.vault
        self.offered: Callable[[], Iterable[Tiding]] = list  # by upstream lineages
        self._overview, self._ledger = overview, ledger
        self._runs, self._told = Dossiers(vault, Run), Entries(vault.system, "told", Told)

    def latest(self) -> list[Tiding]:
        try:
            runs = self._unseen_runs()
            return [*self._versions(runs), *self._rollbacks(), *self.offered(), *self._fruitless(runs)]
        except PsosError as error:  # a damaged receipt must not take the rest of the day with it
            return [Tiding("problem", "", "Versions cannot be read", str(error))]

    def mark_seen(self, *tidings: Tiding) -> None:
        """With the earlier runs of the same track, which would otherwise take their place."""
        names, unseen = {tiding.id for tiding in tidings}, self._unseen_runs()
        last = {run.track: run.made for run in unseen if names & {run.id, run.version}}
        for run in (run for run in unseen if run.made <= last.get(run.track, 0)):
            with suppress(PsosError):  # it was removed meanwhile
                self._runs.save(run.but(seen=True))
        if keys := {decision.key for decision in self._unseen_rollbacks() if decision.parent in names}:
            self._told.put(ROLLBACKS, Told(keys=self._told_of() | keys))

    def _versions(self, unseen: list[Run]) -> Iterator[Tiding]:
        fresh = {run.version for run in unseen}
        for brief in reversed(self._overview.briefs()):
            name, about = brief.version.id, self._about(brief.version.track, brief.version.domain)
            is_unasked = all(decision.approver is Approver.POLICY for decision in brief.decisions)
            if brief.waits:
                yield Tiding("proposed", name, about, wording.headline(brief))
            elif brief.standing is Standing.ACTIVE and is_unasked and name in fresh:
                yield Tiding("activated", name, about, f"{wording.headline(brief)} {wording.UNASKED}")

    def _rollbacks(self) -> Iterator[Tiding]:
        for decision in reversed(self._unseen_rollbacks()):
            text = f"I took a new version out of use, and went back to {wording.named(decision.version)}."
            about = self._about(Track.named(decision.track))
            yield Tiding("rolled_back", decision.parent, about, f"{text} {decision.why}".strip())

    def _unseen_runs(self) -> list[Run]:
        return [run for run in self._runs.all(Stage.PROPOSED, Stage.NO_GAIN) if not run.seen]

    def _unseen_rollbacks(self) -> list[Decision]:
        told = self._told_of()
        return [
            d
            for d, outcome in self._ledger.receipts.outcomes()
            if (d.verdict, d.approver, outcome) == ("roll back", Approver.POLICY, Outcome.COMMITTED)
            and d.key not in told
        ]

    def _told_of(self) -> frozenset[str]:
        return (self._told.get(ROLLBACKS) or Told()).keys

    def _fruitless(self, unseen: list[Run]) -> Iterator[Tiding]:
        """Only a track's last run counts, so that a week away does not fill the page."""
        for run in {run.track: run for run in unseen}.values():
            if run.state is Stage.NO_GAIN:
                yield Tiding(
                    "no_gain", run.id, self._about(run.track, run.domain), wording.found_nothing(run)
                )

    def _about(self, track: Track, domain: str = "") -> str:
        title = remits()[track.skill].title if track.skill in remits() else track.skill
        agent = track.holder and f"{self._overview.agent_of(track)} agent"
        return " · ".join(filter(None, (title, domain, agent)))
