"""Chooses a prior and its weight for a measurement whose truth nobody knows."""

from dataclasses import dataclass, replace

import numpy as np

from psos.core.imaging.arrays import Array, inner, psnr
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.priors import WEIGHTS
from psos.core.imaging.solvers import Fit, Recipe, fit, solve
from psos.progress import Watch

HELD_OUT = 0.1
TRIAL_ROUNDS = 40
# Noise that the instrument cannot see costs a prediction nothing, so predicting alone asks for too little.
CAUTION = 1.5
LIKE_TV = {"tv": 1, "smooth": 8}  # the weights that smooth about as much


@dataclass(frozen=True)
class Tuned:
    fit: Fit
    scene: Array  # the best trial's, to go on from


def by_holding_out(operator: Operator, data: Array, recipe: Recipe, seed: int, watch: Watch) -> Tuned:
    """Seeks the weight that best predicts readings which it was not shown."""
    held = operator.measured & (np.random.default_rng(seed).random(data.shape) < HELD_OUT)
    if np.iscomplexobj(data):  # no other frequency tells of the few strongest
        held &= np.abs(data) <= np.quantile(np.abs(data[operator.measured]), 0.9)
    flat = operator.forward(np.ones(operator.shape, np.float32)) * ~held
    # A direct guess would have seen them.
    last = best = np.full(operator.shape, inner(flat, data) / (inner(flat, flat) + 1e-12), np.float32)
    top, stage = -np.inf, f"Trying weights for {recipe.name(operator)}"

    def score(trial: Recipe) -> float:
        nonlocal last, best, top
        watch.report(stage, WEIGHTS[recipe.method].index(trial.weight), len(WEIGHTS[recipe.method]))
        last = solve(operator, data, replace(trial, rounds=TRIAL_ROUNDS), watch.check, last, ~held)
        if (worth := psnr(data[held], operator.forward(last)[held])) > top:
            best, top = last, worth
        return worth

    found = fit(operator, recipe, score)
    least = operator.least_weight(10 ** (-top / 20)) * LIKE_TV[recipe.method]
    weight = max(found.recipe.weight * CAUTION, least)
    return Tuned(replace(found, recipe=replace(recipe, weight=weight)), best)


def direct_like(operator: Operator, data: Array, scene: Array, positive: bool, watch: Watch) -> Recipe:
    """The direct method, with the strength that comes nearest to a better method's scene."""

    def score(trial: Recipe) -> float:
        watch.check()
        return psnr(operator.visible(scene), operator.visible(solve(operator, data, trial, watch.check)))

    return fit(operator, Recipe("direct", 0, positive), score).recipe
