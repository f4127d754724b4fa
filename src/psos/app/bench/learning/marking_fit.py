"""Fits the weights and the two thresholds by which the model's marks are decided."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from psos.agents.learning.marking import marker
from psos.agents.learning.marking.scoring import Scale, observe
from psos.app.bench.learning.marking import reported
from psos.app.bench.learning.marking_cases import public, school
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

# Of answers that reach the model: the share of wrong ones that may pass, and of right ones that may fail.
WRONG_PASSING, RIGHT_FAILING = 0.03, 0.11
FOR_IT = ("odds", "nearness", "covered")  # every other signal can only speak against an answer
RIDGE, ROUNDS = 0.3, 5000


def fit(owner: Host, data: Path, cases: int, watch: Watch) -> Scale:
    """On the school questions, and on the half of the public data that `measure` leaves alone."""
    chosen = [*school(), *public(data, cases, fitting=True)]
    left = [case for case in chosen if marker.exactly(case.exercise, case.answer) is None]
    with empty_bench(owner, watch) as (host, _):
        seen = [
            observe(host.doors.for_study(Scope(), watch), case.exercise, case.answer)
            for case in reported(left, "Scoring", watch)
        ]
    return scale_for(seen, [case.right for case in left])


def scale_for(seen: Sequence[Mapping[str, float]], labels: Sequence[bool]) -> Scale:
    if len(set(labels)) < 2:
        raise PsosError("Fitting needs both right and wrong answers that code cannot mark.")
    bias, weights = _regress(seen, labels)
    scale = Scale(passes=0.5, fails=0.5, bias=bias, weights=weights)
    chances, right = np.array([scale.chance(signals) for signals in seen]), np.array(labels)
    return scale.but(
        passes=round(max(0.5, float(np.quantile(chances[~right], 1 - WRONG_PASSING))), 2),
        fails=round(min(0.5, float(np.quantile(chances[right], RIGHT_FAILING))), 2),
    )


def _regress(seen: Sequence[Mapping[str, float]], labels: Sequence[bool]) -> tuple[float, dict[str, float]]:
    """Logistic regression by projected gradient, so that no rare signal gets the wrong sign by chance."""
    names = list(seen[0])
    signs = np.array([1 if name in FOR_IT else -1 for name in names])
    inputs = signs * np.array([[signals[name] for name in names] for signals in seen], float)
    bias, weights, rate = 0.0, np.zeros(len(names)), 4 / (np.square(inputs).sum() + len(seen))
    for _ in range(ROUNDS):
        errors = np.array(labels) - 1 / (1 + np.exp(-inputs @ weights - bias))
        weights = np.maximum(0, weights + rate * (errors @ inputs - RIDGE * weights))
        bias += rate * float(errors.sum())
    return round(bias, 3), {
        name: round(float(each), 3) for name, each in zip(names, signs * weights, strict=True)
    }
