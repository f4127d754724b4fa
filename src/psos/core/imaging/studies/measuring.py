"""Simulates what an instrument would record of the owner's picture, or of a random scene."""

import posixpath

import numpy as np

from psos.core.imaging import figures
from psos.core.imaging.arrays import Array, binned, enlarged
from psos.core.imaging.operators.blur import Blur
from psos.core.imaging.operators.building import operator_of, optics_of
from psos.core.imaging.pictures import Picture
from psos.core.imaging.protocol import KINDS, Instrument
from psos.core.imaging.simulation import TESTING, in_a_disc, noisy, scenes
from psos.core.imaging.studies.experiment import SPECIMENS, own_scene
from psos.core.imaging.studies.measurement import LARGEST_SCENE
from psos.core.imaging.studies.notebook import Notebook, Result, Verdict
from psos.errors import PsosError

ENDINGS = {"blur": "blurred", "tomography": "sinogram", "sensing": "frequencies", "spectral": "snapshot"}
OPTICS = {"tomography": "angles", "spectral": "mask"}


def simulate(book: Notebook) -> Verdict:
    protocol, instrument = book.protocol, book.protocol.instrument
    picture = own_scene(book) or _random_scene(book)
    if np.iscomplexobj(picture.values) or picture.values.size > LARGEST_SCENE:
        raise PsosError(
            f"A scene to simulate holds up to {LARGEST_SCENE:,} real values. Crop {picture.name}."
        )
    instrument, planes = _staged(book, picture)
    frame, random = planes.shape[-2:], np.random.default_rng(protocol.seed)
    operator, taken = operator_of(instrument, frame, book.watch, protocol.seed), []
    for done, plane in enumerate(planes):
        book.watch.report("Simulating", done, len(planes))
        scene = operator.surrounded(plane) if isinstance(operator, Blur) else plane
        taken.append(noisy(operator, operator.measure(enlarged(scene)), protocol.noise, random))
    data, is_blur = np.stack(taken), instrument.kind == "blur"
    stem, suffix = posixpath.splitext(picture.name)
    laid_out = (data[0], False) if instrument.kind == "spectral" else picture.laid_out(data, is_blur)
    is_kept = is_blur and suffix.lower() in (".png", ".tif", ".tiff")
    book.results.append(
        Result(f"{stem}-{ENDINGS[instrument.kind]}", suffix.lower() if is_kept else ".npy", *laid_out)
    )
    if instrument.kind == "spectral" or (instrument.kind == "tomography" and instrument.pattern):
        optics = optics_of(instrument, frame, protocol.seed)
        book.results.append(Result(f"{stem}-{OPTICS[instrument.kind]}", ".npy", optics))
    if not protocol.file:
        book.results.append(Result(stem, ".npy", np.squeeze(planes)))
    at = len(planes) // 2
    book.note("Result", figure=figures.strip({"Scene": planes[at], "Measured": operator.shown(data[at])}))
    what = protocol.file or "a random scene"
    return (
        f"Simulated {KINDS[instrument.kind]} of {what}",
        f"I simulated {instrument} on {what}, with {protocol.noise * 100:g}% noise.",
    )


def _random_scene(book: Notebook) -> Picture:
    protocol, instrument = book.protocol, book.protocol.instrument
    shape = (*[instrument.bands] * (instrument.kind == "spectral"), protocol.size, protocol.size)
    (fine,) = scenes(shape, (protocol.seed, TESTING), 1, book.watch)
    return Picture.of("scene.npy", binned(in_a_disc(fine) if instrument.kind in SPECIMENS else fine))


def _staged(book: Notebook, picture: Picture) -> tuple[Instrument, Array]:
    """The scenes, as the instrument takes them."""
    instrument, planes = book.protocol.instrument, picture.planes
    if instrument.kind == "spectral":
        cube = picture.cube if book.protocol.file else planes
        if not 2 <= len(cube) <= 64:
            raise PsosError(f"A hyperspectral scene has 2 to 64 bands, and {picture.name} has {len(cube)}.")
        return instrument.but(bands=len(cube)), cube[None]
    if instrument.kind != "tomography":
        return instrument, planes
    _, rows, columns = planes.shape
    down, across = np.nonzero(planes.any(axis=0))
    reach = np.hypot(down - rows // 2, across - columns // 2).max(initial=0)
    side = max(rows, columns) if reach <= max(rows, columns) // 2 else 2 * int(reach + 1) + 1
    if (side, side) != (rows, columns):
        book.assumed.append(
            f"The picture lies in a field of {side} × {side} px, so that every angle sees it all."
        )
    pads = [(side // 2 - length // 2, side - length - side // 2 + length // 2) for length in (rows, columns)]
    return instrument, np.pad(planes, [(0, 0), *pads])
