"""Parallel-beam projection by Joseph's method. As in scikit-image, a sinogram has a column for each angle."""

from functools import cached_property

import numpy as np
from scipy import fft, sparse

from psos.core.imaging.arrays import FINER, Array
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.protocol import Instrument
from psos.progress import Watch

MOST_RAYS = 40_000_000  # pixels times angles. Each takes 16 bytes in the matrix
BLOCK_RAYS = 1_000_000
ALIASING = 0.35  # of the back-projected error; fitted on simulated scenes
GOLDEN = (5**0.5 - 1) / 2


def angles_of(instrument: Instrument, random: np.random.Generator) -> Array:
    steps = np.arange(count := instrument.angles)
    shares = {"golden": steps * GOLDEN % 1, "random": random.random(count), "narrow": steps / count * 2 / 3}
    return np.sort(shares.get(instrument.pattern, steps / count)) * instrument.arc


class Tomography(Operator):
    """The scene is the disc that the detector sweeps."""

    direct_name = "filtered back-projection"
    strengths = (3.0, 2.2, 1.6, 1.2, 0.9, 0.7, 0.5, 0.3, 0.0)

    def __init__(self, size: int, degrees: Array, offset: float, watch: Watch) -> None:
        self.shape, self.measured = (size, size), np.ones((size, len(degrees)), bool)
        self._size, self._turns, self._watch = size, np.radians(degrees), watch
        self._axis = size // 2 + offset
        down, across = np.indices(self.shape) - size // 2
        self._disc = np.hypot(down, across) <= size // 2
        self._down, self._across = down[self._disc], across[self._disc]
        self.can_iterate = len(self._down) * len(degrees) <= MOST_RAYS

    def forward(self, scene: Array) -> Array:
        inside = scene[self._disc]
        columns = [rays.T @ inside for rays in self._blocks]
        return np.concatenate(columns).reshape(-1, self._size).T

    def adjoint(self, data: Array) -> Array:
        scene, flat = np.zeros(self.shape, data.dtype), data.T.ravel()
        parts = np.split(flat, np.cumsum([rays.shape[1] for rays in self._blocks])[:-1])
        scene[self._disc] = sum(rays @ part for rays, part in zip(self._blocks, parts, strict=True))
        return scene

    def direct(self, data: Array, strength: float) -> Array:
        """The ramp is made in space, where it leaves no offset. `strength` is the sigma of its window."""
        length = fft.next_fast_len(2 * self._size, real=True)
        lags = np.minimum(np.arange(length), length - np.arange(length))
        ramp = fft.rfft(np.where(lags % 2, -1 / (np.pi * lags.clip(1)) ** 2, (lags == 0) / 4)).real
        window = np.exp(-2 * (np.pi * strength * fft.rfftfreq(length)) ** 2)
        filtered = fft.irfft(fft.rfft(data.T, length) * ramp * window, length)[:, : self._size]
        inside = np.zeros(len(self._down))
        for turn, share, row in zip(self._turns, self._shares(), filtered, strict=True):
            self._watch.check()
            inside += share * np.interp(self._places(turn), np.arange(self._size), row, 0, 0)
        scene = np.zeros(self.shape, data.dtype)
        scene[self._disc] = inside
        return scene

    def measure(self, fine: Array) -> Array:
        """Each small pixel is shared between the two nearest of a finer detector's cells."""
        down, across = ((at + 0.5) / FINER - 0.5 - self._size // 2 for at in np.nonzero(fine))
        mass, cells, columns = fine[fine != 0] / FINER**2, self._size * FINER, []
        for turn in self._turns:
            self._watch.check()
            place = (across * np.cos(turn) - down * np.sin(turn) + self._axis + 0.5) * FINER + 0.5
            cell, part = np.divmod(place.clip(0, cells + 1), 1)
            near = cell.astype(int)
            hits = np.bincount(near, mass * (1 - part), cells + 3) + np.bincount(
                near + 1, mass * part, cells + 3
            )
            columns.append(hits[1 : cells + 1].reshape(-1, FINER).sum(axis=1))
        return np.stack(columns, axis=1)

    def least_weight(self, error: float) -> float:
        """Sharp edges alias alike in neighbouring readings, so predicting them rewards fitting that too."""
        return float(ALIASING * error / (self._size * np.sqrt(len(self._turns))))

    def _places(self, turn: Array) -> Array:
        places = np.multiply.outer(self._across, np.cos(turn)) - np.multiply.outer(self._down, np.sin(turn))
        return np.asarray(places + self._axis)

    def _shares(self) -> Array:
        """The part of the half turn that each angle stands for. A wide gap is left empty."""
        folded = self._turns % np.pi
        order = np.argsort(folded)
        gaps = np.diff(folded[order], append=folded[order[0]] + np.pi).clip(max=4 * np.pi / len(order))
        return np.asarray(((gaps + np.roll(gaps, 1)) / 2)[np.argsort(order)])

    @cached_property
    def _blocks(self) -> list[sparse.csr_array]:
        """The adjoint's matrix, a few angles at a time."""
        step = max(1, BLOCK_RAYS // len(self._down))
        return [self._block(self._turns[at : at + step]) for at in range(0, len(self._turns), step)]

    def _block(self, turns: Array) -> sparse.csr_array:
        self._watch.check()
        places = self._places(turns)[..., None]
        cells = np.floor(places) + np.arange(2)
        width = np.maximum(np.abs(np.cos(turns)), np.abs(np.sin(turns)))[:, None]
        weights = (1 - np.abs(places - cells) / width).clip(0) / width * ((cells >= 0) & (cells < self._size))
        columns = cells.clip(0, self._size - 1) + self._size * np.arange(len(turns))[:, None]
        starts = np.arange(len(places) + 1, dtype=np.int32) * 2 * len(turns)
        parts = (weights.astype(np.float32).ravel(), columns.astype(np.int32).ravel(), starts)
        return sparse.csr_array(parts, shape=(len(places), self._size * len(turns)))
