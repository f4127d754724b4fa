"""Checks that each operator's adjoint and gradient are what they claim to be."""

import numpy as np

from psos.core.imaging.checks import TOLERANCE, TRIALS, adjoint_error, gradient_error
from psos.core.imaging.protocol import KINDS
from psos.core.imaging.studies.experiment import simulated
from psos.core.imaging.studies.notebook import Notebook, Verdict


def check(book: Notebook) -> Verdict:
    protocol, errors = book.protocol, {}
    random, given = np.random.default_rng(protocol.seed), protocol.instrument
    for instrument in [given] if "kind" in protocol.stated else [given.but(kind=kind) for kind in KINDS]:
        book.watch.report("Checking")
        operator = simulated(book, instrument)
        adjoint = adjoint_error(operator.forward, operator.adjoint, operator.shape, random)
        errors[str(instrument)] = adjoint, gradient_error(operator, random)
    failed = [name for name, both in errors.items() if not all(error < TOLERANCE for error in both)]
    book.note(
        "Errors",
        f"Each is the worst of {TRIALS} random trials, in double precision. The adjoint test compares Ax·y "
        "with x·Aᵀy. The gradient test compares the solver's slope with central differences of the misfit.",
        ("Operator", "Adjoint", "Gradient", "Result"),
        [
            (name, f"{a:.0e}", f"{g:.0e}", "FAILED" if name in failed else "passed")
            for name, (a, g) in errors.items()
        ],
    )
    adjoint, slope = np.max([*errors.values()], axis=0)
    which = next(iter(errors)) if len(errors) == 1 else f"all {len(errors)} operators"
    verdict = f"The checks FAILED for {', '.join(failed)}" if failed else f"The checks passed for {which}"
    return "Adjoint and gradient checks", (
        f"{verdict}. The largest adjoint error is {adjoint:.0e} and the largest gradient error {slope:.0e}, "
        f"against a limit of {TOLERANCE:.0e}."
    )
