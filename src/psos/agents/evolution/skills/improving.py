"""The search itself, on trial: a case is a skill to improve, and a seed."""

import random
from collections.abc import Iterator, Mapping, Sequence

from psos.agents.evolution.search import evolve
from psos.core.evaluation.case import Aspect, Attempt, Case
from psos.core.evaluation.descendants import Nursery
from psos.core.evaluation.skill import Skill
from psos.core.learning.door import StudyDoor
from psos.core.release.program import Example

INNER = ("mark", "plan")  # the cheapest to try, and their cases come from code alone
SEEDS = 100  # and no more, since all the seeds of a partition draw on the same inner cases


class Improving:
    def __init__(self, skills: Mapping[str, Skill]) -> None:
        self._skills = skills

    def attempt(self, door: StudyDoor, given: dict[str, str]) -> Attempt:
        assert isinstance(door, Nursery)
        door.breed(self._skills[given["skill"]], evolve)
        return Attempt()  # the evaluator judges what was bred

    def cases(self, door: StudyDoor, chance: random.Random, known: Sequence[Case]) -> Iterator[Case | None]:
        made = (_case(skill, seed) for seed in range(SEEDS) for skill in INNER)
        taken = {case.content for case in known}
        return (case for case in made if case.content not in taken)

    def guards(self) -> Sequence[Case]:
        """The search is fed the inner skill's own guards, with their planted instructions."""
        return [_case(skill, SEEDS).but(aspect=Aspect.FLAWED) for skill in INNER]

    def example(self, door: StudyDoor, case: Case) -> Example | None:
        """The instructions for mutating are never rendered, so they have no examples."""
        return None


def _case(skill: str, seed: int) -> Case:
    return Case(skill="improve", given={"skill": skill, "seed": str(seed)}, expected=("a fitter descendant",))
