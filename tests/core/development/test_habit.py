from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.development.habit import WEEK, Habit, Standing
from psos.core.tasks.acts import Note

MONDAY = date(2031, 3, 3)


def habit(*counts, per_week=3):
    """With so many days done in each week, up to the one from MONDAY."""
    mondays = [MONDAY - WEEK * back for back in reversed(range(len(counts)))]
    days = {monday + timedelta(at) for monday, n in zip(mondays, counts, strict=True) for at in range(n)}
    return Habit(name="Run", per_week=per_week, since=mondays[0], days=frozenset(days))


@pytest.mark.parametrize(
    ("counts", "weekday", "standing"),
    [
        ((0, 0, 3), 2, Standing.KEPT),
        ((3, 0), 4, Standing.UNDER_WAY),
        ((3, 0), 5, Standing.SHORT),
        ((3, 1, 1), 1, Standing.UNDER_WAY),
        ((3, 1, 1), 7, Standing.SLIPPING),
        ((1, 1, 1), 1, Standing.SLIPPING),
    ],
)
def test_one_short_week_is_not_slipping_and_two_are(counts, weekday, standing):
    assert habit(*counts).standing(MONDAY, MONDAY + timedelta(weekday)) is standing


def test_no_week_before_a_habit_began_is_held_against_it():
    late = habit(0, 0, 0).but(since=MONDAY + timedelta(5))
    assert (late.standing(MONDAY, MONDAY + WEEK), late.earlier(MONDAY + WEEK)) == (Standing.NEW, [])


@given(st.sets(st.integers(0, 6)), st.integers(1, 7))
def test_which_days_of_a_past_week_were_ticked_makes_no_difference(days, per_week):
    in_a_row = habit(len(days), per_week=per_week)
    apart = in_a_row.but(days=frozenset(MONDAY + timedelta(at) for at in days))
    assert apart.standing(MONDAY, MONDAY + WEEK) is in_a_row.standing(MONDAY, MONDAY + WEEK)


def test_a_note_without_habits_has_the_digest_that_it_had_before_there_were_any():
    assert Note().model_dump_json() == '{"type":"note","item":null,"memory":null}'
