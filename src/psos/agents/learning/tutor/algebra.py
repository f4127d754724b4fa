"""Checks a run of equations by putting values into them. Each must keep a root of the one before."""

from collections.abc import Sequence
from fractions import Fraction

from psos.agents.learning.tutor.fault import Fault, Kind
from psos.agents.learning.tutor.working import Equation, Step

CLOSE = Fraction(1, 100)  # a root may have been rounded
MOST_TRIED = 40


def false_equations(taken: Sequence[Step], path: set[Fraction], ends_right: bool) -> list[Fault]:
    """`path` holds the solution's results. A letter should stand for one of them."""
    faults = []
    latest: dict[str, tuple[Equation, set[Fraction]]] = {}
    expected = {sign * value for value in sorted(path)[:MOST_TRIED] for sign in (1, -1)}
    for step in taken:
        for equation in step.equations:
            before, roots = latest.get(equation.letter, (None, expected))
            if kept := {root for root in roots if _satisfies(root, equation)}:
                if len(kept) < len(expected) and not _names_a_root(equation, roots):
                    latest[equation.letter] = equation, kept
                continue
            if before:
                faults.append(
                    Fault(Kind.ALGEBRA, step.verbatim, step.text, equation.written, earlier=before.written)
                )
            elif not ends_right:
                faults.append(Fault(Kind.SET_UP, step.verbatim, step.text, equation.written))
    return faults


def _satisfies(root: Fraction, equation: Equation) -> bool:
    return (gap := equation.gap(root)) is not None and abs(gap) < CLOSE


def _names_a_root(equation: Equation, roots: set[Fraction]) -> bool:
    """One of several, as in "x = 2 or x = 3"."""
    return len(roots) > 1 and len(equation.left.tokens) == 1 and not equation.right.letters
