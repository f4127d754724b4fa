"""Adjoints, reconstructions beside scikit-image's, and how often a model is called wrong."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from psos.app.bench.imaging import rivals
from psos.app.bench.imaging.scenes import PHOTOGRAPHS, part_of
from psos.core.imaging.arrays import FINER, Array
from psos.core.imaging.calibration import Build, agreement, calibrate, miscalibrated
from psos.core.imaging.checks import adjoint_error, gradient_error
from psos.core.imaging.operators.building import operator_of
from psos.core.imaging.protocol import KINDS, Instrument, Kind
from psos.core.imaging.simulation import shot_of
from psos.core.imaging.studies.experiment import SPECIMENS
from psos.progress import Watch

FRAME = (96, 96)
DETECTION = (
    "Each trial has a new instrument, part of a photograph as its known target, and 0.5 to 5% noise, "
    "simulated on a grid twice as fine. A wrong model is off by 25 to 60% in blur width or dispersion, or "
    "by 0.5 to 3 pixels."
)


@dataclass(frozen=True)
class Soundness:
    adjoint_error: float
    gradient_error: float


@dataclass(frozen=True)
class Detection:
    trials: int
    wrong_models_flagged: int
    right_models_flagged: int


@dataclass(frozen=True)
class Report:
    operators: dict[str, Soundness]
    deblurring: rivals.Contest
    tomography: rivals.Contest
    wrong_model: dict[str, Detection]
    wrong_model_method: str = DETECTION
    device: str = "cpu"


def measure(seed: int, trials: int, watch: Watch) -> Report:
    random = np.random.default_rng(seed)
    return Report(
        {kind: soundness(kind, random, watch) for kind in KINDS},
        rivals.deblurring(seed, watch),
        rivals.tomography(seed, watch),
        {kind: detection(kind, trials, random, watch) for kind in KINDS},
    )


def _any(kind: Kind, random: np.random.Generator) -> Instrument:
    spread, least, most = (("gaussian", 1.2, 3), ("disc", 2, 5), ("motion", 6, 14))[random.integers(3)]
    return Instrument.model_validate(
        {
            "kind": kind,
            "spread": spread,
            "width": random.uniform(least, most),
            "direction": random.uniform(0, 180),
            "angles": int(random.integers(20, 60)),
            "offset": random.uniform(-2, 2),
            "share": random.uniform(0.15, 0.4),
            "dispersion": random.uniform(1, 2),
        }
    )


def soundness(kind: Kind, random: np.random.Generator, watch: Watch) -> Soundness:
    """The worst of five instruments, in double precision."""
    operators = [operator_of(_any(kind, random), (side, side), watch, side) for side in (33, 48, 64, 95, 128)]
    adjoint = max(adjoint_error(one.forward, one.adjoint, one.shape, random) for one in operators)
    slope = max(gradient_error(one, random) for one in operators)
    return Soundness(float(f"{adjoint:.1e}"), float(f"{slope:.1e}"))


def detection(kind: Kind, trials: int, random: np.random.Generator, watch: Watch) -> Detection:
    wrong = right = 0
    for done in range(trials):
        watch.report(f"Wrong models of {KINDS[kind]}", done, trials)
        truth, seed = _any(kind, random), int(random.integers(2**32))
        operator = operator_of(truth, FRAME, watch, seed)
        shot = shot_of(
            operator, _target(operator.shape, random), kind in SPECIMENS, random.uniform(0.005, 0.05), random
        )
        build = partial(operator_of, frame=FRAME, watch=watch, seed=seed, sensor=shot.data.shape[1])
        target = operator.visible(shot.truth)
        wrong += _is_flagged(miscalibrated(truth, random), build, target, shot.data, watch)
        right += _is_flagged(truth, build, target, shot.data, watch)
    return Detection(trials, wrong, right)


def _is_flagged(claimed: Instrument, build: Build, target: Array, data: Array, watch: Watch) -> bool:
    best = calibrate(claimed, build, target, data, watch).instrument
    given, rival = (agreement(build(one), target, data) for one in (claimed, best))
    return bool(given.beside(rival).is_wrong)


def _target(shape: tuple[int, ...], random: np.random.Generator) -> Array:
    """With bands, one photograph fades into another."""
    fine = (shape[-2] * FINER, shape[-1] * FINER)
    first, last = (part_of(str(name), fine, random) for name in random.choice(PHOTOGRAPHS, 2))
    return np.linspace(first, last, shape[0]) if len(shape) == 3 else first
