"""Compressed sensing: some of a real scene's spatial frequencies, with the lowest in the middle."""

from functools import cached_property

import numpy as np
from scipy import fft, ndimage

from psos.core.imaging.arrays import FINER, Array, rms
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.protocol import Instrument


def _frequencies(shape: tuple[int, ...]) -> tuple[Array, ...]:
    return tuple(np.meshgrid(*(fft.fftshift(fft.fftfreq(side)) for side in shape), indexing="ij"))


def samples_of(instrument: Instrument, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    """Every pattern has the same number of samples, and the mean among them."""
    down, across = _frequencies(shape)
    radius, spokes = np.hypot(down, across), max(2, round(instrument.share * min(shape)))
    turn = np.arctan2(down, across) * spokes / np.pi
    rank = {
        "random": random.random(shape),
        "radial": radius * np.abs(turn - turn.round()),
        "rows": random.random((shape[0], 1)) * down**2 + 1e-12 * radius,
        "centre": radius,
    }.get(instrument.pattern, random.random(shape) * radius**2)
    order = np.where(radius == 0, -1, rank).argsort(axis=None, kind="stable").argsort().reshape(shape)
    return np.asarray(order < round(instrument.share * radius.size))


def _spectrum(scene: Array) -> Array:
    return np.asarray(fft.fftshift(fft.fft2(scene, norm="ortho")))


class Sensing(Operator):
    direct_name = "zero filling"
    strengths = (2.0, 1.4, 1.0, 0.7, 0.5, 0.3, 0.0)

    def __init__(self, samples: Array, offset: float = 0) -> None:
        """`offset` moves the scene sideways, as a delay in the readout does."""
        self.shape, self.measured = samples.shape, samples
        self._down, self._across = _frequencies(samples.shape)
        self._weights = (samples * np.exp(-2j * np.pi * offset * self._across)).astype(np.complex64)

    def forward(self, scene: Array) -> Array:
        return np.asarray(_spectrum(scene) * self._weights)

    def adjoint(self, data: Array) -> Array:
        return np.asarray(fft.ifft2(fft.ifftshift(data * self._weights.conj()), norm="ortho").real)

    def direct(self, data: Array, strength: float) -> Array:
        """A sample of a real scene gives the opposite frequency too, and neither may count twice."""
        own = fft.ifftshift(self.measured).astype(np.float32)
        counted = (own + np.roll(own[::-1, ::-1], 1, axis=(0, 1))) / 2
        scene = self.adjoint(data / fft.fftshift(counted.clip(0.5)))
        return np.asarray(ndimage.gaussian_filter(scene, strength))

    def measure(self, fine: Array) -> Array:
        """The finer scene's own spectrum, as far as the instrument reaches."""
        starts = [wide // 2 - side // 2 for wide, side in zip(fine.shape, self.shape, strict=True)]
        middle = _spectrum(fine)[tuple(slice(at, at + n) for at, n in zip(starts, self.shape, strict=True))]
        centring = np.exp(1j * np.pi * (1 - 1 / FINER) * (self._down + self._across))
        return np.asarray(middle / FINER * centring * self._weights)

    def shown(self, data: Array) -> Array:
        return np.asarray(np.log1p(np.abs(data) / (np.median(np.abs(data[self.measured])) + 1e-12)))

    def noise_in(self, residual: Array) -> float:
        """Scenes, and so misfits, are faint at the highest frequencies."""
        radius = np.hypot(self._down, self._across)[self.measured]
        return rms(residual[self.measured][radius >= np.quantile(radius, 0.75)])

    @cached_property
    def gain(self) -> float:
        return 1.0
