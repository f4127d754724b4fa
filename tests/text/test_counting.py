import pytest

from psos.text.counting import capped, listed


@pytest.mark.parametrize(
    ("names", "said"),
    [("", ""), ("a", "a"), ("ab", "a and b"), ("abc", "a, b and c"), ("abcde", "a, b, c and 2 more")],
)
def test_a_list_names_the_first_few_and_counts_the_rest(names, said):
    assert listed(list(names), 3) == said


def test_lines_are_counted_only_past_the_cap():
    assert capped(["a", "b"], 2) == ["a", "b"]
    assert capped(["a", "b", "c"], 2) == ["a", "b", "… and 1 more"]
