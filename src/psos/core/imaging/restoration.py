"""Recovers scenes from a measurement of any size and scale, with no truth to go by."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count, pairwise, product

import numpy as np

from psos.core.imaging.arrays import Array
from psos.core.imaging.figures import span_of
from psos.core.imaging.operators.blur import Blur
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.priors import PRIORS
from psos.core.imaging.solvers import Fit, Recipe, first_guess, solve
from psos.core.imaging.tuning import by_holding_out, direct_like
from psos.progress import Watch

TILE, SAMPLE = 384, 192
MANY_PIXELS, FEWER_ROUNDS = 2_000_000, 50


@dataclass(frozen=True)
class Restored:
    scenes: Array
    recipe: Recipe
    fits: tuple[Fit, ...] = ()


def restored(
    operator: Operator, planes: Array, sample: Array, method: str, seed: int, watch: Watch
) -> Restored:
    """The prior and its weight are chosen on one plane, the `sample`."""
    scale = _scale(operator.visible(first_guess(operator, sample)))
    recipe, fits, start = _chosen(operator, sample / scale, method, seed, watch)
    tick, scenes = _ticker(watch, len(planes) * recipe.rounds), []
    for plane in planes:
        watch.check()
        scenes.append(solve(operator, plane / scale, recipe, tick, start if len(planes) == 1 else None))
    return Restored(np.stack(scenes) * scale, recipe, fits)


def deblurred(kernel: Array, planes: Array, sample: Array, method: str, seed: int, watch: Watch) -> Restored:
    """In tiles that overlap, so that a large picture takes little memory and can be stopped at once."""
    scale, (rows, columns) = _scale(sample), sample.shape
    sample = busiest(sample, max(SAMPLE, 2 * max(kernel.shape))) / scale
    recipe, fits, _ = _chosen(Blur(sample.shape, kernel), sample, method, seed, watch)
    recipe = replace(recipe, rounds=FEWER_ROUNDS) if planes.size > MANY_PIXELS else recipe
    tiles = list(product(range(len(planes)), _spans(rows), _spans(columns)))
    tick, margin = _ticker(watch, len(tiles) * recipe.rounds), max(kernel.shape) + 8
    scenes = np.empty_like(planes)
    for at, down, across in tiles:
        watch.check()
        top, left = max(down.start - margin, 0), max(across.start - margin, 0)
        part = planes[at, top : down.stop + margin, left : across.stop + margin] / scale
        operator = Blur(part.shape, kernel)
        found = operator.visible(solve(operator, part, recipe, tick)) * scale
        scenes[at, down, across] = found[
            down.start - top : down.stop - top, across.start - left : across.stop - left
        ]
    return Restored(scenes, recipe, fits)


def window_on(picture: Array, side: int) -> tuple[slice, ...]:
    """Where it varies most."""
    starts = (np.unique(np.linspace(0, max(length - side, 0), 7).astype(int)) for length in picture.shape)
    windows = [(slice(top, top + side), slice(left, left + side)) for top, left in product(*starts)]
    return max(windows, key=lambda window: float(np.abs(np.diff(picture[window][::4, ::4])).mean()))


def busiest(picture: Array, side: int) -> Array:
    return picture[window_on(picture, side)]


def _chosen(
    operator: Operator, data: Array, method: str, seed: int, watch: Watch
) -> tuple[Recipe, tuple[Fit, ...], Array]:
    # Readings well below zero come from a scene that may be so too.
    positive = bool(np.iscomplexobj(data) or np.quantile(data, 0.05) > -0.15 * data.max())
    priors = [method] if method in PRIORS else PRIORS
    tuned = [by_holding_out(operator, data, Recipe(prior, 0, positive), seed, watch) for prior in priors]
    best = max(tuned, key=lambda one: one.fit.score)
    recipe = (
        direct_like(operator, data, best.scene, positive, watch) if method == "direct" else best.fit.recipe
    )
    return recipe, tuple(one.fit for one in tuned), best.scene


def _scale(scene: Array) -> float:
    low, high = span_of(scene)
    return high - low or 1.0


def _spans(length: int) -> list[slice]:
    edges = np.linspace(0, length, -(-length // TILE) + 1).astype(int)
    return [slice(int(start), int(stop)) for start, stop in pairwise(edges)]


def _ticker(watch: Watch, total: int) -> Callable[[], None]:
    rounds = count()
    return lambda: (
        watch.check() if (done := next(rounds)) % 10 else watch.report("Reconstructing", done, total)
    )
