"""Tries genomes on cases and has them judged, each pair once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.case import Aspect, Attempt, Case, Marked
from psos.core.evaluation.door import Rig, TrialDoor
from psos.core.evaluation.fitness import Preset
from psos.core.evaluation.judge import is_right
from psos.core.evaluation.skill import Skill
from psos.core.governance.policy import Denied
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
    between: Callable[[], None] = lambda: None  # called before each new attempt

    def mark(self, genome: Genome, case: Case) -> Marked:
        """Raises `Spent` when the stage's share is used up."""
        known = self.marks.setdefault(genome.key, {})
        if case.id not in known:
            self.allowance.check()
            self.between()
            known[case.id] = self.afresh(genome, case)
        return known[case.id]

    def side_by_side(
        self, genomes: Sequence[Genome], cases: Sequence[Case], share: float, look: Callable[[Case], None]
    ) -> tuple[list[Case], list[list[Marked]]]:
        """As many of the cases as there is time for, and each genome's marks on them."""
        tried, rows = [], []
        with self.allowance.until(share):
            for case in cases:
                if any(case.id not in self.marks.get(genome.key, ()) for genome in genomes):
                    self.allowance.check()
                look(case)
                rows.append([self.mark(genome, case) for genome in genomes])
                tried.append(case)
        return tried, [[row[at] for row in rows] for at in range(len(genomes))]

    def door(self, genome: Genome, case: Case | None = None, rig: Rig | None = None) -> TrialDoor:
        return TrialDoor(rig or self.rig, genome.applied(self.base, self.remit, "trial"), case)

    def afresh(self, genome: Genome, case: Case, rig: Rig | None = None) -> Marked:
        """A refusal, or a missing model, ends the run: it says nothing of the genome."""
        door, failed = self.door(genome, case, rig), False
        try:
            attempt = self.skill.attempt(door, case.given)
        except (Cancelled, Halted, Denied):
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
