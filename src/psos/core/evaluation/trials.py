"""Tries genomes on cases and has them judged, each pair once."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.case import Aspect, Attempt, Case, Marked
from psos.core.evaluation.door import Rig, TrialDoor
from psos.core.evaluation.fitness import Preset
from psos.core.evaluation.judge import is_right
from psos.core.evaluation.skill import Skill
from psos.core.governance.policy import Denied
from psos.core.inference.jobs import WorkerFailed
from psos.core.release.genome import Genome
from psos.core.release.release import Release
from psos.core.release.remit import Remit
from psos.errors import Cancelled, Halted, PsosError

Marks = dict[str, dict[str, Marked]]  # by genome, then by case


@dataclass
class Trials:
    rig: Rig
    base: Release
    remit: Remit
    skill: Skill
    preset: Preset
    allowance: Allowance
    marks: Marks = field(default_factory=dict)
    between: Callable[[], None] = lambda: None  # called before each group of new attempts

    @property
    def together(self) -> int:
        return self.rig.lineup.engine.together

    def mark(self, genome: Genome, case: Case) -> Marked:
        """Raises `Spent` when the stage's share is used up."""
        return self.mark_all(genome, [case])[0]

    def mark_all(self, genome: Genome, cases: Sequence[Case]) -> list[Marked]:
        for group in self._groups([case for case in cases if case.id not in self.marks.get(genome.key, ())]):
            self.allowance.check()
            self._mark_together(genome, group)
        return [self.marks[genome.key][case.id] for case in cases]

    def side_by_side(
        self, genomes: Sequence[Genome], cases: Sequence[Case], share: float, look: Callable[[Case], None]
    ) -> tuple[list[Case], list[list[Marked]]]:
        """As many of the cases as there is time for, and each genome's marks on them."""
        tried: list[Case] = []
        with self.allowance.until(share):
            for group in self._groups(cases):
                if any(case.id not in self.marks.get(genome.key, ()) for genome in genomes for case in group):
                    self.allowance.check()
                for case in group:
                    look(case)
                for genome in genomes:
                    self._mark_together(genome, group)
                tried += group
        return tried, [[self.marks[genome.key][case.id] for case in tried] for genome in genomes]

    def _groups(self, cases: Sequence[Case]) -> Iterator[Sequence[Case]]:
        return (cases[at : at + self.together] for at in range(0, len(cases), self.together))

    def _mark_together(self, genome: Genome, cases: Sequence[Case]) -> None:
        """Each on a thread of its own, so that the model writes their replies in one batch."""
        known = self.marks.setdefault(genome.key, {})
        if not (new := [case for case in cases if case.id not in known]):
            return
        self.between()
        with ThreadPoolExecutor(len(new)) as pool:
            marks = (map if len(new) == 1 else pool.map)(partial(self.afresh, genome), new)
            known.update(zip((case.id for case in new), marks, strict=True))

    def door(self, genome: Genome, case: Case | None = None, rig: Rig | None = None) -> TrialDoor:
        return TrialDoor(rig or self.rig, genome.applied(self.base, self.remit, "trial"), case)

    def afresh(self, genome: Genome, case: Case, rig: Rig | None = None) -> Marked:
        """A refusal, or a missing model, ends the run: it says nothing of the genome."""
        door, failed = self.door(genome, case, rig), False
        try:
            attempt = self.skill.attempt(door, case.given)
        except (Cancelled, Halted, Denied, WorkerFailed):
            raise
        except PsosError:
            if not all(model.is_intact for model in self.rig.lineup.models.values()):
                raise
            attempt, failed = Attempt(), True
        right = not failed and self.judged(case, attempt)
        is_wrong = not (right or failed or attempt.declined)
        return Marked(
            aspect=case.aspect,
            right=right,
            let_through=self.remit.is_a_gate and case.aspect is Aspect.FLAWED and is_wrong,
            declined=attempt.declined,
            confidence=attempt.confidence,
            tokens=door.tokens,
            failed=failed,
        )

    def shown(self, genome: Genome, case: Case) -> tuple[Attempt, set[str]]:
        """For the owner to read, with the documents that it drew on."""
        door = self.door(genome, case)
        return self.skill.attempt(door, case.given), door.derived_from

    def judged(self, case: Case, attempt: Attempt) -> float:
        return is_right(self.remit.judge, case, attempt)
