"""A simulated instrument, with scenes to fit on and others to test on."""

from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Self

import numpy as np
from PIL import Image, ImageOps

from psos.core.imaging.arrays import FINER, Array
from psos.core.imaging.operators.building import operator_of
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.operators.tomography import MOST_RAYS
from psos.core.imaging.pictures import Picture
from psos.core.imaging.protocol import Instrument
from psos.core.imaging.simulation import FITTING, TESTING, Shot, scenes, shot_of
from psos.core.imaging.studies.notebook import Notebook
from psos.errors import PsosError
from psos.text.counting import counted

SPECIMENS = ("tomography", "sensing")


def simulated(book: Notebook, instrument: Instrument) -> Operator:
    size = book.protocol.size
    if instrument.kind == "tomography" and size**2 * instrument.angles > MOST_RAYS:
        raise PsosError(f"At {size} pixels, the limit is {MOST_RAYS // size**2:,} angles.")
    return operator_of(instrument, (size, size), book.watch, book.protocol.seed)


@dataclass(frozen=True)
class Experiment:
    operator: Operator
    fitting: list[Shot]
    testing: list[Shot]

    @classmethod
    def of(cls, book: Notebook, instrument: Instrument, own: Picture | None = None) -> Self:
        """The owner's `own` picture takes the place of the scenes to test on."""
        protocol, operator = book.protocol, simulated(book, instrument)

        def taken(stream: int) -> list[Shot]:
            random = np.random.default_rng([protocol.seed, stream, 0])
            made = scenes(operator.shape, (protocol.seed, stream), protocol.scenes, book.watch)
            chosen = [_as_scene(own, operator.shape)] if own and stream == TESTING else made
            is_specimen = instrument.kind in SPECIMENS
            return [shot_of(operator, fine, is_specimen, protocol.noise, random) for fine in chosen]

        return cls(operator, taken(FITTING), taken(TESTING))


def _as_scene(picture: Picture, shape: tuple[int, ...]) -> Array:
    if len(shape) == 3 and len(picture.cube) != shape[0]:
        raise PsosError(f"{picture.name} has {len(picture.cube)} bands, and the instrument has {shape[0]}.")
    planes = picture.cube if len(shape) == 3 else [picture.grey]
    size = shape[-1] * FINER, shape[-2] * FINER
    scene = np.stack([np.asarray(ImageOps.fit(Image.fromarray(plane.real), size)) for plane in planes])
    if not np.ptp(scene):
        raise PsosError(f"{picture.name} is blank.")
    return np.asarray(np.squeeze((scene - scene.min()) / np.ptp(scene)))


def own_scene(book: Notebook) -> Picture | None:
    return book.picture(book.protocol.file) if book.protocol.file else None


def setting(book: Notebook) -> str:
    protocol = book.protocol
    count, size = protocol.scenes, protocol.size
    tested = f"{protocol.file}, scaled to that size" if protocol.file else f"{count} others"
    return (
        f"Fitted on {counted(count, 'random scene')} of {size} × {size} pixels, and tested on "
        f"{tested}, with {protocol.noise * 100:g}% noise. Measurements come from a grid twice as fine as the "
        "model's. PSNR compares a result with the truth, and higher is better."
    )


def spread(decibels: list[float], sign: str = "") -> str:
    """The mean, with its standard error."""
    error = f" ± {stdev(decibels) / len(decibels) ** 0.5:.1f}" if len(decibels) > 1 else ""
    return f"{fmean(decibels):{sign}.1f}{error}"
