"""Finds the first wrong step of a worked answer, by holding it against the problem and its solution."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from psos.agents.learning.tutor.algebra import false_equations
from psos.agents.learning.tutor.comparison import Comparison
from psos.agents.learning.tutor.fault import Fault, Kind
from psos.agents.learning.tutor.figures import figures, readings
from psos.agents.learning.tutor.working import Step, Sum, steps

# Days in a week, minutes in an hour and the like, which a problem need not state.
COMMON_KNOWLEDGE = frozenset(map(Fraction, (0, 1, 2, 7, 12, 24, 52, 60, 100, 365, 1000)))
SAME_WORDING = 2  # words, at the least


def first_misstep(compared: Comparison) -> Fault:
    if not compared.made and not any(step.equations for step in compared.taken) and len(compared.taken) < 2:
        return _at_the_end(compared)
    fault = next(_plain_faults(compared), None)
    if fault is None and not compared.ends_right:
        fault = next(_departures(compared), None)
    fault = fault or _at_the_end(compared)
    before = compared.attempt.partition(fault.step)[0] if fault.step else ""
    opening = [each for step in steps(before) for each in step.sums][:1]
    return replace(
        fault, began_well=any(each.holds and each.is_like(n) for each in opening for n in compared.needed)
    )


def _plain_faults(compared: Comparison) -> Iterator[Fault]:
    """Those for which there is more evidence than that the solution does otherwise."""
    known, algebra = set(compared.given), false_equations(compared.taken, compared.path, compared.ends_right)
    for step in compared.taken:
        if not any(_is_restated(step, line) for line in compared.solution):
            for each in step.sums:
                yield from _faults_in_sum(compared, step, each, known)
                known.add(each.result)
            yield from (fault for fault in algebra if fault.step == step.verbatim)
            yield from _contradictions(compared, step)
        known |= readings(step.text)


def _faults_in_sum(compared: Comparison, step: Step, made: Sum, known: set[Fraction]) -> Iterator[Fault]:
    if any(map(made.is_like, compared.needed)):
        return
    familiar = known | compared.path | COMMON_KNOWLEDGE
    stray = [value for value in made.operands if not {value, value * 100, 100 - value * 100} & familiar]
    if not made.holds and not (made.is_wordy and made.result in compared.path):
        miscopied = stray and made.result in compared.path
        yield _fault(Kind.STRAY, step, made, stray[0]) if miscopied else _fault(Kind.SLIP, step, made)
    if made in compared.sound:
        return
    # An attempt that ends right has gone wrong only if it then uses a result that it never worked out.
    borrowed = {value for each in compared.made for value in each.operands} | {compared.ending}
    out_of_reach = {each.result for each in compared.needed} - known - set(made.operands)
    for needed in compared.unreached:
        if out_of_reach.isdisjoint(needed.operands) and (
            not compared.ends_right or needed.result in borrowed
        ):
            yield from _near_misses(step, made, needed, stray)
    if stray and not compared.ends_right:
        yield _fault(Kind.STRAY, step, made, stray[0])


def _near_misses(step: Step, made: Sum, needed: Sum, stray: list[Fraction]) -> Iterator[Fault]:
    mine, theirs = Counter(made.operands), Counter(needed.operands)
    extra, lacking = list((mine - theirs).elements()), list((theirs - mine).elements())
    odd_signs = list(Counter(made.left.signs) - Counter(needed.left.signs))
    if not extra and not lacking:
        yield replace(_fault(Kind.OPERATION, step, made), sign="".join(odd_signs[:1]))
    elif len(extra) == 1 and len(lacking) <= 1 and not (odd_signs and lacking):
        yield _fault(Kind.STRAY if extra[0] in stray else Kind.OPERAND, step, made, extra[0])
    elif not extra and len(lacking) == 1 and not odd_signs:
        yield _fault(Kind.OMISSION, step, made)


def _contradictions(compared: Comparison, step: Step) -> Iterator[Fault]:
    """The step says what a line of the solution says, with another outcome."""
    twins = [line for line in compared.solution if line.wording == step.wording]
    outcomes = [_outcome(line) for line in twins]
    if len(step.wording) >= SAME_WORDING and twins and _outcome(step) not in outcomes:
        odd = [value for value in step.values if value not in twins[0].values]
        made = step.sums[-1] if step.sums else None
        yield _fault(Kind.ASTRAY, step, made) if made or not odd else _fault(Kind.STRAY, step, None, odd[0])


def _departures(compared: Comparison) -> Iterator[Fault]:
    """The attempt ends wrong, and these results are nowhere in the solution."""
    familiar = compared.given | compared.path
    for step in compared.taken:
        if not compared.made and (odd := [value for value in step.values if value not in familiar]):
            yield _fault(Kind.STRAY, step, None, odd[0])
        for made in step.sums:
            if made not in compared.sound:
                stage = made.result == compared.ending and made.result in compared.path
                yield _fault(Kind.UNFINISHED if stage else Kind.ASTRAY, step, made)


def _at_the_end(compared: Comparison) -> Fault:
    if compared.ends_right:
        return Fault(Kind.NONE)
    said = [
        step for step in compared.taken if compared.ending in {*step.values, *(s.result for s in step.sums)}
    ]
    step = next(iter(said or compared.taken[-1:]), Step("", "", (), ()))
    if compared.ending in {each.result for each in compared.needed}:
        kind = Kind.UNFINISHED
    else:
        kind = Kind.BARE if not compared.made else Kind.OMISSION if compared.unused else Kind.ASTRAY
    return replace(_fault(kind, step, step.sums[-1] if step.sums else None), result=compared.conclusion)


def _fault(kind: Kind, step: Step, made: Sum | None, odd: Fraction | None = None) -> Fault:
    named = next((f.written for f in figures(made.written if made else step.text) if f.value == odd), "")
    working, result = (made.written, made.result_written) if made else ("", "")
    return Fault(kind, step.verbatim, step.text, working, result, named)


def _is_restated(step: Step, line: Step) -> bool:
    return step.text == line.text and len(step.sums) <= len(line.sums)


def _outcome(step: Step) -> list[Fraction]:
    return [step.sums[-1].result] if step.sums else sorted(step.values)
