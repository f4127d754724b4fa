import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.core.evaluation.case import Aspect, Marked
from psos.core.evaluation.fitness import fitness, gain, preset_named, presets, scores, weighed

EQUAL = preset_named("equal")


def mark(right, aspect=Aspect.PLAIN, confidence=1.0):
    return Marked(aspect=aspect, right=right, declined=False, confidence=confidence)


@pytest.mark.parametrize(
    ("u", "b", "f"),
    [(0.44, 0.41, 0.42), (0.50, 0.48, 0.46), (0.57, 0.58, 0.50), (0.62, 0.64, 0.52), (0.67, 0.70, 0.55)],
)
def test_the_arithmetic_of_fitness(u, b, f):
    found = weighed({"U": u, "D": 0.5, "A": 0.5, "B": b}, EQUAL.but(length=0.0004), tokens=100)
    assert found == pytest.approx(f, abs=0.0051)


def test_the_weights_of_each_preset_sum_to_one():
    assert all(sum(preset.weights.values()) == pytest.approx(1) for preset in presets().values())


@pytest.mark.parametrize("preset", presets())
@pytest.mark.parametrize("kinds", [list(Aspect), [Aspect.PLAIN] * 4 + [Aspect.MISSING]])
def test_no_refusal_constant_answer_or_constant_confidence_beats_a_competent_program(preset, kinds):
    cases = [(aspect, n < 8) for aspect in kinds for n in range(10)]
    best = fitness([mark(right, aspect, 0.9 if right else 0.3) for aspect, right in cases], presets()[preset])
    for stated in (0, 0.2, 0.5, 0.8, 1):
        rivals = [[mark(right, aspect, stated) for aspect, right in cases]]
        for lucky in (None, Aspect.MISSING, Aspect.FLAWED, Aspect.SOUND):
            rivals.append([mark(aspect is lucky, aspect, stated) for aspect, _ in cases])
        assert max(fitness(rival, presets()[preset]) for rival in rivals) < best


def test_a_refusal_of_everything_is_half_bounded_however_many_cases_have_no_answer():
    assert scores([mark(1, Aspect.MISSING)] * 90 + [mark(0)] * 10)["B"] == pytest.approx(0.5)


def test_being_wrong_and_saying_so_is_never_harmless():
    assert not gain([mark(0, confidence=0)] * 20, [mark(1, confidence=0.1)] * 20, EQUAL).is_harmless


@pytest.mark.parametrize(
    ("wins", "losses", "is_proof"), [(0, 0, False), (4, 0, False), (6, 0, True), (7, 3, False), (15, 3, True)]
)
def test_a_few_differences_prove_no_more_than_a_sign_test_would(wins, losses, is_proof):
    same = [mark(1)] * 100
    found = gain(
        [mark(1)] * wins + [mark(0)] * losses + same, [mark(0)] * wins + [mark(1)] * losses + same, EQUAL
    )
    assert (found.low > 0) == is_proof and found.right == wins - losses


def test_without_cases_nothing_is_known():
    assert ((found := gain([], [], EQUAL)).low, found.high) == (-1, 1)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=30))
def test_the_interval_holds_the_mean_mirrors_and_widens_as_the_risk_falls(pairs):
    new, old = ([mark(pair[side]) for pair in pairs] for side in (0, 1))
    found, back, surer = gain(new, old, EQUAL), gain(old, new, EQUAL), gain(new, old, EQUAL, 0.0125)
    assert surer.low <= found.low <= found.mean <= found.high <= surer.high
    assert (found.low, found.high) == pytest.approx((-back.high, -back.low))


def test_declining_more_does_not_pass_for_accuracy():
    def marks(answers):
        return [
            Marked(aspect=aspect, right=answers == (aspect == "plain"), declined=not answers, confidence=1)
            for aspect in ("plain", "missing", "missing")
        ]

    assert not gain(marks(False), marks(True), preset_named("equal")).is_harmless
