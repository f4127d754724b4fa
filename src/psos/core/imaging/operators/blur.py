"""Convolution. The scene reaches past the frame, as light from outside it blurs into the picture."""

from functools import cached_property

import numpy as np
from scipy import fft, ndimage, signal

from psos.core.imaging.arrays import Array, binned
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.protocol import Instrument

SUBSAMPLES = 7


def kernel_of(instrument: Instrument, scale: float = 1) -> Array:
    """Odd on both sides, and with a sum of one."""
    width = instrument.width * scale
    reach = int(np.ceil({"gaussian": 3.5, "disc": 1}.get(instrument.spread, 0.5) * width))
    side = 2 * reach + 1
    if instrument.spread == "gaussian":
        line = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
        kernel = np.outer(line, line)
    elif instrument.spread == "box":
        line = (width / 2 + 0.5 - np.abs(np.arange(-reach, reach + 1))).clip(0, 1)
        kernel = np.outer(line, line)
    elif instrument.spread == "disc":
        places = (np.arange(side * SUBSAMPLES) + 0.5) / SUBSAMPLES - side / 2
        inside = (width - np.hypot(*np.meshgrid(places, places))) * SUBSAMPLES + 0.5
        kernel = binned(inside.clip(0, 1), SUBSAMPLES)
    else:
        kernel = _streak(width, np.radians(instrument.direction), reach + 1)
    return np.asarray(kernel / kernel.sum())


def _streak(length: float, turn: float, reach: int) -> Array:
    """A slanting line passes between pixels. Keys's cubic shares it out with no staircase and no widening."""
    along, places = np.linspace(-0.5, 0.5, 128 * reach)[:, None] * length, np.arange(-reach, reach + 1)
    down, across = np.abs(-along * np.sin(turn) - places), np.abs(along * np.cos(turn) - places)
    is_steep = abs(np.sin(turn)) > abs(np.cos(turn))
    main, aside = (down, across.clip(max=2)) if is_steep else (across, down.clip(max=2))
    cubic = np.where(aside < 1, (1.5 * aside - 2.5) * aside**2 + 1, -0.5 * (aside - 1) * (aside - 2) ** 2)
    kernel = cubic.T @ (main < 0.5)
    return np.asarray(kernel.T if is_steep else kernel)


def response(kernel: Array, shape: tuple[int, ...]) -> Array:
    rows, columns = ((np.arange(n) - n // 2) % size for n, size in zip(kernel.shape, shape, strict=True))
    padded = np.zeros(shape)
    np.add.at(padded, np.ix_(rows, columns), kernel)
    return np.asarray(fft.rfft2(padded).astype(np.complex64))


class Blur(Operator):
    direct_name = "Wiener filtering"
    strengths = tuple(np.geomspace(3, 1e-4, 14))

    def __init__(self, frame: tuple[int, ...], kernel: Array, fine_kernel: Array | None = None) -> None:
        self.kernel, self._fine_kernel, self.measured = kernel, fine_kernel, np.ones(frame, bool)
        sides = list(zip(frame, kernel.shape, strict=True))
        self.shape = tuple(fft.next_fast_len(side + spread - 1, real=True) for side, spread in sides)
        self._frame = tuple(slice(spread // 2, spread // 2 + side) for side, spread in sides)
        self._response = response(kernel, self.shape)

    def forward(self, scene: Array) -> Array:
        return self.visible(fft.irfft2(fft.rfft2(scene) * self._response, self.shape))

    def adjoint(self, data: Array) -> Array:
        padded = np.zeros(self.shape, data.dtype)
        padded[self._frame] = data
        return np.asarray(fft.irfft2(fft.rfft2(padded) * self._response.conj(), self.shape))

    def direct(self, data: Array, strength: float) -> Array:
        """Mirrored and faded at the edges, or they would ring."""
        margin = 2 * max(self.kernel.shape)
        pads = [
            (margin + inside.start, margin + side - inside.stop)
            for inside, side in zip(self._frame, self.shape, strict=True)
        ]
        wide = np.pad(data, pads, mode="symmetric")
        spread = response(self.kernel, wide.shape)
        fade = ndimage.uniform_filter(np.pad(np.ones(data.shape, data.dtype), pads), margin // 2)
        fade[tuple(slice(before, -after) for before, after in pads)] = 1
        wide = fade * wide + (1 - fade) * fft.irfft2(fft.rfft2(wide) * spread, wide.shape)
        rough = np.abs(response(np.array([[0, -1, 0], [-1, 4, -1], [0, -1, 0]]), wide.shape))
        inverse = spread.conj() / (np.abs(spread) ** 2 + float(strength) * rough)
        return np.asarray(fft.irfft2(fft.rfft2(wide) * inverse, wide.shape)[margin:-margin, margin:-margin])

    def measure(self, fine: Array) -> Array:
        if self._fine_kernel is None:
            return self.visible(signal.fftconvolve(binned(fine), self.kernel, mode="same"))
        return self.visible(binned(signal.fftconvolve(fine, self._fine_kernel, mode="same")))

    def visible(self, scene: Array) -> Array:
        return scene[self._frame]

    def least_weight(self, error: float) -> float:
        """A camera or JPEG makes neighbours share noise, which predicting rewards. Fitted on simulations."""
        return min(12 * error**2, 0.05 * error)

    def surrounded(self, picture: Array) -> Array:
        """A scene of which this is the visible part."""
        pads = [(at.start, side - at.stop) for at, side in zip(self._frame, self.shape, strict=True)]
        return np.pad(picture, pads, mode="edge")

    @cached_property
    def gain(self) -> float:
        return float(np.abs(self._response).max() ** 2)
