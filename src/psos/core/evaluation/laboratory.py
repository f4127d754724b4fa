"""The search's one handle. It leads to the development cases, and to no others."""

import random
from collections.abc import Callable, Sequence

from psos.core.evaluation.case import Case, Marked, Partition
from psos.core.evaluation.door import TrialDoor
from psos.core.evaluation.run import Candidate
from psos.core.evaluation.trials import Trials
from psos.core.governance.policy import Denied
from psos.core.learning.door import StudyDoor
from psos.core.release.genome import Genome
from psos.core.release.program import Example
from psos.core.release.release import Release


class Laboratory:
    def __init__(
        self,
        trials: Trials,
        procedure: Release,
        batch: Sequence[Case],
        archive: list[Candidate],
        keep: Callable[[Candidate], Candidate],
        seed: int,
        spare: Sequence[Case] = (),
    ) -> None:
        """The `archive` begins with what runs now. `procedure` is the release that the search works by.

        `spare` cases are those that there was no time to try. They can still serve as examples.
        """
        self.remit, self.preset, self.archive = trials.remit, trials.preset, archive
        self.batch = tuple(case for case in batch if case.state is Partition.DEVELOPMENT)
        self.spare = tuple(case for case in spare if case.state is Partition.DEVELOPMENT)
        self.chance = random.Random(f"{seed} {len(archive)}")
        self._trials, self._procedure, self._keep = trials, procedure, keep
        self._own = {case.id: case for case in (*self.batch, *self.spare)}

    @property
    def calls(self) -> int:
        return self._trials.rig.calls

    def door(self) -> StudyDoor:
        """For writing variants. Like `mark`, it raises `Spent` when the search must end."""
        self._trials.allowance.check()
        return TrialDoor(self._trials.rig, self._procedure)

    def mark(self, genome: Genome, case: Case) -> Marked:
        return self.mark_all(genome, [case])[0]

    def mark_all(self, genome: Genome, cases: Sequence[Case]) -> list[Marked]:
        if self.trespasses(genome):
            raise Denied("That candidate changes what it may not.")
        return self._trials.mark_all(genome, list(map(self._granted, cases)))

    def reply(self, genome: Genome, case: Case) -> str:
        """Not its words, if they may be from a document that is not the case's own."""
        if self.mark(genome, case).failed:
            return ""
        attempt, drew_on = self._trials.shown(genome, self._granted(case))
        return attempt.text if attempt.declined or drew_on <= case.sources else "something from elsewhere"

    def example(self, genome: Genome, case: Case) -> Example | None:
        return self._trials.skill.example(self._trials.door(genome, self._granted(case)), case)

    def trespasses(self, genome: Genome) -> frozenset[str]:
        return genome.trespasses(self._trials.base, self.remit)

    def record(self, candidate: Candidate) -> Candidate:
        """Again, to add to what is known of one."""
        kept = self._keep(candidate)
        at = next((at for at, known in enumerate(self.archive) if known.id == kept.id), len(self.archive))
        self.archive[at : at + 1] = [kept]
        return kept

    def _granted(self, case: Case) -> Case:
        if case.id not in self._own:
            raise Denied("The search may use development cases only.")
        return self._own[case.id]


Search = Callable[[Laboratory], None]
