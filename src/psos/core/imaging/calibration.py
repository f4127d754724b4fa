"""Holds a model to a measurement of a known target: whether it fits, and which setting would."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize

from psos.core.imaging.arrays import Array, inner, rms
from psos.core.imaging.operators.blur import Blur
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.protocol import Instrument, Kind
from psos.progress import Watch

Build = Callable[[Instrument], Operator]
UNKNOWN: dict[Kind, str] = {
    "blur": "width",
    "tomography": "offset",
    "sensing": "offset",
    "spectral": "dispersion",
}
TOLERANCE = 0.025  # of the signal. Pixels alone leave a right model up to about half of this
HOPELESS = 0.6  # of the signal: a model that leaves so much explains too little to be trusted
ALIASING = 0.12  # of the finest detail that a blur lets through, which no model made of pixels can follow
STANDARD_ERRORS = 5
GRID = 17


@dataclass(frozen=True)
class Agreement:
    residual: Array
    left: float  # what the model leaves unexplained, as a share of the signal
    noise: float  # the part of that which looks like noise
    readings: int
    tolerance: float

    @property
    def misfit(self) -> float:
        return float(np.sqrt(max(self.left**2 - self.noise**2, 0)))

    @property
    def is_wrong(self) -> bool:
        chance = STANDARD_ERRORS * self.noise**2 * 2 / np.sqrt(self.readings)
        return bool(self.misfit > self.tolerance and self.misfit**2 > chance)

    @property
    def fits(self) -> bool:
        """A model can neither fit nor be shown wrong, if all that it leaves could be noise."""
        return not self.is_wrong and self.left < HOPELESS

    def beside(self, rival: "Agreement") -> "Agreement":
        """A misfit can look like noise, as behind a mask. What another model explains is none."""
        return replace(self, noise=min(self.noise, rival.left))


def agreement(operator: Operator, target: Array, data: Array) -> Agreement:
    """Gain and black level are fitted, as two files seldom share a scale."""
    counted = operator.measured
    if isinstance(operator, Blur) and target.shape != operator.shape:
        # What lay outside the target's picture blurred into the edge of the measurement.
        target, counted = operator.surrounded(target), np.zeros_like(counted)
        rows, columns = (min(k // 2, n // 4) for k, n in zip(operator.kernel.shape, data.shape, strict=True))
        counted[rows : data.shape[0] - rows, columns : data.shape[1] - columns] = True
    expected = operator.forward(target)
    expected, data = expected - expected[counted].mean(), data - data[counted].mean()
    gain = inner(expected[counted], data[counted]) / max(inner(expected[counted], expected[counted]), 1e-30)
    residual, signal = (data - max(gain, 0) * expected) * counted, max(rms(data[counted]), 1e-30)
    noise = operator.noise_in(residual) * np.sqrt(operator.measured.sum() / counted.sum())
    detail = max(rms(np.diff(expected, 2, axis)) for axis in (0, 1)) * isinstance(operator, Blur)
    tolerance = max(TOLERANCE, ALIASING * gain * detail / signal)
    left = rms(residual[counted]) / signal
    return Agreement(residual, left, float(noise / signal), int(counted.sum()), tolerance)


@dataclass(frozen=True)
class Calibration:
    instrument: Instrument
    curve: tuple[tuple[float, float], ...]  # each setting that was tried, with what it left unexplained
    is_at_limit: bool


def calibrate(
    instrument: Instrument, build: Build, target: Array, data: Array, watch: Watch, may_turn: bool = False
) -> Calibration:
    """If a motion blur `may_turn`, its direction is sought too."""
    name, side = UNKNOWN[instrument.kind], min(target.shape[-2:])
    widest = min(40, side / (10 if instrument.spread == "gaussian" else 4))
    grid = {
        "width": np.geomspace(0.3, widest, GRID),
        "offset": np.linspace(-1, 1, GRID) * min(side / 6, 200),
        "dispersion": np.linspace(0.1, 4, 3 * GRID),
    }[name]

    def sweep(start: Instrument, setting: str, values: Array) -> Calibration:
        """Coarsely, and then by Brent's method between the best value's neighbours."""

        def left(value: float) -> float:
            watch.check()
            return agreement(build(start.but(**{setting: float(value)})), target, data).left

        curve = tuple((float(value), left(value)) for value in values)
        best = min(range(len(values)), key=lambda at: curve[at][1])
        bounds = values[max(best - 1, 0)], values[min(best + 1, len(values) - 1)]
        found = float(optimize.minimize_scalar(left, bounds=bounds, options={"xatol": 2e-3}).x)
        is_at_limit = bool(min(found - values[0], values[-1] - found) < 0.01)
        return Calibration(start.but(**{setting: round(found, 2)}), curve, is_at_limit)

    if may_turn and instrument.kind == "blur" and instrument.spread == "motion":
        instrument = instrument.but(width=min(9, widest))
        for _ in range(2):
            turned = sweep(instrument, "direction", np.linspace(-10, 170, 19)).instrument
            instrument = sweep(turned, name, grid).instrument
    return sweep(instrument, name, grid)


def miscalibrated(instrument: Instrument, random: np.random.Generator) -> Instrument:
    """Off by 25 to 60% in width or dispersion, or by half a pixel to three in position."""
    name, way = UNKNOWN[instrument.kind], random.choice((-1.0, 1.0))
    value = getattr(instrument, name)
    value = (
        value + way * random.uniform(0.5, 3) if name == "offset" else value * random.uniform(1.25, 1.6) ** way
    )
    return instrument.but(**{name: round(float(value), 2)})
