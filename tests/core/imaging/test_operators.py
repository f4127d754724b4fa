import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from skimage.transform import radon

from psos.core.imaging import priors
from psos.core.imaging.arrays import rms
from psos.core.imaging.calibration import UNKNOWN, agreement, calibrate, miscalibrated
from psos.core.imaging.checks import TOLERANCE, adjoint_error, gradient_error
from psos.core.imaging.operators.building import operator_of, optics_of
from psos.core.imaging.protocol import KINDS, PATTERNS, WIDTHS, Instrument
from psos.core.imaging.simulation import quality, scenes, shot_of
from psos.core.imaging.solvers import Recipe, solve
from psos.errors import Cancelled
from psos.progress import Watch

FRAME = (48, 48)
instruments = st.builds(
    Instrument,
    kind=st.sampled_from([*KINDS]),
    spread=st.sampled_from([*WIDTHS]),
    width=st.floats(0.3, 6),
    direction=st.floats(-180, 180),
    angles=st.integers(2, 9),
    offset=st.floats(-4, 4),
    bands=st.integers(2, 4),
    dispersion=st.floats(0.1, 4),
)


def simulated(instrument, noise=0.01):
    operator = operator_of(instrument, FRAME, Watch())
    (fine,) = scenes(operator.shape, [7], 1, Watch())
    return operator, shot_of(operator, fine, instrument.kind == "tomography", noise, np.random.default_rng(0))


@settings(max_examples=40)
@given(instruments, st.integers(9, 24))
def test_every_operator_has_an_exact_adjoint_and_gradient(instrument, side):
    operator, random = operator_of(instrument, (side, side + 3), Watch()), np.random.default_rng(0)
    assert adjoint_error(operator.forward, operator.adjoint, operator.shape, random) < TOLERANCE
    assert gradient_error(operator, random) < TOLERANCE


def test_an_adjoint_that_is_off_by_a_thousandth_fails_both_checks(monkeypatch):
    operator, random = operator_of(Instrument(), FRAME, Watch()), np.random.default_rng(0)
    monkeypatch.setattr(operator, "adjoint", lambda data, true=operator.adjoint: 1.001 * true(data))
    assert adjoint_error(operator.forward, operator.adjoint, operator.shape, random) > TOLERANCE
    assert gradient_error(operator, random) > TOLERANCE


def test_divergence_is_the_negative_adjoint_of_the_gradient():
    random = np.random.default_rng(0)
    assert (
        adjoint_error(priors.gradient, lambda slopes: -priors.divergence(slopes), (3, 6, 5), random) < 1e-12
    )


def test_projections_lie_as_scikit_images_do():
    operator, shot = simulated(Instrument(kind="tomography"))
    scene = ndimage.gaussian_filter(shot.truth, 0.6) * (shot.truth > 0)
    theirs = radon(scene.astype(float), np.arange(30) * 6.0, circle=False)
    before = len(theirs) // 2 - FRAME[0] // 2
    assert rms(operator.forward(scene) - theirs[before : before + FRAME[0]]) < 0.02 * rms(theirs)


@pytest.mark.parametrize("kind", KINDS)
def test_a_simulation_is_near_the_model_and_is_not_the_model(kind):
    operator, shot = simulated(Instrument(kind=kind), noise=0)
    assert 1e-4 < rms(operator.forward(shot.truth) - shot.data) / rms(shot.data) < 0.04


@pytest.mark.parametrize(
    ("kind", "weight"), [("blur", 1e-4), ("tomography", 5e-4), ("sensing", 3e-3), ("spectral", 2e-3)]
)
def test_the_regularised_method_beats_the_direct_one_at_its_best(kind, weight):
    operator, shot = simulated(Instrument(kind=kind, bands=4))
    recipes = [Recipe("tv", weight, rounds=80), *(Recipe("direct", s) for s in operator.strengths)]
    regularised, *direct = (quality(operator, shot, solve(operator, shot.data, r, list)) for r in recipes)
    assert regularised > max(direct) + 1


def test_a_solver_stops_when_it_is_told_to():
    operator, shot = simulated(Instrument())
    (watch := Watch()).cancel()
    with pytest.raises(Cancelled):
        solve(operator, shot.data, Recipe("tv", 1e-3), watch.check)


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_model_is_flagged_and_calibration_mends_it(kind):
    claimed = Instrument(kind=kind, angles=12, bands=4)
    operator, shot = simulated(truth := miscalibrated(claimed, np.random.default_rng(1)))
    target, data = operator.visible(shot.truth), shot.data * 40  # files seldom share a scale

    def build(instrument):
        return operator_of(instrument, FRAME, Watch(), sensor=data.shape[1])

    found = calibrate(claimed, build, target, data, Watch()).instrument
    assert agreement(build(claimed), target, data).beside(agreement(build(found), target, data)).is_wrong
    assert getattr(found, UNKNOWN[kind]) == pytest.approx(getattr(truth, UNKNOWN[kind]), abs=0.08)
    assert not agreement(build(found), target, data).is_wrong


def test_patterns_are_compared_on_equal_numbers_of_samples():
    patterns = [optics_of(Instrument(kind="sensing", pattern=p), FRAME, 0) for p in PATTERNS["sensing"]]
    assert {int(pattern.sum()) for pattern in patterns} == {48 * 48 // 4}
    assert len({pattern.tobytes() for pattern in patterns}) == len(patterns)
