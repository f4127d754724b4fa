"""A throwaway vault, three sets of tasks that share none, and the means to score any program on them."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from psos.agents.evolution.skills import reasoning_tasks
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.app.improving.evolving import Wish
from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.case import Case, Marked, Partition
from psos.core.evaluation.certifier import finalist_among
from psos.core.evaluation.fitness import fitness, preset_named
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate
from psos.core.evaluation.trials import Trials
from psos.core.inference.client import Engine
from psos.core.release.genome import Genome
from psos.core.release.release import Release
from psos.core.release.remit import remit_of
from psos.errors import PsosError
from psos.progress import Watch

DEVELOPMENT, VALIDATION, MOST_FRESH = 50, 50, 1000


@dataclass(frozen=True)
class Arena:
    host: Host
    seed: int
    development: list[Case]
    validation: list[Case]
    fresh: list[Case]
    static: Genome  # as shipped
    trials: Trials
    procedure: Release  # that the search works by

    @property
    def calls(self) -> int:
        """Of the model. A reply that is recalled takes none."""
        return self.trials.rig.calls

    def score(self, genome: Genome, cases: Sequence[Case], until: float = math.inf) -> list[Marked]:
        """The marks on the first of the cases, as many as there is time for before that share is spent."""
        return self.trials.side_by_side([genome], cases, until, lambda case: None)[1][0]

    def fitness(self, marks: Sequence[Marked]) -> float:
        return fitness(marks, self.trials.preset)

    def laboratory(self, until: float = math.inf) -> Laboratory:
        """For a search. Its batch is the development cases that the static program gets through."""
        marks = self.score(self.static, self.development, until)
        start = Candidate(genome=self.static, operator="active").scored(marks, self.trials.preset)
        batch, spare = self.development[: len(marks)], self.development[len(marks) :]
        return Laboratory(self.trials, self.procedure, batch, [start], lambda kept: kept, self.seed, spare)

    def chosen(self, archive: Sequence[Candidate], until: float = math.inf) -> Genome:
        """By the validation cases, among the search's best. It is the static program if none beats it."""

        def validate(genomes: list[Genome]) -> list[list[Marked]]:
            return self.trials.side_by_side(
                [self.static, *genomes], self.validation, until, lambda case: None
            )[1]

        finalist = finalist_among(archive, self.trials.preset, validate)
        return finalist.genome if finalist else self.static


@contextmanager
def arena(
    owner: Host,
    watch: Watch,
    seed: int = 0,
    tasks: int = 100,
    seconds: float = math.inf,
    engine: Engine | None = None,
) -> Iterator[Arena]:
    development, validation, fresh = dealt(seed, tasks)
    allowance, remit = Allowance(seconds, lambda: 0), remit_of(reasoning_tasks.SKILL)
    with empty_bench(owner, watch, engine) as (host, _):
        run = host.evolving.open(Wish(remit.name, seed=seed), watch)
        means, base = (
            host.evolving.means(run, watch),
            host.doors.releases.active(remit.agent, run.track.model),
        )
        trials = Trials(means.rig, base, remit, means.skill, preset_named("equal"), allowance)
        yield Arena(
            host, seed, development, validation, fresh, Genome.of(base, remit), trials, means.procedure
        )


def dealt(seed: int, tasks: int) -> list[list[Case]]:
    """Each set has a seed of its own, and skips any task that was drawn before."""
    if not 0 < tasks <= MOST_FRESH:
        raise PsosError(f"The benchmark takes from 1 to {MOST_FRESH:,} fresh tasks.")
    seen: set[str] = set()

    def unseen(partition: Partition) -> Iterator[Case]:
        for case in reasoning_tasks.cases(random.Random(f"{seed} {partition}")):
            if case.content not in seen:
                seen.add(case.content)
                yield case.but(state=partition)

    sizes = {Partition.DEVELOPMENT: DEVELOPMENT, Partition.VALIDATION: VALIDATION, Partition.HELD_OUT: tasks}
    return [list(islice(unseen(partition), size)) for partition, size in sizes.items()]
