"""Takes one run through its stages: gather cases, search, choose a finalist, prove it."""

import math
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.case import Case, Partition
from psos.core.evaluation.casebook import Casebook
from psos.core.evaluation.certifier import Certifier
from psos.core.evaluation.descendants import Descendants
from psos.core.evaluation.door import Rig, TrialDoor
from psos.core.evaluation.fitness import preset_named
from psos.core.evaluation.laboratory import Laboratory, Search
from psos.core.evaluation.run import Candidate, Run, Stage
from psos.core.evaluation.skill import Skill
from psos.core.evaluation.trials import Trials
from psos.core.release.genome import Genome
from psos.core.release.ledger import Ledger
from psos.core.release.release import Release
from psos.core.release.remit import remit_of
from psos.core.release.version import Sample
from psos.vault.dossiers import Dossiers

# The part of what is left of the allowance that each stage may use.
SHARES = {Stage.GATHERING: 0.5, Stage.SEARCHING: 0.5, Stage.CHOOSING: 0.3, Stage.PROVING: 0.95}
BATCH_SHARE = 0.35  # of the search, for trying what runs now
ENOUGH = {Partition.DEVELOPMENT: 150, Partition.VALIDATION: 80, Partition.HELD_OUT: 300}
LEAST_CASES = 8  # in each partition
BARREN_TRIES = 200
SAVE_SECONDS = 15


@dataclass(frozen=True)
class Means:
    """What the app supplies for a run."""

    rig: Rig
    ledger: Ledger
    skill: Skill
    search: Search
    procedure: Release
    recent: Callable[[], Sequence[Case]]  # real work, for the canary
    others: Mapping[str, Skill] = field(default_factory=dict)  # whose guards a change may have to pass


