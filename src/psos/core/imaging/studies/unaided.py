"""Calibration and diagnosis from a measurement alone, for when there is no known target."""

import numpy as np

from psos.core.imaging import figures, sinograms
from psos.core.imaging.arrays import Array
from psos.core.imaging.blind import blur_in
from psos.core.imaging.operators.blur import kernel_of
from psos.core.imaging.protocol import Instrument
from psos.core.imaging.studies.measurement import UNSTEADY, Measurement, measurement
from psos.core.imaging.studies.notebook import Notebook, Verdict
from psos.errors import PsosError

LESS_SURE = " This is from the measurement alone. With a true picture of the target, I can be surer."
WIDER, OFF_CENTRE, STRAYING = 1.25, 0.5, 0.004  # a ratio, pixels, and a share of the detector


def setting_of(instrument: Instrument) -> str:
    return {
        "blur": f"a {instrument}",
        "tomography": f"a rotation centre {instrument.offset:+.2f} px from the middle",
        "sensing": f"a shift of {instrument.offset:+.2f} px",
        "spectral": f"a dispersion of {instrument.dispersion:.2f} px a band",
    }[instrument.kind]


def estimate(book: Notebook) -> Verdict:
    given, found, _ = _estimated(book, [name for name in book.protocol.stated if name != "width"])
    return f"Calibration of {given.picture.name}", f"I estimate {setting_of(found)}.{LESS_SURE}"


def diagnose(book: Notebook) -> Verdict:
    given, found, faults = _estimated(book, [])
    claimed = given.instrument
    if claimed.kind == "blur":
        ratios = _moments(found) / _moments(claimed)
        is_turned = found.spread == "motion" and 15 < (found.direction - claimed.direction) % 180 < 165
        if is_turned or np.abs(np.log(ratios)).max() > np.log(WIDER):
            faults.append(f"the picture suggests {setting_of(found)}")
    elif not faults and abs(found.offset - claimed.offset) > OFF_CENTRE:
        faults.append(f"the data suggest {setting_of(found)}")
    verdict = (
        f"looks wrong ({claimed}): {', and '.join(faults)}" if faults else f"agrees with the data ({claimed})"
    )
    return f"The forward model for {given.picture.name}", f"The model {verdict}.{LESS_SURE}"


def _moments(blur: Instrument) -> Array:
    """Its reach along its two axes, with what pixels alone add."""
    kernel = kernel_of(blur)
    spread = np.cov(np.indices(kernel.shape).reshape(2, -1), aweights=kernel.ravel().clip(0), ddof=0)
    return np.asarray(np.sqrt(np.linalg.eigvalsh(spread) + 0.5))


def _estimated(book: Notebook, stated: list[str]) -> tuple[Measurement, Instrument, list[str]]:
    """With what speaks against the model, whatever its setting."""
    given = measurement(book, book.picture(book.protocol.file))
    claimed, plane = given.instrument, given.plane
    if claimed.kind == "blur" and given.optics is None:
        found = blur_in(plane, claimed, stated, book.watch)
        text = "The blur that best turns the spectrum of a natural scene into this picture's."
        book.note(
            "Estimate",
            text,
            figure=figures.strip({"Measured": plane, "The blur, enlarged": kernel_of(found)}),
        )
        return given, found, []
    if claimed.kind != "tomography" or given.optics is None:
        raise PsosError(
            f"For that I need a known target too: “{given.picture.name} against the target true.npy”."
        )
    (offset, straying), unsteady = sinograms.orbit(plane, given.optics), sinograms.unsteadiness(plane)
    book.note(
        "Consistency",
        "Every projection holds the same mass, and its centre circles the axis of rotation.",
        ("Axis from the middle", "The centre strays by", "The mass varies by"),
        [(f"{offset:+.2f} px", f"{straying:.2f} px", f"{unsteady:.1%}")],
        figures.strip({"Measured": plane}),
    )
    faults = ["the projections differ in mass"] * (unsteady > UNSTEADY)
    faults += ["the projections do not follow those angles"] * (straying > STRAYING * len(plane))
    if "arc" in book.protocol.stated and (arc := sinograms.arc_of(plane)[0]) / claimed.arc in (0.5, 2):
        faults.append(f"they seem to cover {arc:.0f}°")
    return given, claimed.but(offset=round(offset, 2)), faults
