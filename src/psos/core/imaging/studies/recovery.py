"""Deblurs or reconstructs an owner's file."""

import posixpath
from dataclasses import replace

import numpy as np

from psos.core.imaging import figures, sinograms
from psos.core.imaging.arrays import Array, psnr, rms
from psos.core.imaging.blind import blur_in
from psos.core.imaging.formats import MOST_VALUES
from psos.core.imaging.operators.blur import Blur, kernel_of
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.operators.tomography import MOST_RAYS, Tomography
from psos.core.imaging.restoration import Restored, deblurred, restored, window_on
from psos.core.imaging.solvers import NAMES, Recipe
from psos.core.imaging.studies.measurement import UNSTEADY, Measurement, measurement
from psos.core.imaging.studies.notebook import Notebook, Result, Verdict
from psos.errors import PsosError

SHARP = 0.6  # the sigma that pixels alone give
OFF_CENTRE, STRAYING = 0.3, 0.5  # pixels
CLOSE_UP = 160
POOR_FIT = 0.25


def restore(book: Notebook) -> Verdict:
    book.watch.report("Reading")
    truth = book.picture(book.protocol.target) if book.protocol.target else None
    given = _completed(book, measurement(book, book.picture(book.protocol.file)))
    picture, is_blur = given.picture, given.instrument.kind == "blur"
    found, name = _deblurred(book, given) if is_blur else _reconstructed(book, given)
    if found.fits:
        book.note(
            "How the prior was chosen",
            "A tenth of the readings were hidden, and each prior and weight was scored by how well it "
            "predicted them. That favours too light a weight, so it was then raised, to "
            f"{found.recipe.weight:.2g}."
            if found.recipe.method in NAMES
            else "them. The direct method got the strength that comes nearest to the best one's result.",
            figure=figures.chart(
                {NAMES[f.recipe.method]: f.curve for f in found.fits}, "Weight", "Score, dB", True
            ),
        )
    stem, suffix = posixpath.splitext(picture.name)
    kept = suffix.lower() in (".npy", ".tif", ".tiff") or (is_blur and suffix.lower() == ".png")
    usual = ".png" if is_blur and picture.dtype.kind == "u" and len(picture.values) == 1 else ".tif"
    laid_out = (found.scenes[0], False) if found.scenes.ndim == 4 else picture.laid_out(found.scenes, is_blur)
    done = "deblurred" if is_blur else "reconstructed"
    book.results.append(Result(f"{stem}-{done}", suffix.lower() if kept else usual, *laid_out))
    model = f"the point spread function in {book.protocol.optics}" if is_blur and book.protocol.optics else ""
    summary = f"I {done} {picture.name} by {name}, for {model or given.instrument}."
    if truth:
        summary += _against(
            truth.name, truth.cube[None] if found.scenes.ndim == 4 else truth.planes, found.scenes
        )
    return f"{picture.name}, {done}", summary


def _completed(book: Notebook, given: Measurement) -> Measurement:
    """With what the owner left unsaid estimated from the data."""
    instrument, stated = given.instrument, book.protocol.stated
    is_unturned = instrument.spread == "motion" and "direction" not in stated
    if instrument.kind == "blur" and given.optics is None and ("width" not in stated or is_unturned):
        book.watch.report("Estimating the blur")
        instrument = blur_in(given.plane, instrument, stated, book.watch)
        is_sharp = instrument.spread == "gaussian" and instrument.width < SHARP
        book.assumed.append(
            f"A {instrument}, estimated from the picture alone{', which looks sharp already' * is_sharp}. "
            "If you know the blur, name it, as in “with a Gaussian of sigma 2”."
        )
    if instrument.kind == "tomography" and given.optics is not None and "offset" not in stated:
        offset, straying = sinograms.orbit(given.plane, given.optics)
        is_whole = sinograms.unsteadiness(given.plane) < UNSTEADY and instrument.arc >= 150
        if is_whole and abs(offset) > OFF_CENTRE + straying and straying < STRAYING + len(given.plane) / 200:
            instrument = instrument.but(offset=round(offset, 2))
            book.assumed.append(
                f"The rotation centre is {offset:+.2f} px from the middle, as the data suggest."
            )
    return replace(given, instrument=instrument)


def _deblurred(book: Notebook, given: Measurement) -> tuple[Restored, str]:
    kernel, protocol = kernel_of(given.instrument) if given.optics is None else given.optics, book.protocol
    if max(kernel.shape) > 2 * min(given.plane.shape):
        raise PsosError(f"That blur is wider than {given.picture.name} itself.")
    found = deblurred(kernel, given.planes, given.plane, protocol.method, protocol.seed, book.watch)
    middle = len(given.picture.values) // 2
    before, after = given.picture.values[middle], found.scenes.reshape(given.picture.values.shape)[middle]
    book.note(
        "Result", figure=figures.strip({"The blur, enlarged": kernel, "Before": before, "After": after}, 2)
    )
    if min(given.plane.shape) > 2 * CLOSE_UP:
        window = (slice(None), *window_on(given.plane, CLOSE_UP))
        book.note("Close up", figure=figures.strip({"Before": before[window], "After": after[window]}, 2))
    return found, NAMES.get(found.recipe.method, Blur.direct_name)


def _reconstructed(book: Notebook, given: Measurement) -> tuple[Restored, str]:
    operator, protocol = given.operator(book.watch), book.protocol
    if len(given.planes) * np.prod(operator.shape) > MOST_VALUES:
        raise PsosError(
            f"The result would hold more than the limit of {MOST_VALUES:,} values. Split the stack."
        )
    if isinstance(operator, Tomography) and not operator.can_iterate:
        book.assumed.append(
            f"A direct method will do, as iterating stops at {MOST_RAYS:,} pixels times angles."
        )
        found = Restored(np.stack([operator.direct(p, 0.5) for p in given.planes]), Recipe("direct", 0.5))
    else:
        found = restored(operator, given.planes, given.plane, protocol.method, protocol.seed, book.watch)
    at = len(given.planes) // 2
    panels = {"Measured": operator.shown(given.planes[at]), "Reconstructed": found.scenes[at]}
    text = _fit_of(book, operator, found.scenes[at], given.planes[at]) if found.fits else ""
    book.note("Result", text, figure=figures.strip(panels))
    return found, found.recipe.name(operator)


def _fit_of(book: Notebook, operator: Operator, scene: Array, data: Array) -> str:
    left = rms(operator.forward(scene) - data) / (rms(data) or 1)
    if left > POOR_FIT:
        book.assumed.append(
            f"The model is right, which I doubt: it leaves {left:.0%} of the data unexplained."
        )
    return f"The result explains all but {left:.1%} of the measurement."


def _against(name: str, truth: Array, found: Array) -> str:
    if truth.shape != found.shape or not np.ptp(truth.real):
        return f" It cannot be scored against {name}, which is blank or has another shape."
    span = float(np.ptp(truth.real))
    return f" Against {name}, its PSNR is {psnr(truth / span, found / span):.1f} dB."
