"""Photographs that ship with scikit-image. Those that served for tuning are left out."""

import numpy as np
from skimage import color, data, util

from psos.core.imaging.arrays import Array

PHOTOGRAPHS = ("chelsea", "coffee", "coins", "rocket", "immunohistochemistry", "brick")


def photograph(name: str) -> Array:
    picture = getattr(data, name)()
    return np.asarray(color.rgb2gray(picture) if picture.ndim == 3 else util.img_as_float(picture))


def part_of(name: str, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    whole = photograph(name)
    top, left = (random.integers(have - want + 1) for have, want in zip(whole.shape, shape, strict=True))
    return whole[top : top + shape[0], left : left + shape[1]]
