"""What the solvers and the checks need of an instrument."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from psos.core.imaging.arrays import Array, rms


class Operator(ABC):
    """A linear map from real scenes to measurements. It keeps the precision of what it is given."""

    shape: tuple[int, ...]  # of a scene
    measured: Array  # which entries of a measurement hold anything
    direct_name: str
    strengths: tuple[float, ...]  # worth trying for `direct`, from smoothest to sharpest

    @abstractmethod
    def forward(self, scene: Array) -> Array: ...

    @abstractmethod
    def adjoint(self, data: Array) -> Array: ...

    @abstractmethod
    def direct(self, data: Array, strength: float) -> Array:
        """A scene, in one pass."""

    @abstractmethod
    def measure(self, fine: Array) -> Array:
        """From a finer scene and by other code than `forward`, so that no test inverts its own model."""

    def visible(self, scene: Array) -> Array:
        return scene

    def shown(self, data: Array) -> Array:
        return data

    def noise_in(self, residual: Array) -> float:
        """A smooth misfit all but vanishes from the finest chequer pattern, and white noise does not."""
        return rms(np.diff(np.diff(residual, axis=0), axis=1)) / 2

    def least_weight(self, error: float) -> float:
        """Of total variation, where readings are predicted with this error."""
        return 0.0

    @cached_property
    def gain(self) -> float:
        """A bound on the squared norm, for an operator with no negative entry."""
        return float(self.adjoint(self.forward(np.ones(self.shape, np.float32))).max())
