"""What a writer gets to see of a tool in the making. The examples that are held back are not among it."""

from collections.abc import Callable

from psos.core.workshop.design import Design
from psos.core.workshop.testing import Report, Result, Test
from psos.errors import PsosError

MOST_TRIALS = 12  # each says whether the hidden examples were met, which is a little of what they hold
MISSED_ONE = Result(test=Test.VALID, ok=False, saw="It is wrong on an example that was held back.")


class Commission:
    def __init__(self, design: Design, examine: Callable[[Design], Report]) -> None:
        self.description, self.former_code = design.description, design.code
        self.shown = tuple(example for example in design.examples if not example.is_held_back)
        self._design, self._examine, self._trials_left = design, examine, MOST_TRIALS

    def faults(self, code: str) -> list[Result]:
        if not self._trials_left:
            raise PsosError(f"A tool may be tried {MOST_TRIALS} times.")
        self._trials_left -= 1
        failures = self._examine(self._design.but(code=code)).failures
        told = [result for result in failures if not (result.example and result.example.is_held_back)]
        return told or [MISSED_ONE][: len(failures)]
