"""From an instrument's description to its operator."""

import numpy as np

from psos.core.imaging.arrays import FINER, Array
from psos.core.imaging.operators.blur import Blur, kernel_of
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.operators.sensing import Sensing, samples_of
from psos.core.imaging.operators.spectral import Spectral, aperture_of
from psos.core.imaging.operators.tomography import Tomography, angles_of
from psos.core.imaging.protocol import Instrument
from psos.progress import Watch


def optics_of(instrument: Instrument, frame: tuple[int, ...], seed: int) -> Array:
    """Its kernel, angles, samples or aperture."""
    random = np.random.default_rng(seed)
    match instrument.kind:
        case "blur":
            return kernel_of(instrument)
        case "tomography":
            return angles_of(instrument, random)
        case "sensing":
            return samples_of(instrument, frame, random)
        case "spectral":
            return aperture_of(instrument, frame, random)


def operator_of(
    instrument: Instrument,
    frame: tuple[int, ...],
    watch: Watch,
    seed: int = 0,
    optics: Array | None = None,
    sensor: int = 0,
) -> Operator:
    """`frame` is the rows and columns of the scene that is seen. Measured `optics` replace described ones."""
    own = optics_of(instrument, frame, seed) if optics is None else optics
    match instrument.kind:
        case "blur":
            return Blur(frame, own, kernel_of(instrument, FINER) if optics is None else None)
        case "tomography":
            return Tomography(frame[0], own, instrument.offset, watch)
        case "sensing":
            return Sensing(own, instrument.offset)
        case "spectral":
            return Spectral(own, instrument.bands, instrument.dispersion, sensor)
