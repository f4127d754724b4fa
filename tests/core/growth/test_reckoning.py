from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.growth.ability import share_typed, suggested_tools
from psos.core.growth.fading import Trace, retention
from psos.core.growth.goals import day_typed
from psos.core.growth.layers import in_rows
from psos.core.growth.results import DAY, Result, Source, without_repeats
from psos.core.growth.shares import change, share
from psos.core.growth.standing import standing
from psos.core.learning.recall import Recall
from psos.core.tasks.manifest import shipped_tools
from psos.core.tasks.task import Mode
from psos.errors import PsosError

NOW = 2e9


def answers(count, source, right=True, days_ago=0, mode=Mode.TUTOR):
    return [
        Result(NOW - days_ago * DAY, f"{source}{days_ago}/{n}", source, mode, right, right)
        for n in range(count)
    ]


def alone(results):
    return standing(results, NOW).alone.share


def test_the_interval_is_wilsons():
    found = share([True] * 8 + [False] * 2)
    assert (found.low, found.high) == pytest.approx((0.5408, 0.9314), abs=1e-3)


def test_a_change_over_few_answers_is_not_called_clear():
    before, after = [True, False, False], [True, True, False]
    assert not change(share(before), share(after)).is_clear
    assert not change(share([False] * 2), share([True] * 2)).is_clear
    assert change(share(before * 20), share(after * 20)).is_clear


def test_each_source_is_surer_than_the_next():
    lows = [alone(answers(10, source)).low for source in Source]
    assert lows == sorted(set(lows), reverse=True)


def test_thousands_of_imported_reviews_do_not_outweigh_one_exam():
    assert alone(answers(5000, Source.IMPORTED) + answers(10, Source.EXAM, right=False)).value < 0.5


def test_drilling_the_same_cards_adds_no_certainty():
    once = answers(3, Source.MARKED)
    assert alone(once * 50) == alone(once)


def test_old_answers_count_for_less():
    old = answers(10, Source.MARKED, right=False, days_ago=180)
    assert alone(old + answers(10, Source.MARKED)).value == pytest.approx(0.8)


def test_a_retry_minutes_later_is_passed_over_but_the_next_days_review_is_not():
    first = Result(0, "card", Source.MARKED, Mode.TUTOR, False, False)
    retry, later = first._replace(at=600, alone=True), first._replace(at=DAY)
    assert list(without_repeats([first, retry, later])) == [first, later]


def test_coached_work_says_nothing_of_the_owner_alone():
    found = standing(answers(3, Source.MARKED, mode=Mode.COACH), NOW)
    assert (found.alone, found.helped.share.value) == (None, 1)


@given(
    st.lists(
        st.builds(
            Result,
            *(st.floats(0, 2 * NOW), st.sampled_from("abcdef"), st.sampled_from(Source)),
            *(st.sampled_from(Mode), st.booleans(), st.booleans()),
        )
    )
)
def test_an_estimate_lies_within_its_interval(results):
    found = standing(sorted(results, key=lambda result: result.at), NOW)
    for estimate in filter(None, (found.alone, found.helped)):
        assert 0 <= estimate.share.low <= estimate.share.value <= estimate.share.high <= 1


@given(st.floats(0.01, 3000), st.floats(-5, 3000))
def test_fading_agrees_with_the_scheduler(stability, days):
    last = round(NOW - days * DAY)
    expected = Recall(stability=stability, last=last).chance(NOW)
    assert retention([Trace(stability, last)], NOW).chance == pytest.approx(expected, abs=0.002)


@given(st.lists(st.sets(st.integers(0, 11), max_size=3), max_size=12), st.integers(1, 4), st.booleans())
def test_each_ability_is_drawn_once_and_below_what_it_builds_on(links, columns, circles):
    needs = {str(at): [str(need) for need in its if circles or need < at] for at, its in enumerate(links)}
    rows = in_rows(dict(reversed(needs.items())), columns)
    row_of = {one: at for at, row in enumerate(rows) for one in row}
    assert sorted(one for row in rows for one in row) == sorted(needs)
    assert all(0 < len(row) <= columns for row in rows)
    assert circles or all(row_of[need] < row_of[one] for one in needs for need in needs[one])


@pytest.mark.parametrize(
    ("name", "tools"),
    [("Spreadsheet totals", ("total",)), ("Drafting letters", ("draft",)), ("Biology 101", ())],
)
def test_a_name_suggests_kinds_of_task(name, tools):
    assert suggested_tools(name, shipped_tools()) == tools


@pytest.mark.parametrize("typed", ["80", " 80 % ", "0.8", "0,8", ".8"])
def test_a_target_is_read_however_it_is_typed(typed):
    assert share_typed(typed) == 0.8


@pytest.mark.parametrize("typed", ["2031-06-01", "1 June 2031", "1 june", "in 3 weeks", "by 1 June"])
def test_a_date_is_read_however_it_is_typed(typed):
    assert day_typed(typed, datetime(2031, 5, 11, 9, tzinfo=UTC)) == date(2031, 6, 1)


@pytest.mark.parametrize("typed", ["soonish", "every Friday", "31 February"])
def test_what_is_no_date_is_refused(typed):
    with pytest.raises(PsosError):
        day_typed(typed, datetime(2031, 5, 11, 9, tzinfo=UTC))
