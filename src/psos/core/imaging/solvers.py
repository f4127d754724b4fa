"""Reconstruction, direct or regularised, and the search for a prior's weight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from psos.core.imaging.arrays import Array, inner
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.priors import PRIORS, WEIGHTS

METHODS = ("direct", *PRIORS)
NAMES = {"smooth": "Tikhonov regularisation", "tv": "total variation"}
ROUNDS = 120


@dataclass(frozen=True)
class Recipe:
    method: str
    weight: float  # for scenes between 0 and 1. With none, only the data count
    positive: bool = True
    rounds: int = ROUNDS

    def name(self, operator: Operator) -> str:
        return NAMES.get(self.method, operator.direct_name)


def misfit(operator: Operator, scene: Array, data: Array) -> float:
    residual = operator.forward(scene) - data
    return inner(residual, residual) / 2


def misfit_slope(operator: Operator, scene: Array, data: Array, trusted: Array | None = None) -> Array:
    residual = operator.forward(scene) - data
    return operator.adjoint(residual if trusted is None else residual * trusted)


def first_guess(operator: Operator, data: Array) -> Array:
    return operator.direct(data, operator.strengths[len(operator.strengths) // 4])


def solve(
    operator: Operator,
    data: Array,
    recipe: Recipe,
    tick: Callable[[], object],
    start: Array | None = None,
    trusted: Array | None = None,
) -> Array:
    """FISTA (Beck and Teboulle, 2009). `tick` is called each round, and may raise to stop it."""
    if recipe.method == "direct":
        scene = operator.direct(data, recipe.weight)
        return scene.clip(0) if recipe.positive else scene
    prior = PRIORS[recipe.method](operator.shape, recipe.weight) if recipe.weight else np.asarray
    scene = ahead = first_guess(operator, data) if start is None else start
    for done in range(recipe.rounds):
        tick()
        last, scene = scene, prior(ahead - misfit_slope(operator, ahead, data, trusted) / operator.gain)
        if recipe.positive:
            scene = scene.clip(0)
        ahead = scene + done / (done + 3) * (scene - last)
    return scene


@dataclass(frozen=True)
class Fit:
    recipe: Recipe
    score: float
    curve: tuple[tuple[float, float], ...]  # each weight that was tried, with its score


def fit(operator: Operator, recipe: Recipe, score: Callable[[Recipe], float]) -> Fit:
    """Goes from heavy weights to light, until the score has turned."""
    is_direct = recipe.method == "direct"
    curve: list[tuple[float, float]] = []
    for weight in map(float, operator.strengths if is_direct else WEIGHTS[recipe.method]):
        curve.append((weight, score(replace(recipe, weight=weight))))
        if not is_direct and len(curve) > 2 and curve[-1][1] < curve[-2][1]:
            break
    best = max(range(len(curve)), key=lambda at: curve[at][1])
    weight = curve[best][0] if is_direct or best in (0, len(curve) - 1) else _peak(curve[best - 1 : best + 2])
    return Fit(replace(recipe, weight=weight), curve[best][1], tuple(curve))


def _peak(three: Sequence[tuple[float, float]]) -> float:
    """Of the parabola through them, with weights on a logarithmic scale."""
    (_, before), (weight, top), (lighter, after) = three
    steps = (before - after) / (2 * min(before - 2 * top + after, -1e-12))
    return float(f"{weight * (lighter / weight) ** steps:.2g}")
