from hypothesis import given
from hypothesis import strategies as st

from psos.core.learning.recall import Grade, Recall

DAY, START = 24 * 3600, 1.7e9


@given(
    st.lists(st.tuples(st.sampled_from(Grade), st.integers(-400 * DAY, 400 * DAY)), min_size=1, max_size=12)
)
def test_a_card_is_always_due_after_its_review_even_if_the_clock_goes_back(history):
    recall, now = Recall(), START
    for grade, step in history:
        recall = recall.after(grade, now := now + step)
        assert recall.due > now and 0 < recall.chance(now + 1000 * DAY) < recall.chance(now) == 1


def test_gaps_grow_with_each_success_and_a_miss_comes_back_within_minutes():
    recall, gaps = Recall(due=START), []
    for _ in range(4):
        recall = recall.after(Grade.GOOD, recall.due)
        gaps.append(recall.due - recall.last)
    assert gaps == sorted(set(gaps)) and gaps[0] >= DAY
    assert recall.after(Grade.AGAIN, recall.due).due == recall.due + 600
