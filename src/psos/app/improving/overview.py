"""Reads the versions and the runs of practice, and passes on what the owner decides about them."""

from collections.abc import Iterator
from contextlib import suppress

from psos.app.doors import Doors
from psos.app.improving import wording
from psos.app.improving.changes import Changes, changes
from psos.app.improving.reports import Brief, Report, Root, RunReport
from psos.core.evaluation.run import Candidate, Run
from psos.core.identity.signing import Forged
from psos.core.inference.jobs import Role
from psos.core.release.genome import Genome
from psos.core.release.graph import Graph
from psos.core.release.ledger import Ledger, Standing
from psos.core.release.lineage import ADOPTED
from psos.core.release.probation import Probation
from psos.core.release.receipts import Decision, Outcome, Receipt
from psos.core.release.release import base_of, versions_in
from psos.core.release.remit import Remit, remit_of, remits, skills_of
from psos.core.release.version import SHIPPED, Sample, Track, Version
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers
from psos.vault.vault import DEFAULT_DOMAIN


class Overview:
    def __init__(self, doors: Doors, ledger: Ledger, probation: Probation) -> None:
        self._doors, self._ledger, self._probation = doors, ledger, probation
        self._lineage, self._vault = ledger.lineage, ledger.lineage.vault
        self._runs, self._candidates = Dossiers(self._vault, Run), Dossiers(self._vault, Candidate)

    def briefs(self) -> list[Brief]:
        """Oldest first."""
        return [self.brief(v) for v in self._lineage.versions.all() if v.track.skill in remits()]

    def reports(self, *standings: Standing) -> list[Report]:
        return [self._report(brief) for brief in self.briefs() if brief.standing in standings]

    def report(self, version: str) -> Report:
        return self._report(self.brief(self._lineage.versions.get(version)))

    def brief(self, version: Version) -> Brief:
        ledger, remit = self._ledger, remit_of(version.track.skill)
        standing, receipts = ledger.standing(version), tuple(ledger.receipts.of(version.id))
        is_open, parent = standing is Standing.PROPOSED, self._lineage.versions.find(version.contract.parent)
        decisions = [receipt for receipt in receipts if isinstance(receipt, Decision)]
        found = ledger.unmendable(version) if is_open else [v for d in decisions for v in d.violations]
        had = parent.contract.capabilities if parent else remit.capabilities
        return Brief(
            version,
            remit,
            decisions[0].change if decisions else ledger.kind(version),
            standing,
            gains=version.contract.capabilities - had,
            asks_for=ledger.asks_for(version) if is_open else frozenset(),
            objections=tuple(violation.why for violation in found),
            receipts=receipts,
            agent=self.agent_of(version.track),
            upstream=self._lineage.pins.origin(version.artefact.digest),
        )

    def agent_of(self, track: Track) -> str:
        """Its name."""
        with suppress(PsosError):
            return self._lineage.agent_of(track).name
        return "unknown"

    def roots(self, skill: str, agent: str = "") -> list[Root]:
        """Of each track that has a version, and of the usual one for this skill and agent."""
        names = {domain.id: domain.name for domain in self._vault.domains()}
        holder = self._lineage.holder(agent or remit_of(skill).agent)
        homes = sorted(
            names, key=lambda home: (not holder.covers(names[home]), names[home] != DEFAULT_DOMAIN)
        )
        has_it = remit_of(skill) in skills_of(holder)
        tracks = [Track.of(holder, remit_of(skill), self._model(), home) for home in homes[:1] if has_it]
        tracks += [v.track for v in self._lineage.versions.all() if v.track.skill in remits()]
        return [self._root(track, names.get(track.home, "")) for track in dict.fromkeys(tracks)]

    def parts_of(self, release: str) -> Iterator[tuple[str, Report | None]]:
        """The versions in the id on an answer. One that has been forgotten since has no report."""
        if not self._lineage.releases.has_served(base_of(release)):
            raise PsosError(f"There is no version or release “{release}”.")
        for name in (name for name in versions_in(release) if not name.startswith(ADOPTED)):
            is_gone = not self._lineage.versions.find(name) and self._ledger.receipts.of(name)
            yield name, None if is_gone else self.report(name)

    def runs(self) -> list[Run]:
        """Oldest first, and without the marks that an unfinished one keeps."""
        return [run.but(marks={}) for run in self._runs.all() if run.track.skill in remits()]

    def unfinished(self, skill: str | None = None, domain: str | None = None, agent: str = "") -> Run | None:
        """The newest."""
        runs = (r for r in reversed(self.runs()) if not r.is_over and agent in ("", self.agent_of(r.track)))
        return next((r for r in runs if skill in (None, r.track.skill) and domain in (None, r.domain)), None)

    def run(self, run_id: str) -> RunReport:
        run, closed = self._runs.get(run_id), self._doors.library.closed()
        candidates, version = self._candidates.all(parent=run.id), self._lineage.versions.find(run.version)
        return RunReport(
            run.but(marks={}),
            remit_of(run.track.skill),
            tuple(candidates),
            frozenset(c.id for c in candidates if not c.sources.isdisjoint(closed)),
            self.brief(version) if version else None,
            self.agent_of(run.track),
        )

    def approve(self, version_id: str, grant: bool = False) -> list[Receipt]:
        """Without the grant that it needs it is left waiting, where the kernel would reject it for good."""
        brief = self.brief(self._lineage.versions.get(version_id))
        if brief.waits and brief.asks_for:
            if not grant:
                raise PsosError(f"{wording.permissions(brief)} It runs only if you grant that.")
            self._ledger.grant(brief.version)
        return self._ledger.approve(brief.version.id)

    def latest_activated(self) -> Version:
        for decision, outcome in reversed(self._ledger.receipts.outcomes()):
            if decision.verdict == "activate" and outcome is Outcome.COMMITTED:
                version = self._lineage.active(decision.track)
                if version and version.id == decision.version and not version.inherited:
                    return version
        raise PsosError("Every skill runs as it was shipped, so there is nothing to roll back.")

    def _report(self, brief: Brief) -> Report:
        version, remit, closed, seen = brief.version, brief.remit, self._doors.library.closed(), None
        with suppress(Forged):
            seen = self._ledger.observed(version)
        samples = Dossiers(self._vault, Sample).all(parent=version.id)
        shown = tuple(sample for sample in samples if sample.sources.isdisjoint(closed))
        before, sources = self._parent(version, remit)
        is_open = (version.sources | sources).isdisjoint(closed)
        # An update's version, once approved, is the root. Its contract still names what it changed.
        differences = changes(before, version.artefact.genome, remit)
        if not any(differences):
            differences = Changes(settings=tuple(f"Changed: {part}" for part in version.contract.changes))
        return Report(
            **vars(brief),
            seen=seen,
            changes=differences if is_open else None,
            samples=shown,
            hidden_samples=len(samples) - len(shown),
            touches=tuple(Graph.shipped().touched(remit, version.contract.changes, "step")),
            tally=self._probation.tally(remit.name, version.id),
            is_for_this_model=version.track.model == self._model(),
        )

    def _parent(self, version: Version, remit: Remit) -> tuple[Genome, frozenset[str]]:
        """With its sources. The root may have been upgraded since, but the run kept what it began with."""
        if parent := self._lineage.versions.find(version.contract.parent):
            return parent.artefact.genome, parent.sources
        if (run := self._runs.find(version.run)) and run.start != self._lineage.root(remit).key:
            for candidate in self._candidates.all(parent=run.id):
                if candidate.genome.key == run.start:
                    return candidate.genome, candidate.sources
        return self._lineage.root(remit), frozenset()

    def _root(self, track: Track, domain: str) -> Root:
        receipts = self._ledger.receipts.of(SHIPPED)
        keys = {r.key for r in receipts if isinstance(r, Decision) and r.track == str(track)}
        own = tuple(receipt for receipt in receipts if receipt.key in keys)
        is_active = not self._lineage.active(track)
        return Root(track, remit_of(track.skill), domain, is_active, own, self.agent_of(track))

    def _model(self) -> str:
        chat = self._doors.models.active().get(Role.CHAT)
        return chat.fingerprint if chat else ""
