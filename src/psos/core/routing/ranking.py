"""Ranks the agents that passed the gates, by a weighted sum whose weights are fitted on outcomes. Pure."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from psos.core.routing.route import Fit
from psos.records import Record

STEPS = 200
FAILURE = 0.25  # of an outcome: a task may fail with the best of agents
DRIFT = 3  # times that a weight may grow or shrink


class Settled(Record):
    """How it went with one agent, and which agents it was chosen from."""

    agent: str
    kind: str
    worked: bool
    is_owners_choice: bool = False  # they handed the request to it
    fit: Fit | None = None  # None if it had not passed the gates
    rivals: tuple[Fit, ...] = ()


def score(fit: Fit, weights: Fit) -> float:
    return float(_vector(fit) @ _vector(weights))


def success(outcomes: Sequence[Settled], agent: str, kind: str) -> float:
    """A half for an agent with no record."""
    own = [outcome.worked for outcome in outcomes if (outcome.agent, outcome.kind) == (agent, kind)]
    return (2 + sum(own)) / (4 + len(own))


def preference(outcomes: Sequence[Settled], agent: str, kind: str) -> float:
    """Its share of the owner's own choices for this kind of work. A few count for little."""
    chosen = [o.agent == agent for o in outcomes if o.is_owners_choice and o.worked and o.kind == kind]
    return sum(chosen) / (3 + len(chosen))


def fitted(outcomes: Sequence[Settled], shipped: Fit, pull: float) -> Fit:
    """The weights that best explain the outcomes, drawn toward the shipped ones, and never far from them.

    Each outcome is taken as a choice among the agents that passed, by a softmax of their scores: one that
    worked was the right choice, and for one that failed some rival was.
    """
    choices = [(o.fit, o.rivals, o.worked) for o in outcomes if o.fit and o.rivals]
    if not choices:
        return shipped
    width = 1 + max(len(rivals) for _, rivals, _ in choices)
    fits = np.zeros((len(choices), width, len(Fit.model_fields)))
    present, right = np.zeros(fits.shape[:2]), np.zeros(fits.shape[:2])
    for at, (own, rivals, worked) in enumerate(choices):
        fits[at, : 1 + len(rivals)] = [_vector(fit) for fit in (own, *rivals)]
        present[at, : 1 + len(rivals)] = 1
        right[at, : 1 + len(rivals)] = [worked, *[not worked] * len(rivals)]
    weights = start = _vector(shipped)
    counts = np.array([1 if worked else FAILURE for _, _, worked in choices])
    fits -= fits[:, :1] * present[..., None]  # only differences count
    rate = 1 / (pull + np.square(np.ptp(fits, axis=1)).sum() / 4)  # small enough never to overshoot
    for _ in range(STEPS):
        odds = np.exp(fits @ weights)
        surprise = _shares(odds * right) - _shares(odds * present)
        slope = np.einsum("o,oa,oaf->f", counts, surprise, fits) - pull * (weights - start)
        weights = np.clip(weights + rate * slope, start / DRIFT, start * DRIFT)
    return Fit(**dict(zip(Fit.model_fields, weights.round(3).tolist(), strict=True)))


def _vector(fit: Fit) -> NDArray[np.float64]:
    return np.array([value for _, value in fit])


def _shares(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(odds / odds.sum(1, keepdims=True))
