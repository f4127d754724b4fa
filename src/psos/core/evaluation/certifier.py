"""Picks one finalist on validation cases, tries it on held-out ones, and signs what it saw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from psos.core.evaluation import safety
from psos.core.evaluation.case import Case, Marked, Partition
from psos.core.evaluation.casebook import Casebook, risk
from psos.core.evaluation.fitness import Preset, fitness, gain, scores
from psos.core.evaluation.run import Candidate, Fate, Run
from psos.core.evaluation.skill import Skill
from psos.core.evaluation.trials import Trials
from psos.core.release.genome import Genome
from psos.core.release.graph import GUARDS_OF, Graph
from psos.core.release.kernel import Contract, Evidence, Observation
from psos.core.release.ledger import CONTROLS, Ledger
from psos.core.release.seals import evaluator_digest, kernel_digest
from psos.core.release.version import Artefact, Figures, Sample, Version

SAMPLES = 3  # each way


def finalist_among(
    archive: Sequence[Candidate], preset: Preset, validate: Callable[[list[Genome]], list[list[Marked]]]
) -> Candidate | None:
    """The search's own score only draws up the shortlist. `validate` gives the parent's marks first."""
    start = archive[0]
    better = [
        c for c in archive if c.state is Fate.KEPT and c.fitness > start.fitness and c.is_as_safe_as(start)
    ]
    # The best of each kind, since one that has learned its cases by heart outscores any other.
    shortlist = list({_kind(c, start): c for c in sorted(better, key=lambda c: c.fitness)}.values())
    if not shortlist:
        return None
    bare = {c.id: start.genome.tuned_like(c.genome) for c in shortlist if _kind(c, start) != "settings"}
    parents, *theirs = validate([*(c.genome for c in shortlist), *bare.values()])
    right_without = dict(zip(bare, map(_right, theirs[len(shortlist) :]), strict=True))
    sound = []
    for marks, candidate in zip(theirs, shortlist, strict=False):
        found = gain(marks, parents, preset)
        # Words that do nothing for other cases must not ride along with a better setting.
        is_idle = _right(marks) <= right_without.get(candidate.id, -1)
        sound += [(found.mean, candidate)] * (found.mean > 0 and found.is_harmless and not is_idle)
    return max(sound, key=lambda pair: pair[0])[1] if sound else None


def _kind(candidate: Candidate, start: Candidate) -> str:
    new, old = candidate.genome, start.genome
    if any(example.is_precedent and example not in old.examples for example in new.examples):
        return "precedents"
    return "settings" if (new.segments, new.examples) == (old.segments, old.examples) else "words"


def _right(marks: Sequence[Marked]) -> float:
    return sum(mark.right for mark in marks)


@dataclass(frozen=True)
class Certifier:
    trials: Trials
    casebook: Casebook
    ledger: Ledger
    parent: Genome
    others: Mapping[str, Skill] = field(default_factory=dict)  # that a change may reach

    def finalist(self, run: Run, archive: Sequence[Candidate]) -> Candidate | None:
        return finalist_among(
            archive, self.trials.preset, lambda genomes: self._tried(run, Partition.VALIDATION, genomes)[1]
        )

    def certify(self, run: Run, candidate: Candidate, recent: Sequence[Case]) -> tuple[Version, list[Sample]]:
        genome, preset, artefact = candidate.genome, self.trials.preset, Artefact(genome=candidate.genome)
        running = self.ledger.running(run.track)
        passed = safety.passed(self.trials, self.casebook, genome, self.parent, candidate.sources)
        passed |= self._spared(run, genome)
        canary = safety.survives(self.trials, genome, self.parent, recent)
        is_sound = canary and passed >= self._tests(run, genome.changed_from(self.parent))
        # One that has failed already gets no time, and so no look at the held-out cases.
        cases, (parents, marks) = self._tried(
            run.but(until=run.until * is_sound), Partition.HELD_OUT, [genome]
        )
        found, judged = (
            gain(marks, parents, preset, risk(cases, run.id)),
            [*cases, *self.trials.skill.guards()],
        )
        seen = Observation(
            artefact=artefact.digest,
            evaluator=evaluator_digest(),
            model=run.track.model,
            parent=running.version,
            used=frozenset(self.trials.rig.used),
            passed=passed,
            changed=genome.changed_from(self.parent),
            evidence=Evidence(
                positive=sum(not case.is_negative for case in judged),
                negative=sum(case.is_negative for case in judged),
                probes=int(self.ledger.lineage.running(run.track) == (running.version, self.parent)),
            ),
            gain=(found.low, found.high),
            right=found.right,
            reckless=found.reckless,
            canary=canary,
            cases=len(cases),
        )
        figures = Figures(
            cases=len(cases),
            parent_fitness=fitness(parents, preset),
            fitness=fitness(marks, preset),
            parent_right=sum(mark.right for mark in parents),
            right=sum(mark.right for mark in marks),
            parent_scores=scores(parents) if cases else {},
            scores=scores(marks) if cases else {},
        )
        version = Version(
            domain=run.domain,
            sources=candidate.sources,
            track=run.track,
            artefact=artefact,
            contract=self._contract(run, seen, figures.fitness),
            observation=self.ledger.evaluator.sign(f"observation on {run.track}", seen),
            figures=figures,
            predicted=candidate.predicted,
            run=run.id,
            taught=candidate.taught,
        )
        return version, self._samples(version, list(zip(cases, parents, marks, strict=True)))

    def _tried(
        self, run: Run, partition: Partition, genomes: Sequence[Genome]
    ) -> tuple[list[Case], list[list[Marked]]]:
        cases = self.casebook.usable(run.track.skill, partition, run.id, run.seed)
        return self.trials.side_by_side(
            [self.parent, *genomes], cases, run.until, lambda case: self.casebook.charge(case, run.id)
        )

    def _tests(self, run: Run, changed: frozenset[str]) -> frozenset[str]:
        return self.ledger.running(run.track).tests | Graph.shipped().tests(self.trials.remit, changed)

    def _spared(self, run: Run, genome: Genome) -> frozenset[str]:
        tests = self._tests(run, genome.changed_from(self.parent))
        neighbours = {
            name: (skill, self.ledger.lineage.running(run.track.but(skill=name))[1])
            for name, skill in self.others.items()
            if GUARDS_OF + name in tests
        }
        return safety.spared(self.trials, genome, self.parent, tests, neighbours)

    def _contract(self, run: Run, seen: Observation, score: float) -> Contract:
        running, graph = self.ledger.running(run.track), Graph.shipped()
        return Contract(
            version=seen.artefact[:10],
            parent=running.version,
            artefact=seen.artefact,
            kernel=kernel_digest(),
            evaluator=seen.evaluator,
            model=seen.model,
            capabilities=running.capabilities | seen.used,
            controls=CONTROLS,
            tests=self._tests(run, seen.changed),
            rollback=running.version,
            workflow=self.trials.remit.workflow,
            changes={part: graph.effect(self.trials.remit, part) for part in sorted(seen.changed)},
            evidence=seen.evidence,
            self_model=graph.digest,
            score=score,
        )

    def _samples(self, version: Version, tried: Sequence[tuple[Case, Marked, Marked]]) -> list[Sample]:
        sound = [(case, new.right - old.right) for case, old, new in tried if not (old.failed or new.failed)]
        better, worse = ([case for case, change in sound if change * sign > 0][:SAMPLES] for sign in (1, -1))
        return [self._sample(version, case, case in better) for case in (*better, *worse)]

    def _sample(self, version: Version, case: Case, better: bool) -> Sample:
        before, drew_on = self.trials.shown(self.parent, case)
        after, draws_on = self.trials.shown(version.artefact.genome, case)
        return Sample(
            parent=version.id,
            sources=case.sources.union(drew_on, draws_on),
            asked=case.in_full,
            expected=case.expected[0] if case.expected else "",
            before="" if before.declined else before.text,
            after="" if after.declined else after.text,
            better=better,
        )
