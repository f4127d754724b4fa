"""The few things that every part does to arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
FINER = 2  # a simulated world has this many pixels along each of the model's


def binned(fine: Array, by: int = FINER) -> Array:
    """Averages blocks of pixels, as a sensor does."""
    *rest, rows, columns = fine.shape
    return np.asarray(fine.reshape(*rest, rows // by, by, columns // by, by).mean(axis=(-3, -1)))


def enlarged(coarse: Array, by: int = FINER) -> Array:
    return coarse.repeat(by, axis=-2).repeat(by, axis=-1)


def inner(one: Array, other: Array) -> float:
    """The real inner product. NumPy's own would start threads, which cost more than they save here."""
    return float((one.conj() * other).real.sum(dtype=np.float64))


def rms(values: Array) -> float:
    return float(np.sqrt(inner(values, values) / max(values.size, 1)))


def psnr(truth: Array, found: Array) -> float:
    """In decibels, for a truth between 0 and 1."""
    return float(-20 * np.log10(max(rms(found - truth), 1e-9)))
