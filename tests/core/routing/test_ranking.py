import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.core.routing import ranking
from psos.core.routing.ranking import Settled, fitted, score
from psos.core.routing.route import Fit

SHIPPED = Fit(domain=6, kind=1.5, form=0.5, readiness=2, success=1, preference=2)
NEAR, READY = Fit(domain=0.9), Fit(domain=0.5, readiness=1)
fits = st.builds(Fit, **dict.fromkeys(Fit.model_fields, st.floats(0, 1)))


def settled(fit, rival, worked=True):
    return Settled(agent="a", kind="files", worked=worked, fit=fit, rivals=(rival,))


def test_an_agent_that_had_no_rival_teaches_the_weights_nothing():
    assert fitted([Settled(agent="a", kind="files", worked=False, fit=NEAR)], SHIPPED, 2) == SHIPPED


@pytest.mark.parametrize("outcome", [settled(READY, NEAR), settled(NEAR, READY, worked=False)])
def test_many_outcomes_turn_a_ranking_round_and_move_only_the_weights_at_stake(outcome):
    weights = fitted([outcome] * 40, SHIPPED, 2)
    assert score(NEAR, SHIPPED) > score(READY, SHIPPED) and score(NEAR, weights) < score(READY, weights)
    assert (weights.kind, weights.success) == (SHIPPED.kind, SHIPPED.success)


def test_one_outcome_moves_the_weights_little():
    assert 0 < fitted([settled(READY, NEAR)], SHIPPED, 2).readiness - SHIPPED.readiness < 0.3


@settings(max_examples=20)
@given(st.lists(st.builds(settled, fits, fits, st.booleans()), max_size=4))
def test_no_outcomes_take_a_weight_far_from_the_shipped_one(outcomes):
    for name, weight in fitted(outcomes * 50, SHIPPED, 2):
        assert 0.99 / ranking.DRIFT <= weight / getattr(SHIPPED, name) <= ranking.DRIFT


def test_success_and_preference_are_kept_for_each_kind_of_work():
    outcomes = [Settled(agent="a", kind="files", worked=True, is_owners_choice=True)] * 3
    assert ranking.success(outcomes, "a", "files") > ranking.success(outcomes, "a", "code") == 0.5
    assert ranking.preference(outcomes, "a", "files") > ranking.preference(outcomes, "b", "files") == 0
