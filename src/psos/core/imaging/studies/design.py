"""Chooses a sampling pattern by simulating each."""

from statistics import fmean

import numpy as np

from psos.core.imaging import figures
from psos.core.imaging.arrays import Array
from psos.core.imaging.operators.building import optics_of
from psos.core.imaging.protocol import PATTERNS
from psos.core.imaging.simulation import fitted, qualities
from psos.core.imaging.studies.experiment import Experiment, own_scene, setting, spread
from psos.core.imaging.studies.notebook import Notebook, Result, Verdict
from psos.errors import PsosError

MEANINGS = {
    "even": "evenly spaced angles",
    "golden": "golden-ratio angles",
    "random": "uniformly random",
    "narrow": "two thirds of the arc",
    "variable": "random, denser at low frequencies",
    "radial": "spokes through the centre",
    "rows": "whole rows, denser near the centre",
    "centre": "the lowest frequencies only",
    "sparse": "random, a quarter open",
    "dense": "random, three quarters open",
    "spaced": "holes that keep apart",
    "stripes": "slits",
}
CLOSE_DB = 0.3


def design(book: Notebook) -> Verdict:
    protocol, own = book.protocol, own_scene(book)
    instrument = protocol.instrument.but(pattern="")
    if not (patterns := PATTERNS[instrument.kind]):
        raise PsosError(
            "A blur has no sampling pattern. Ask for tomography, compressed sensing or hyperspectral."
        )
    chosen_on, tested, optics = {}, {}, {}
    for done, pattern in enumerate(patterns):
        book.watch.report("Trying patterns", done, len(patterns))
        experiment = Experiment.of(book, variant := instrument.but(pattern=pattern), own)
        fit = fitted(experiment.operator, experiment.fitting, protocol.method or "tv", book.watch)
        chosen_on[pattern] = fit.score
        tested[pattern] = qualities(experiment.operator, experiment.testing, fit.recipe, book.watch)
        optics[pattern] = optics_of(variant, (protocol.size, protocol.size), protocol.seed)
    best, second, *_ = ranked = sorted(patterns, key=lambda pattern: -chosen_on[pattern])
    book.note(
        "Patterns",
        f"{setting(book)} Each pattern gives as many readings, and has its own fitted weight.",
        ("Pattern", "PSNR when chosen, dB", "PSNR when tested, dB"),
        [(f"{p.capitalize()}: {MEANINGS[p]}", f"{chosen_on[p]:.1f}", spread(tested[p])) for p in ranked],
        figures.strip({pattern.capitalize(): _drawn(optics[pattern]) for pattern in ranked}),
    )
    if protocol.into:
        book.results.append(Result("pattern", ".npy", optics[best].astype(np.float32)))
    lead = fmean(tested[best]) - fmean(tested[second])
    margin = f"{lead:.1f} dB above" if lead >= CLOSE_DB else "not clearly better than"
    return f"A sampling pattern for {instrument}", (
        f"For {instrument}, choose the {best} pattern ({MEANINGS[best]}). When tested it gave "
        f"{fmean(tested[best]):.1f} dB, {margin} the {second} pattern."
    )


def _drawn(optics: Array, side: int = 255) -> Array:
    """Angles show as spokes."""
    if optics.ndim == 2:
        return optics.astype(np.float32)
    spokes, along = np.zeros((side, side), np.float32), np.linspace(-1, 1, 2 * side) * (side // 2)
    down, across = (np.outer(way(np.radians(optics)), along).round().astype(int) for way in (np.sin, np.cos))
    spokes[side // 2 - down, side // 2 + across] = 1
    return spokes
