"""Random scenes, and noisy measurements of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy import ndimage

from psos.core.imaging.arrays import FINER, Array, binned, psnr, rms
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.solvers import Fit, Recipe, fit, solve
from psos.progress import Watch

FITTING, TESTING = 1, 2  # streams of random numbers, so that no scene serves for both
SHAPES = 60


def scene_of(shape: tuple[int, ...], random: np.random.Generator) -> Array:
    """Shaded ellipses and blocks that hide each other, each with a spectrum if there are bands."""
    *bands, rows, columns = shape
    down, across = np.ogrid[-1 : 1 : rows * 1j, -1 : 1 : columns * 1j]
    wavelengths = np.linspace(0, 1, bands[0] if bands else 1)[:, None]
    scene = np.full((len(wavelengths), rows, columns), 0.3)
    for radius in np.geomspace(0.7, 0.04, SHAPES):
        y, x, turn, slope = random.uniform(-1, 1, 4) * (0.9, 0.9, np.pi, 0.12)
        along = ((across - x) * np.cos(turn) + (down - y) * np.sin(turn)) / radius
        aside = ((down - y) * np.cos(turn) - (across - x) * np.sin(turn)) / radius * random.uniform(1, 3)
        inside = np.maximum(abs(along), abs(aside)) < 1 if random.random() < 0.3 else along**2 + aside**2 < 1
        spectrum = 0.3 + 0.7 * np.exp(-(((wavelengths - random.random()) / 0.45) ** 2)) if bands else 1
        scene[:, inside] = (random.uniform(0.1, 0.95) + slope * along[inside]) * spectrum
    grain = ndimage.gaussian_filter(random.normal(size=(rows, columns)), rows / 80)
    return np.asarray((scene + 0.015 * grain / grain.std()).clip(0, 1).reshape(shape))


def in_a_disc(fine: Array) -> Array:
    """As a specimen lies inside the field of view."""
    down, across = np.ogrid[-1 : 1 : fine.shape[0] * 1j, -1 : 1 : fine.shape[1] * 1j]
    return np.asarray(fine * (np.hypot(down, across) < 0.88))


def noisy(operator: Operator, clean: Array, noise: float, random: np.random.Generator) -> Array:
    grain = random.normal(size=clean.shape)
    if np.iscomplexobj(clean):
        grain = (grain + 1j * random.normal(size=clean.shape)) / np.sqrt(2)
    data = (clean + noise * rms(clean) * grain) * operator.measured
    return np.asarray(data, np.complex64 if np.iscomplexobj(data) else np.float32)


@dataclass(frozen=True)
class Shot:
    truth: Array  # a whole scene, on the model's grid
    data: Array


def scenes(shape: tuple[int, ...], seed: Sequence[int], count: int, watch: Watch) -> Iterator[Array]:
    """On the finer grid."""
    *bands, rows, columns = shape
    for number in range(1, count + 1):
        watch.check()
        yield scene_of((*bands, rows * FINER, columns * FINER), np.random.default_rng([*seed, number]))


def shot_of(
    operator: Operator, fine: Array, is_specimen: bool, noise: float, random: np.random.Generator
) -> Shot:
    fine = in_a_disc(fine) if is_specimen else fine
    return Shot(binned(fine).astype(np.float32), noisy(operator, operator.measure(fine), noise, random))


def quality(operator: Operator, shot: Shot, found: Array) -> float:
    return psnr(operator.visible(shot.truth), operator.visible(found))


def qualities(operator: Operator, taken: Sequence[Shot], recipe: Recipe, watch: Watch) -> list[float]:
    watch.check()
    return [quality(operator, shot, solve(operator, shot.data, recipe, watch.check)) for shot in taken]


def fitted(operator: Operator, taken: Sequence[Shot], method: str, watch: Watch) -> Fit:
    """The weight that recovers these scenes best."""
    return fit(operator, Recipe(method, 0), lambda trial: fmean(qualities(operator, taken, trial, watch)))
