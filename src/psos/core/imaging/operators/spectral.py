"""A coded-aperture snapshot: a mask, then a prism that shifts each band, then one grey sensor."""

import numpy as np
from scipy import ndimage

from psos.core.imaging.arrays import FINER, Array, binned, enlarged
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.protocol import Instrument

SOFTNESS = 0.35  # of real optics, in fine pixels. The model knows nothing of it


def aperture_of(instrument: Instrument, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    noise = random.random(shape)
    if instrument.pattern == "spaced":  # holes keep apart from their neighbours
        noise = noise - ndimage.gaussian_filter(noise, 0.8)
    elif instrument.pattern == "stripes":
        noise = np.broadcast_to(noise[0], shape)
    share = {"sparse": 0.25, "dense": 0.75}.get(instrument.pattern, 0.5)
    return np.asarray(noise <= np.quantile(noise, share), np.float32)


class Spectral(Operator):
    """Scenes are bands by rows by columns."""

    direct_name = "normalised back-projection"
    strengths = (5.0, 3.5, 2.5, 1.8, 1.2, 0.8)

    def __init__(self, aperture: Array, bands: int, dispersion: float, sensor: int = 0) -> None:
        self.aperture, self.shape = aperture.astype(np.float32), (bands, *aperture.shape)
        self._shifts, self._columns = np.arange(bands) * dispersion, aperture.shape[1]
        self._sensor = sensor or self._columns + int(np.ceil(self._shifts[-1]))
        self._room = max(self._sensor, self._columns + int(self._shifts[-1]) + 1)
        self.measured = np.ones((aperture.shape[0], self._sensor), bool)
        self._taps = [
            (band, slice(int(shift) + step, int(shift) + step + self._columns), float(weight))
            for band, shift in enumerate(self._shifts)
            for step, weight in enumerate((1 - shift % 1, shift % 1))
            if weight
        ]

    def forward(self, scene: Array) -> Array:
        data, coded = np.zeros((self.shape[1], self._room), scene.dtype), scene * self.aperture
        for band, columns, weight in self._taps:
            data[:, columns] += weight * coded[band]
        return data[:, : self._sensor]

    def adjoint(self, data: Array) -> Array:
        scene, wide = np.zeros(self.shape, data.dtype), np.pad(data, ((0, 0), (0, self._room - self._sensor)))
        for band, columns, weight in self._taps:
            scene[band] += weight * wide[:, columns]
        return np.asarray(scene * self.aperture)

    def direct(self, data: Array, strength: float) -> Array:
        """Shares each reading among the bands that reach it, and fills in what the mask hid."""
        reaching = self.forward(np.ones(self.shape, data.dtype))
        shared, seen = (
            ndimage.gaussian_filter(self.adjoint(part), (0, strength, strength))
            for part in (data / reaching.clip(1e-3), np.ones_like(data))
        )
        return np.asarray(shared / seen.clip(1e-6))

    def measure(self, fine: Array) -> Array:
        coded = np.pad(
            fine * enlarged(self.aperture), ((0, 0), (0, 0), (0, (self._room - self._columns) * FINER))
        )
        moved = [
            ndimage.shift(band, (0, shift * FINER), order=1, mode="grid-constant")
            for band, shift in zip(coded, self._shifts, strict=True)
        ]
        return binned(ndimage.gaussian_filter(np.sum(moved, axis=0), SOFTNESS))[:, : self._sensor]
