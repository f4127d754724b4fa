"""An attempt, laid beside the problem and its solution."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from psos.agents.learning.tutor.figures import figures, readings
from psos.agents.learning.tutor.working import Step, Sum, amount, conclusion, is_same_amount, steps
from psos.core.learning.exercise import Exercise


@dataclass(frozen=True)
class Comparison:
    exercise: Exercise
    attempt: str

    @cached_property
    def taken(self) -> list[Step]:
        return steps(self.attempt)

    @cached_property
    def solution(self) -> list[Step]:
        return steps(self.exercise.solution)

    @cached_property
    def needed(self) -> list[Sum]:
        return [each for step in self.solution for each in step.sums]

    @cached_property
    def made(self) -> list[Sum]:
        return [each for step in self.taken for each in step.sums]

    @cached_property
    def given(self) -> set[Fraction]:
        return readings(self.exercise.question)

    @cached_property
    def path(self) -> set[Fraction]:
        """Every result of the solution, with those that it works out in passing."""
        passing = (value for each in self.needed for value in each.left.partial_results())
        stated = readings(" ".join(step.text for step in self.solution)) - self.given
        answer = {value for value in [amount(self.exercise.answer)] if value is not None}
        return {*(each.result for each in self.needed), *passing, *stated, *answer}

    @cached_property
    def conclusion(self) -> str:
        return conclusion(self.taken, self.given)

    @cached_property
    def ending(self) -> Fraction | None:
        return amount(self.conclusion)

    @cached_property
    def ends_right(self) -> bool:
        keys = (self.exercise.answer, *self.exercise.also)
        return any(is_same_amount(self.conclusion, key) for key in keys)

    @cached_property
    def unmatched(self) -> list[Sum]:
        """The solution's sums that the attempt does not have as they stand."""
        return [each for each in self.needed if not any(map(each.is_like, self.made))]

    @cached_property
    def sound(self) -> list[Sum]:
        """The sums that reach the solution's path, and those that feed them by another route."""
        found, feeding, used = [], set[Fraction](), {self.ending}
        wanted = {each.result for each in self.unmatched}
        taken = {each.result for each in self.needed} - wanted
        for each in reversed(self.made):
            is_wrong_ending = each.result == self.ending and not self.ends_right
            arrives = each.result in wanted | (self.path - taken) & used and not is_wrong_ending
            if any(map(each.is_like, self.needed)) or arrives or each.result in feeding:
                found.append(each)
                feeding = feeding - {each.result} | (set(each.operands) - self.given if each.holds else set())
            used |= set(each.operands)
        return found

    @cached_property
    def unreached(self) -> list[Sum]:
        reached = {
            each.result for each in self.sound if each.holds and not any(map(each.is_like, self.needed))
        }
        return [each for each in self.unmatched if each.result not in reached]

    @property
    def unused(self) -> set[Fraction]:
        """Figures of the problem that the solution calculates with, and the attempt does not."""
        used = {value for each in self.made for value in (*each.operands, each.result)}
        wanted = {value for each in self.needed for value in each.operands}
        return {
            figure.value
            for figure in figures(self.exercise.question)
            if figure.readings & wanted and not figure.readings & used
        }
