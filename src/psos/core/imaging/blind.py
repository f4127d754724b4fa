"""What a picture alone tells of its blur. It is less sure than a calibration."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal

from psos.core.imaging.arrays import Array
from psos.core.imaging.operators.blur import kernel_of, response
from psos.core.imaging.protocol import Instrument
from psos.progress import Watch

TILE, MOST_TILES_ALONG, ROUNDS = 64, 12, 10
SLOPES = np.array([[2.0], [2.5], [3.0]])  # the power of natural scenes falls with frequency by about these
WIDTHS = {"gaussian": (0.4, 7.0), "disc": (1.0, 12.0), "motion": (3.0, 30.0), "box": (3.0, 20.0)}
# The shapes that are tried unasked, and the lead that each needs: a scene's own grain can look like either.
MARGINS = {"gaussian": 0, "disc": 0.03, "motion": 0.1}


def blur_in(picture: Array, given: Instrument, stated: Sequence[str], watch: Watch) -> Instrument:
    """The blur that best turns a natural scene's spectrum into this one's, by Whittle's likelihood."""
    side = min(TILE, *picture.shape)
    steps = [max(side // 2, (length - side) // MOST_TILES_ALONG) for length in picture.shape]
    tiles = sliding_window_view(picture, (side, side))[:: steps[0], :: steps[1]].reshape(-1, side, side)
    window = np.outer(*[signal.windows.hann(side, sym=False)] * 2)
    power = (np.abs(fft.rfft2((tiles - tiles.mean(axis=(1, 2), keepdims=True)) * window)) ** 2).mean(axis=0)
    radius = np.hypot(fft.fftfreq(side)[:, None], fft.rfftfreq(side))
    used = radius > 1.5 / side
    power, scenes = power[used] / (power[used].mean() + 1e-30) + 1e-9, radius[used] ** -SLOPES
    weights = 1 / radius[used] / (1 / radius[used]).sum()  # or the many high frequencies would decide alone
    # White noise, and the softer sort that cameras and JPEG leave.
    noises = np.quantile(power, 0.1) * np.exp(-np.array([[[0]], [[20]]]) * (radius[used] ** 2 - 0.1))
    leak = fft.irfft2(np.abs(fft.rfft2(window)) ** 2, (side, side))

    def cost(blur: Instrument) -> float:
        watch.check()
        passed = np.abs(response(kernel_of(blur), (side, side))) ** 2
        seen = scenes * fft.rfft2(fft.irfft2(passed, (side, side)) * leak / leak[0, 0]).real[used].clip(1e-12)
        parts = np.stack(
            [seen / seen.mean(axis=1, keepdims=True), *np.broadcast_to(noises, (2, *seen.shape))]
        )
        for _ in range(ROUNDS):
            trust = parts * weights / (model := parts.sum(axis=0))
            parts *= (trust * (power / model)).sum(axis=2, keepdims=True) / trust.sum(axis=2, keepdims=True)
        model = parts.sum(axis=0)
        likelihood = (weights * (np.log(model) + power / model)).sum(axis=1).min()
        return float(likelihood + MARGINS.get(blur.spread, 0))

    rough = min(_candidates(given, stated), key=cost)
    turns = (0,) if rough.spread != "motion" or "direction" in stated else range(-4, 5, 2)
    scales = (1.0,) if "width" in stated else np.geomspace(0.88, 1.14, 9)
    near = (
        rough.but(width=round(rough.width * float(s), 2), direction=rough.direction + t)
        for s in scales
        for t in turns
    )
    return min(near, key=cost)


def _candidates(given: Instrument, stated: Sequence[str]) -> Iterator[Instrument]:
    for spread in [given.spread] if {"spread", "width"} & {*stated} else MARGINS:
        is_turned = spread == "motion" and "direction" not in stated
        for width in [given.width] if "width" in stated else np.geomspace(*WIDTHS[spread], 20):
            for direction in range(0, 180, 10) if is_turned else [given.direction]:
                yield given.but(spread=spread, width=float(width), direction=float(direction))
