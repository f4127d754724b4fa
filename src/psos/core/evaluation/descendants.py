"""Judges a way of improving by what it breeds: a small search, whose best is tried on cases it never saw.

Each search starts from the shipped version of an inner skill, and nothing that it makes is stored.
"""

import math
import random
import zlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.case import Attempt, Case, Marked, Partition
from psos.core.evaluation.casebook import SHARES, dealt
from psos.core.evaluation.door import Rig, TrialDoor
from psos.core.evaluation.fitness import fitness, preset_named
from psos.core.evaluation.laboratory import Laboratory, Search
from psos.core.evaluation.run import Candidate, Fate
from psos.core.evaluation.skill import Skill
from psos.core.evaluation.trials import Trials
from psos.core.release.genome import Genome
from psos.core.release.remit import remit_of

CALLS = 40  # of the chat model, for one search
PRACTISED, UNSEEN = 8, 12  # inner cases, at most
MOST_DRAWN = 2000  # from an inner skill's generator
Recalled = dict[Hashable, Any]


def set_aside(cases: Iterable[Case], partition: Partition) -> list[Case]:
    """The inner cases of one outer partition. The inner skill's own verdicts rest on none of them."""
    spare = (case for case in cases if not case.sources and dealt(case) is Partition.DEVELOPMENT)
    return [c for c in spare if list(SHARES)[zlib.adler32(_group(c).encode()) % len(SHARES)] is partition]


def halved(cases: Sequence[Case], seed: int) -> tuple[list[Case], list[Case]]:
    """Those that a search practises on, and those that judge it. No group is in both."""
    groups = sorted({_group(case) for case in cases})
    random.Random(seed).shuffle(groups)
    ordered = sorted(cases, key=lambda case: groups.index(_group(case)))
    practised = ordered[: min(PRACTISED, len(ordered) // 2)]
    seen = {_group(case) for case in practised}
    return practised, [case for case in ordered if _group(case) not in seen][:UNSEEN]


class Nursery(TrialDoor):
    """The door of a procedure on trial."""

    def __init__(self, outer: Trials, procedure: Genome, case: Case, rig: Rig) -> None:
        super().__init__(rig, procedure.applied(outer.base, outer.remit, "trial"), case)
        self.merit = 0.0  # of the best descendant
        self._outer, self._case, self._inner = outer, case, remit_of(case.given["skill"])
        self._ancestor, self._seed = Genome.of(outer.base, self._inner), int(case.given["seed"])

    def breed(self, skill: Skill, search: Search) -> list[Candidate]:
        """Returns the archive. On a guard, merit is 1 if the best passes all that its ancestor does."""
        is_guard, guards = self._case.is_negative, list(skill.guards())
        practised, unseen = (guards, guards) if is_guard else halved(self._cases(skill), self._seed)
        start, *_ = archive = self._searched(skill, search, practised)
        fit = (each for each in archive if each.state is Fate.KEPT and each.is_as_safe_as(start))
        best, judge = max(fit, key=lambda each: each.fitness), self._trials(skill, self._rig.recalled)
        marks = [judge.mark(best.genome, case) for case in unseen]
        if is_guard:
            before = [judge.mark(self._ancestor, case) for case in unseen]
            self.merit = float(all(new.right >= old.right for new, old in zip(marks, before, strict=True)))
        else:
            self.merit = max(0.0, fitness(marks, judge.preset))
        self._rig.calls += judge.rig.calls
        return archive

    def _searched(self, skill: Skill, search: Search, cases: Sequence[Case]) -> list[Candidate]:
        """It recalls what the ancestor did and nothing else, so it costs the same whoever went first."""
        first = self._trials(skill, self._rig.recalled.setdefault(("ancestor", self._case.content), {}))
        marks = [first.mark(self._ancestor, case) for case in cases]
        archive = [Candidate(genome=self._ancestor, operator="active").scored(marks, first.preset)]
        trials = self._trials(skill, dict(first.rig.recalled), CALLS)
        with trials.allowance.until(1.0):
            search(Laboratory(trials, self.release, cases, archive, lambda made: made, self._seed))
        self._rig.calls += first.rig.calls + trials.rig.calls
        return archive

    def _cases(self, skill: Skill) -> list[Case]:
        def drawn() -> list[Case]:
            made = skill.cases(TrialDoor(self._rig, self._outer.base), random.Random(0), [])
            return [case for case in islice(made, MOST_DRAWN) if case]

        return set_aside(self._once(("inner cases", self._inner.name), drawn), self._case.state)

    def _trials(self, skill: Skill, recalled: Recalled, most_calls: float = math.inf) -> Trials:
        rig, outer = replace(self._rig, agent=self._inner.agent, recalled=recalled, calls=0), self._outer
        allowance = Allowance(math.inf, lambda: rig.calls, most_calls)
        preset = preset_named(self._inner.preset)
        return Trials(rig, outer.base, self._inner, skill, preset, allowance, between=outer.between)


class Descendants(Trials):
    """The trials of a skill whose judge is "descendant"."""

    @property
    def together(self) -> int:
        """Each is a whole search, which fills its own batches."""
        return 1

    def afresh(self, genome: Genome, case: Case, rig: Rig | None = None) -> Marked:
        """A procedure states no confidence, so its calibration is taken as perfect."""
        door = Nursery(self, genome, case, rig or self.rig)
        self.skill.attempt(door, case.given)
        return Marked(aspect=case.aspect, right=door.merit, declined=False, confidence=door.merit)

    def shown(self, genome: Genome, case: Case) -> tuple[Attempt, set[str]]:
        """A second search would breed something else."""
        return Attempt(text=f"A descendant of fitness {self.mark(genome, case).right:.2f}"), set()


def _group(case: Case) -> str:
    return case.group or case.content
