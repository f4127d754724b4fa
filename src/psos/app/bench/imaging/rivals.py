"""Deblurring and tomography beside scikit-image's routines, on data that SciPy and scikit-image make."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from statistics import fmean

import numpy as np
from scipy import ndimage
from skimage import data, morphology, restoration, transform

from psos.app.bench.imaging.scenes import PHOTOGRAPHS, part_of
from psos.core.imaging.arrays import Array, binned, psnr, rms
from psos.core.imaging.operators.blur import kernel_of
from psos.core.imaging.operators.tomography import Tomography
from psos.core.imaging.protocol import Instrument
from psos.core.imaging.restoration import deblurred, restored
from psos.core.imaging.simulation import in_a_disc
from psos.progress import Watch

BLURS = (
    (Instrument(width=1.5), 0.01),
    (Instrument(width=2.5), 0.003),
    (Instrument(spread="disc", width=3.5), 0.02),
)
SCANS = ((30, 0.01), (90, 0.02))  # angles and noise
SIZE, MARGIN = 95, 24  # odd, so that the fine grid and the coarse one share their middle
FILTERS = ("ramp", "shepp-logan", "cosine", "hamming", "hann")


@dataclass(frozen=True)
class Contest:
    cases: int
    ours_db: float
    scikit_image_db: float
    mean_lead_db: float
    worst_lead_db: float
    cases_within_half_a_db: int
    method: str


def _contest(scores: list[tuple[float, float]], method: str) -> Contest:
    leads = [ours - theirs for ours, theirs in scores]
    means = (round(fmean(side), 2) for side in (*zip(*scores, strict=True), leads))
    ours, theirs, lead = means
    return Contest(
        len(scores), ours, theirs, lead, round(min(leads), 2), sum(x > -0.5 for x in leads), method
    )


def deblurring(seed: int, watch: Watch) -> Contest:
    random, scores, cases = np.random.default_rng([seed, 1]), [], list(product(PHOTOGRAPHS, BLURS))
    for done, (name, (blur, noise)) in enumerate(cases):
        watch.report("Deblurring", done, len(cases))
        fine = part_of(name, (2 * (SIZE + 2 * MARGIN),) * 2, random)
        if blur.spread == "disc":
            disc = morphology.disk(round(2 * blur.width), float)
            soft = ndimage.convolve(fine, disc / disc.sum())
        else:
            soft = ndimage.gaussian_filter(fine, 2 * blur.width)
        truth, clean = (binned(one)[MARGIN:-MARGIN, MARGIN:-MARGIN] for one in (fine, soft))
        seen, kernel = (clean + noise * random.normal(size=clean.shape)).astype(np.float32), kernel_of(blur)
        ours = deblurred(kernel, seen[None], seen, "", seed, watch.quiet()).scenes[0]
        theirs = max(psnr(truth, one.clip(0, 1)) for one in _deconvolutions(seen, kernel, seed))
        scores.append((psnr(truth, ours.clip(0, 1)), theirs))
    return _contest(
        scores,
        f"{len(PHOTOGRAPHS)} photographs under {len(BLURS)} blurs, made on a grid twice as fine. Ours is "
        "told the blur, and nothing of the truth or the noise. The rival is the best for each case, judged "
        "by the truth, of wiener (13 balances), richardson_lucy (6 counts) and unsupervised_wiener, with "
        "either of two paddings.",
    )


def _deconvolutions(seen: Array, kernel: Array, seed: int) -> Iterator[Array]:
    inside = (slice(MARGIN, -MARGIN),) * 2
    for wide in (np.pad(seen, MARGIN, "edge").astype(float), np.pad(seen, MARGIN, "symmetric").astype(float)):
        for balance in np.geomspace(1e-4, 10, 13):
            yield restoration.wiener(wide, kernel, balance)[inside]
        for rounds in (3, 6, 12, 25, 50, 100):
            yield restoration.richardson_lucy(wide.clip(1e-3), kernel, rounds)[inside]
        yield restoration.unsupervised_wiener(wide, kernel, rng=seed)[0][inside]


def tomography(seed: int, watch: Watch) -> Contest:
    random, scores, shape = np.random.default_rng([seed, 2]), [], (3 * SIZE,) * 2
    scenes = [in_a_disc(part_of(name, shape, random)) for name in PHOTOGRAPHS[:4]]
    cases = list(product([transform.resize(data.shepp_logan_phantom(), shape), *scenes], SCANS))
    for done, (fine, (count, noise)) in enumerate(cases):
        watch.report("Tomography", done, len(cases))
        degrees, truth = np.arange(count) * 180 / count, binned(fine, 3)
        clean = transform.radon(fine, degrees).reshape(SIZE, 3, count).mean(axis=1) / 3
        seen = (clean + noise * rms(clean) * random.normal(size=clean.shape)).astype(np.float32)
        operator = Tomography(SIZE, degrees, 0, watch)
        ours = restored(operator, seen[None], seen, "", seed, watch.quiet()).scenes[0]
        theirs = max(
            psnr(truth, one.clip(0, 1)) for one in _reconstructions(seen.astype(float), degrees, watch)
        )
        scores.append((psnr(truth, ours.clip(0, 1)), theirs))
    return _contest(
        scores,
        "The Shepp-Logan phantom (which also served for tuning) and 4 photographs, at 30 and 90 angles, "
        "projected by skimage's radon on a grid three times as fine. Ours is told the angles alone. The "
        "rival is the best for each case, judged by the truth, of iradon (5 filters) and iradon_sart (3 "
        "relaxations, 1 to 12 passes, held between 0 and 1).",
    )


def _reconstructions(seen: Array, degrees: Array, watch: Watch) -> Iterator[Array]:
    for name in FILTERS:
        yield transform.iradon(seen, degrees, filter_name=name)
    for relaxation in (0.05, 0.15, 0.5):
        scene = None
        for _ in range(12):
            watch.check()
            yield (scene := transform.iradon_sart(seen, degrees, scene, clip=(0, 1), relaxation=relaxation))
