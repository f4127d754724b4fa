"""What is believed of scenes before any measurement. Each prior is given by its proximal step."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import fft

from psos.core.imaging.arrays import Array

Step = Callable[[Array], Array]
BANDS = 0.3  # the weight of a change from band to band, beside one from pixel to pixel
DUAL_STEPS = 3  # few will do, as each call starts where the last one ended


def gradient(scene: Array) -> Array:
    slopes = np.zeros((scene.ndim, *scene.shape), scene.dtype)
    for axis in range(scene.ndim):
        along = scene.swapaxes(0, axis)
        np.subtract(along[1:], along[:-1], out=slopes[axis].swapaxes(0, axis)[:-1])
    return slopes


def divergence(slopes: Array) -> Array:
    """The negative adjoint of `gradient`."""
    scene = np.zeros(slopes.shape[1:], slopes.dtype)
    for axis, slope in enumerate(slopes):
        along, inside = scene.swapaxes(0, axis), slope.swapaxes(0, axis)[:-1]
        along[:-1] += inside
        along[1:] -= inside
    return scene


def total_variation(shape: tuple[int, ...], weight: float) -> Step:
    """Scenes have few edges. Solved in the dual, after Chambolle (2004)."""
    dual = np.zeros((len(shape), *shape), np.float32)
    bands, stride = len(shape) - 2, 1 / (2.5 * len(shape))

    def step(scene: Array) -> Array:
        nonlocal dual
        for _ in range(DUAL_STEPS):
            dual += gradient((scene + divergence(dual)) * stride)
            lengths = np.sqrt((dual[bands:] ** 2).sum(axis=tuple(range(bands + 1))))
            dual[bands:] *= weight / np.maximum(lengths, weight)  # bands share their edges
            dual[:bands] /= 1 + stride / (weight * BANDS)  # and spectra are smooth
        return np.asarray(scene + divergence(dual))

    return step


def smoothness(shape: tuple[int, ...], weight: float) -> Step:
    """Scenes change slowly: Tikhonov's penalty on the gradient, which the cosine transform diagonalises."""
    along = [2 - 2 * np.cos(np.pi * np.arange(side) / side) for side in shape]
    roughness = reduce(np.add.outer, [*(BANDS * bands for bands in along[:-2]), *along[-2:]])
    damping = (1 / (1 + weight * roughness)).astype(np.float32)
    return lambda scene: np.asarray(fft.idctn(fft.dctn(scene) * damping))


PRIORS = {"smooth": smoothness, "tv": total_variation}
WEIGHTS = {"smooth": tuple(np.geomspace(1, 1e-5, 11)), "tv": tuple(np.geomspace(3e-2, 1e-6, 11))}
