"""All that a hint is made from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from psos.agents.learning.tutor.comparison import Comparison
from psos.agents.learning.tutor.fault import Fault
from psos.agents.learning.tutor.settings import Settings
from psos.agents.learning.tutor.working import Step
from psos.core.learning.exercise import Exercise, Try

_CONNECTIVE = re.compile(r"(?i)^(?:therefore|thus|hence|so|then|and|but|finally|next|now)\b,? ")


@dataclass(frozen=True)
class Situation:
    settings: Settings
    compared: Comparison  # with the latest real attempt
    fault: Fault | None  # None until there has been one
    tries: Sequence[Try]

    @property
    def exercise(self) -> Exercise:
        return self.compared.exercise

    def say(self, name: str, **values: str) -> Iterator[str]:
        seed = f"{name} {self.exercise.question} {self.compared.attempt}"
        return self.settings.tutoring.worded(name, seed, **values)

    @property
    def ahead(self) -> list[Step]:
        """The solution's steps, from the first that the learner has not reached."""
        unreached = self.compared.unreached
        return [step for step in self.compared.solution if any(each in unreached for each in step.sums)]


def quotable(text: str) -> str:
    return _CONNECTIVE.sub("", " ".join(text.split())).rstrip(".,;:")
