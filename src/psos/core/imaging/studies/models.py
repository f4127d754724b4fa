"""Studies of the forward model itself: calibrating it, and finding out whether it is wrong."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from psos.core.imaging import figures
from psos.core.imaging.arrays import Array, rms
from psos.core.imaging.calibration import (
    UNKNOWN,
    Agreement,
    Build,
    agreement,
    calibrate,
    miscalibrated,
)
from psos.core.imaging.operators.building import operator_of
from psos.core.imaging.operators.linear import Operator
from psos.core.imaging.pictures import Picture
from psos.core.imaging.protocol import WIDTHS, Instrument
from psos.core.imaging.restoration import window_on
from psos.core.imaging.studies import unaided
from psos.core.imaging.studies.experiment import Experiment
from psos.core.imaging.studies.measurement import Measurement, measurement
from psos.core.imaging.studies.notebook import Notebook, Verdict
from psos.errors import PsosError

WINDOW, MOST_ANGLES = 512, 30  # enough to tell by


@dataclass(frozen=True)
class Trial:
    """A known target, its measurement, and the model that is claimed for it."""

    claimed: Instrument
    build: Build
    target: Array
    data: Array
    truth: Instrument | None = None  # of a simulation

    def agreement(self, instrument: Instrument) -> Agreement:
        return agreement(self.build(instrument), self.target, self.data)


def calibration(book: Notebook) -> Verdict:
    if book.protocol.file and not book.protocol.target:
        return unaided.estimate(book)
    trial = _trial(book)
    if trial.claimed.kind == "blur" and book.protocol.optics:
        raise PsosError("A measured point spread function has no width to calibrate. Ask whether it fits.")
    best, after = _calibrated(book, trial)
    verdict = "With it the model fits" if after.fits else "Even so the model does not fit"
    return f"Calibration of {_subject(book, trial)}", (
        f"Calibration gives {unaided.setting_of(best)}. {verdict}: it leaves "
        f"{after.left:.1%} of the signal unexplained, with the noise." + _revealed(trial)
    )


def diagnose(book: Notebook) -> Verdict:
    if book.protocol.file and not book.protocol.target:
        return unaided.diagnose(book)
    trial = _trial(book)
    found, operator = trial.agreement(trial.claimed), trial.build(trial.claimed)
    is_measured = trial.claimed.kind == "blur" and book.protocol.optics
    model = f"the point spread function in {book.protocol.optics}" if is_measured else str(trial.claimed)
    best, after = (None, found) if is_measured else _calibrated(book, trial)
    found = found.beside(after)
    book.note(
        "What the model leaves",
        "A right model leaves only noise. One is called wrong if it leaves a misfit of over "
        f"{found.tolerance:.1%} of the signal, and far more than chance would. Gain and black level are "
        "fitted first.",
        ("Unexplained", "Noise", "Misfit beyond noise"),
        [(f"{found.left:.1%}", f"{min(found.noise, found.left):.1%}", f"{found.misfit:.1%}")],
        figures.strip(
            {
                "Target": trial.target,
                "Measured": operator.shown(trial.data),
                "Left over": operator.shown(found.residual),
            }
        ),
    )
    summary = f"The model fits ({model}): its misfit beyond noise is {found.misfit:.1%}."
    if found.is_wrong:
        summary = f"The model is wrong ({model}): it leaves {found.left:.1%} of the signal unexplained."
    elif not found.fits:
        summary = f"Either the model is wrong ({model}) or noise drowns the target: {found.left:.0%} is left."
    if found.is_wrong and best:
        summary += f" It fits as {best}." if after.fits else " Calibration does not mend it."
    book.sections.reverse()  # the verdict's evidence comes first
    return f"The forward model for {_subject(book, trial)}", summary + _revealed(trial)


def _subject(book: Notebook, trial: Trial) -> str:
    return book.protocol.file or f"simulated {trial.claimed}"


def _revealed(trial: Trial) -> str:
    return f" The simulation's hidden truth was {unaided.setting_of(trial.truth)}." if trial.truth else ""


def _calibrated(book: Notebook, trial: Trial) -> tuple[Instrument, Agreement]:
    book.watch.report("Calibrating")
    claimed = trial.claimed
    is_open = claimed.kind == "blur" and not trial.truth and "spread" not in book.protocol.stated
    starts = [claimed.but(spread=spread) for spread in WIDTHS] if is_open else [claimed]
    tried = [
        calibrate(
            start, trial.build, trial.target, trial.data, book.watch, "direction" not in book.protocol.stated
        )
        for start in starts
    ]
    found = min(tried, key=lambda one: trial.agreement(one.instrument).left)
    best = found.instrument
    if found.is_at_limit:
        book.assumed.append(
            "The best setting is at the end of the range searched, so the true one may lie beyond."
        )
    after = trial.agreement(best)
    fits = {f"As given: {claimed}": trial.agreement(claimed).beside(after), f"Calibrated: {best}": after}
    curve = [(value, 100 * left) for value, left in found.curve]
    book.note(
        "Calibration",
        "The setting that leaves least of the target's measurement unexplained.",
        ("Model", "Unexplained", "Fits"),
        [(name, f"{fit.left:.1%}", "yes" if fit.fits else "no") for name, fit in fits.items()],
        figures.chart({"": curve}, f"{UNKNOWN[best.kind].capitalize()}, px", "Unexplained, %"),
    )
    return best, after


def _trial(book: Notebook) -> Trial:
    protocol = book.protocol
    if protocol.file:
        return _own(book, book.picture(protocol.file), book.picture(protocol.target))
    claimed, frame = protocol.instrument, (protocol.size, protocol.size)
    truth = miscalibrated(claimed, np.random.default_rng(protocol.seed))
    book.assumed.append(
        "You named no files, so I simulated an instrument that is set wrongly by a hidden amount."
    )
    shot = (experiment := Experiment.of(book, truth)).testing[0]

    def build(instrument: Instrument) -> Operator:
        return operator_of(instrument, frame, book.watch, protocol.seed, sensor=shot.data.shape[1])

    return Trial(claimed, build, experiment.operator.visible(shot.truth), shot.data, truth)


def _own(book: Notebook, taken: Picture, known: Picture) -> Trial:
    if _are_swapped(book, taken, known):
        taken, known = known, taken
        book.assumed.append(f"{known.name} is the target, and {taken.name} its measurement.")
    given = measurement(book, taken)
    kind, data = given.instrument.kind, given.planes.mean(axis=0)
    target = (known.cube if kind == "spectral" else known.planes.mean(axis=0)).real
    if kind == "spectral" and "bands" not in book.protocol.stated:
        given = replace(given, instrument=given.instrument.but(bands=len(target)))
    if kind == "tomography" and max(target.shape) < len(data):  # the detector spans its diagonal
        before = [len(data) // 2 - side // 2 for side in target.shape]
        target = np.pad(
            target, [(b, len(data) - side - b) for b, side in zip(before, target.shape, strict=True)]
        )
    if target.shape != (wanted := data.shape if kind == "blur" else given.operator(book.watch).shape):
        sizes = [" × ".join(map(str, shape)) for shape in (target.shape, wanted)]
        raise PsosError(f"{known.name} is {sizes[0]}, but the scene behind {taken.name} is {sizes[1]}.")
    if not np.ptp(target):
        raise PsosError(f"{known.name} is blank, so it cannot serve as a target.")
    if kind == "blur":
        window = window_on(target, WINDOW)
        target, data = target[window], data[window]
    if kind == "tomography" and given.optics is not None:
        step = -(-data.shape[1] // MOST_ANGLES)
        data, given = data[:, ::step], replace(given, optics=given.optics[::step])
    part: Measurement = replace(given, planes=data[None])
    return Trial(given.instrument, lambda instrument: part.operator(book.watch, instrument), target, data)


def _are_swapped(book: Notebook, taken: Picture, known: Picture) -> bool:
    """Two files can be named in either order, and what they hold tells which is which."""

    def sharpness(picture: Picture) -> float:
        grey = picture.grey[window_on(picture.grey, WINDOW)]
        return rms(ndimage.gaussian_laplace(grey - grey.mean(), 1.5)) / (float(grey.std()) or 1)

    if np.iscomplexobj(taken.values) or np.iscomplexobj(known.values):
        return np.iscomplexobj(known.values)
    if book.protocol.instrument.kind == "blur":
        return sharpness(taken) > 1.1 * sharpness(known)
    if book.protocol.instrument.kind == "spectral":
        return len(taken.planes) > len(known.planes)
    return len({*taken.grey.shape}) < len({*known.grey.shape})  # a scene is square
