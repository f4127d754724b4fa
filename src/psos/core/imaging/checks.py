"""Tests of the mathematics, in double precision."""

from collections.abc import Callable

import numpy as np

from psos.core.imaging.arrays import Array, inner
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.solvers import misfit, misfit_slope

TOLERANCE = 1e-6
TRIALS = 5
Map = Callable[[Array], Array]


def _like(example: Array, random: np.random.Generator) -> Array:
    real = random.normal(size=example.shape)
    return real + 1j * random.normal(size=example.shape) if np.iscomplexobj(example) else real


def adjoint_error(forward: Map, adjoint: Map, shape: tuple[int, ...], random: np.random.Generator) -> float:
    """How far ⟨Ax, y⟩ is from ⟨x, Aᵀy⟩ for random x and y, relative to their typical size."""
    products = []
    for _ in range(TRIALS):
        image = forward(scene := random.normal(size=shape))
        data = _like(image, random)
        products.append((inner(image, data), inner(scene, adjoint(data))))
    return _disagreement(products)


def gradient_error(operator: Operator, random: np.random.Generator) -> float:
    """The slope that the solver follows, against central differences of the misfit."""
    scene, step, slopes = random.random(operator.shape), 1e-3, []
    data = _like(operator.forward(scene), random)
    slope = misfit_slope(operator, scene, data)
    for _ in range(TRIALS):
        way = random.normal(size=operator.shape)
        rise = misfit(operator, scene + step * way, data) - misfit(operator, scene - step * way, data)
        slopes.append((rise / (2 * step), inner(slope, way)))
    return _disagreement(slopes)


def _disagreement(pairs: list[tuple[float, float]]) -> float:
    one, other = np.array(pairs).T
    return float(np.abs(one - other).max() / np.abs(one).mean())
