"""An owner's measurement, with the instrument as they describe it or as the data suggest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import fft

from psos.core.imaging import sinograms
from psos.core.imaging.arrays import Array, rms
from psos.core.imaging.operators.building import operator_of, optics_of
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.pictures import Picture
from psos.core.imaging.protocol import KINDS, Instrument, Kind
from psos.core.imaging.studies.notebook import Notebook
from psos.errors import PsosError
from psos.progress import Watch

LARGEST_SCENE = 2048**2  # of one that is recovered whole, as all but blurred ones are
LARGEST_KERNEL = 255
UNSTEADY = 0.15


@dataclass(frozen=True)
class Measurement:
    picture: Picture
    planes: Array  # laid out as the operator expects
    instrument: Instrument
    optics: Array | None = None

    @property
    def plane(self) -> Array:
        """The one that stands for all."""
        fullest = np.abs(self.planes[:, ::4, ::4]).std(axis=(1, 2))
        return np.asarray(self.planes[fullest.argmax()])

    def operator(self, watch: Watch, instrument: Instrument | None = None) -> Operator:
        frame = self.planes.shape[1:]
        if self.instrument.kind == "spectral" and self.optics is not None:
            frame = self.optics.shape
        return operator_of(instrument or self.instrument, frame, watch, 0, self.optics, self.planes.shape[2])


def measurement(book: Notebook, picture: Picture) -> Measurement:
    instrument = book.protocol.instrument
    if "kind" not in book.protocol.stated:
        instrument = instrument.but(kind=_kind_of(picture, book))
        book.assumed.append(f"For {picture.name}, the instrument is {KINDS[instrument.kind]}.")
    if np.iscomplexobj(picture.values) != (instrument.kind == "sensing"):
        raise PsosError(
            f"{picture.name} does not fit: compressed sensing, and nothing else, takes complex frequencies, "
            "with zeros where none was sampled. To make such a file from a picture, ask me to simulate it."
        )
    if (picture.planes == picture.planes[:, :1, :1]).all():
        raise PsosError(f"{picture.name} is blank: every pixel is the same.")
    read = READERS[instrument.kind](book, Measurement(picture, picture.planes, instrument))
    rows, columns = read.planes.shape[1:]
    pixels = {"blur": 0, "tomography": rows**2, "sensing": rows * columns}
    if pixels.get(instrument.kind, rows * columns * read.instrument.bands) > LARGEST_SCENE:
        raise PsosError(
            f"The scene behind {picture.name} has more than the limit of {LARGEST_SCENE:,} values."
        )
    return read


def _kind_of(picture: Picture, book: Notebook) -> Kind:
    if np.iscomplexobj(picture.values):
        return "sensing"
    if sinograms.is_one(picture.grey):
        return "tomography"
    is_masked = book.protocol.optics and len(book.array(book.protocol.optics)) == len(picture.grey)
    return "spectral" if is_masked else "blur"


def _blurred(book: Notebook, raw: Measurement) -> Measurement:
    if not (path := book.protocol.optics):
        return raw
    kernel = np.atleast_2d(np.squeeze(book.array(path))).real.astype(float)
    kernel = kernel[..., :3].mean(axis=-1) if kernel.ndim == 3 and kernel.shape[-1] in (3, 4) else kernel
    if kernel.ndim != 2 or max(kernel.shape) > LARGEST_KERNEL or not 0 < kernel.sum() < np.inf:
        raise PsosError(f"{path} is no point spread function: one bright spot, {LARGEST_KERNEL} px at most.")
    return replace(raw, optics=np.pad(kernel / kernel.sum(), [(0, 1 - side % 2) for side in kernel.shape]))


def _projected(book: Notebook, raw: Measurement) -> Measurement:
    stated, name, instrument = book.protocol.stated, raw.picture.name, raw.instrument
    degrees = _angles(book) if book.protocol.optics else None
    count = len(degrees) if degrees is not None else instrument.angles if "angles" in stated else 0
    ways = [
        way
        for way in (raw, replace(raw, planes=raw.planes.swapaxes(1, 2)))
        if count in (0, way.planes.shape[2])
    ]
    if not ways:
        shape = " × ".join(map(str, raw.planes.shape[1:]))
        raise PsosError(f"{name} is {shape}, so it is not a sinogram of {count} angles.")
    upright = min(ways, key=lambda way: sinograms.unsteadiness(way.plane))
    instrument = instrument.but(angles=upright.planes.shape[2])
    if degrees is not None:
        instrument = instrument.but(arc=round(float(np.ptp(degrees)) * count / (count - 1), 1))
    else:
        arc, is_closed = sinograms.arc_of(upright.plane)
        if "arc" not in stated or (is_closed and arc == instrument.arc):
            instrument, along = instrument.but(arc=arc), "column" if upright is raw else "row"
            span = f"from 0 to {arc}°, {'both included' if is_closed else 'the last left out'}"
            book.assumed.append(f"Each {along} of {name} is one of {instrument.angles} angles {span}.")
            degrees = np.linspace(0, arc, instrument.angles) if is_closed else None
    if sinograms.unsteadiness(upright.plane) > UNSTEADY:
        book.assumed.append(
            f"{name} is a sinogram, though its projections differ in mass, which they should not."
        )
    own = optics_of(instrument, (), book.protocol.seed) if degrees is None else degrees
    return replace(upright, instrument=instrument, optics=own)


def _angles(book: Notebook) -> Array:
    angles = np.squeeze(book.array(path := book.protocol.optics)).real.astype(float)
    if angles.ndim != 1 or not np.isfinite(angles).all():
        raise PsosError(f"{path} is not a list of angles.")
    if np.abs(angles).max() > 2 * np.pi + 1e-3:
        return angles
    book.assumed.append(f"The angles in {path} are radians.")
    return np.asarray(np.degrees(angles))


def _sampled(book: Notebook, raw: Measurement) -> Measurement:
    planes, shape = raw.planes, np.array(raw.planes.shape[1:])
    strongest = np.array(np.unravel_index(np.abs(raw.plane).argmax(), raw.plane.shape))
    if (np.abs(strongest - shape / 2) > shape / 4).all():  # as a transform leaves them
        planes = fft.fftshift(planes, axes=(1, 2))
    samples = (planes != 0).any(axis=0)
    if samples.sum() < 100:
        raise PsosError(f"{raw.picture.name} holds fewer than 100 samples, which is too few.")
    scene = np.abs(fft.ifft2(fft.ifftshift(replace(raw, planes=planes).plane)))
    if _rim(scene) > 2 * _rim(fft.fftshift(scene)):
        book.assumed.append("The scene's origin is its middle, as scanners have it.")
        down, across = np.meshgrid(*(fft.fftshift(fft.fftfreq(n)) * (n // 2) for n in shape), indexing="ij")
        planes = planes * np.exp(-2j * np.pi * (down + across)).astype(np.complex64)
    return Measurement(raw.picture, planes, raw.instrument.but(share=float(samples.mean())), samples)


def _rim(scene: Array) -> float:
    return rms(np.concatenate([scene[0], scene[:, 0]]))


def _coded(book: Notebook, raw: Measurement) -> Measurement:
    protocol, (count, rows, columns) = book.protocol, raw.planes.shape
    if not protocol.optics:
        raise PsosError(f"Name the aperture's mask too: “{raw.picture.name} with the mask mask.npy”.")
    aperture, instrument = book.picture(protocol.optics).grey.real, raw.instrument
    if count > 1 or len(aperture) != rows or aperture.shape[1] >= columns or aperture.max() <= 0:
        raise PsosError(
            "A snapshot is one grey picture, as high as its mask and wider, and the mask has holes."
        )
    spread = columns - aperture.shape[1]
    if "bands" not in protocol.stated:
        instrument = instrument.but(bands=max(2, int(spread / instrument.dispersion) + 1))
        book.assumed.append(f"There are {instrument.bands} bands, {instrument.dispersion:g} px apart.")
    elif "dispersion" not in protocol.stated:
        instrument = instrument.but(dispersion=spread / (instrument.bands - 1))
    return Measurement(raw.picture, raw.planes, instrument, aperture.clip(0) / aperture.max())


READERS: dict[Kind, Callable[[Notebook, Measurement], Measurement]] = {
    "blur": _blurred,
    "tomography": _projected,
    "sensing": _sampled,
    "spectral": _coded,
}