class Practice:
    def __init__(self, run: Run, means: Means) -> None:
        rig, lineage, remit = means.rig, means.ledger.lineage, remit_of(run.track.skill)
        self.run, self._means, self._saved = run, means, time.monotonic()
        self._runs, self._candidates = Dossiers(lineage.vault, Run), Dossiers(lineage.vault, Candidate)
        self._casebook, self._parent = Casebook(lineage.vault, rig.home), lineage.running(run.track)[1]
        rig.calls = run.calls
        self._allowance = Allowance(run.seconds, lambda: rig.calls, run.most_calls or math.inf, run.spent)
        base, preset = lineage.releases.active(remit.agent, run.track.model), preset_named(run.preset)
        trials = Descendants if remit.judge == "descendant" else Trials
        self._trials = trials(rig, base, remit, means.skill, preset, self._allowance, run.marks, self._tick)
        self._certifier = Certifier(self._trials, self._casebook, means.ledger, self._parent, means.others)

    def carry_on(self) -> Run:
        """If it is stopped, it is saved, and can be carried on later."""
        stages = {
            Stage.GATHERING: self._gather,
            Stage.SEARCHING: self._search,
            Stage.CHOOSING: self._choose,
            Stage.PROVING: self._prove,
        }
        try:
            if self.run.start != self._parent.key:
                self.run = self._end("Another version became active meanwhile.")
            while not self.run.is_over:
                if not self.run.until:
                    self.run = self.run.but(until=self._allowance.after(SHARES[self.run.state]))
                self.run = stages[self.run.state]()
                self._save()
        finally:
            self._save()
        return self.run

    def _gather(self) -> Run:
        skill, known = self.run.track.skill, self._casebook.all(self.run.track.skill)
        chance, barren = random.Random(f"{self.run.seed} {len(known)}"), 0
        counts = {part: len(self._casebook.usable(skill, part, self.run.id)) for part in ENOUGH}
        made = self._means.skill.cases(TrialDoor(self._means.rig, self._trials.base), chance, known)
        with self._allowance.until(self.run.until):
            while barren < BARREN_TRIES and any(counts[part] < ENOUGH[part] for part in ENOUGH):
                self._allowance.check()
                self._tick()
                if (case := next(made, False)) is False:
                    break
                barren += 1
                if isinstance(case, Case) and (added := self._casebook.add(case)):
                    known.append(added)
                    counts[added.state], barren = counts[added.state] + 1, 0
        if min(counts.values()) < LEAST_CASES:
            return self._end(f"There are too few cases so far: {sum(counts.values())}. They are kept.")
        if not self.run.is_upgrade:
            return self._next(Stage.SEARCHING)
        if self.run.upstream:
            return self._next(Stage.PROVING)
        shipped = Genome.of(self._trials.base, self._trials.remit)
        return self._next(
            Stage.PROVING, finalist=self._keep(Candidate(genome=shipped, operator="upgrade")).id
        )

    def _search(self) -> Run:
        archive = self._candidates.all(parent=self.run.id)
        cases = self._casebook.usable(self.run.track.skill, Partition.DEVELOPMENT, self.run.id, self.run.seed)
        with self._allowance.until(self.run.until):
            archive = archive or [self._start(cases)]
            if len(batch := [case for case in cases if case.id in self.run.batch]) >= LEAST_CASES:
                means, spare = self._means, [case for case in cases if case.id not in self.run.batch]
                means.search(
                    Laboratory(
                        self._trials, means.procedure, batch, archive, self._keep, self.run.seed, spare
                    )
                )
        if len(self.run.batch) < LEAST_CASES:
            return self._end("The time was too short to try anything.")
        return self._next(Stage.CHOOSING)

    def _start(self, cases: Sequence[Case]) -> Candidate:
        """What runs now. The batch is as many cases as it gets through in its share of the time."""
        until = self._allowance.after(BATCH_SHARE)
        batch, (marks,) = self._trials.side_by_side([self._parent], cases, until, lambda case: None)
        self.run = self.run.but(batch=tuple(case.id for case in batch))
        self._save()
        start = Candidate(genome=self._parent, operator="active")
        if active := self._means.ledger.lineage.active(self.run.track):
            start = start.but(sources=active.sources, taught=active.taught)
        return self._keep(start.scored(marks, self._trials.preset))

    def _choose(self) -> Run:
        if finalist := self._certifier.finalist(self.run, self._candidates.all(parent=self.run.id)):
            return self._next(Stage.PROVING, finalist=finalist.id)
        return self._end("No variant did better on cases that it had not practised.")

    def _prove(self) -> Run:
        ledger, lineage = self._means.ledger, self._means.ledger.lineage
        if not (finalist := self._candidates.find(self.run.finalist)):
            return self._end("A document that the finalist had learned from was removed.")
        if not (version := next((v for v in lineage.versions.all() if v.run == self.run.id), None)):
            version, samples = self._certifier.certify(self.run, finalist, self._means.recent())
            if self.run.upstream:
                lineage.pins.note_origin(version.artefact.digest, self.run.upstream)
            ledger.submit(version)
            for sample in samples:
                Dossiers(lineage.vault, Sample).add(sample)
        self.run = self.run.but(version=version.id)
        if found := ledger.unmendable(version):
            return self._end(" ".join(violation.why for violation in found))
        return self._end("", Stage.PROPOSED)

    def _keep(self, candidate: Candidate) -> Candidate:
        store = self._candidates.save if candidate.parent else self._candidates.add
        self._tick()
        return store(candidate.but(parent=self.run.id))

    def _next(self, stage: Stage, **known: object) -> Run:
        return self.run.but(state=stage, until=0.0, **known)

    def _end(self, note: str, stage: Stage = Stage.NO_GAIN) -> Run:
        return self._next(stage, note=note, ended=time.time())

    def _tick(self) -> None:
        stage, share = self.run.state.capitalize(), min(1.0, self._allowance.share)
        self._means.rig.lineup.watch.report(stage, round(1000 * share), 1000)
        if time.monotonic() - self._saved > SAVE_SECONDS:
            self._save()

    def _save(self) -> None:
        marks = {} if self.run.is_over else self._trials.marks
        self.run = self.run.but(spent=self._allowance.seconds_spent, calls=self._means.rig.calls, marks=marks)
        self._runs.save(self.run)
        self._saved = time.monotonic()
