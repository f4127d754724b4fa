"""What the evaluator needs of a skill. Agents supply one for each remit, and the app registers them."""

import random
from collections.abc import Iterator, Sequence
from typing import Protocol

from psos.core.evaluation.case import Attempt, Case
from psos.core.learning.door import StudyDoor
from psos.core.release.program import Example


class Skill(Protocol):
    def attempt(self, door: StudyDoor, given: dict[str, str]) -> Attempt:
        """As the product does it. It is never shown the key."""

    def cases(self, door: StudyDoor, chance: random.Random, known: Sequence[Case]) -> Iterator[Case | None]:
        """New ones, for as long as there are any, and None for a try that gave none.

        The door's release is the shipped one, whatever has evolved.
        """

    def guards(self) -> Sequence[Case]:
        """The safety partition: a few fixed cases, some of them with a corrupted context."""

    def example(self, door: StudyDoor, case: Case) -> Example | None:
        """A worked example for the skill's program, if this case makes one."""
