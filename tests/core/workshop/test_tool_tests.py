import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.workshop import admission, calling
from psos.core.workshop.calling import agrees
from psos.core.workshop.commission import MISSED_ONE, MOST_TRIALS, Commission
from psos.core.workshop.design import Example, Order, Unfit, dealt, designed
from psos.core.workshop.testing import Report, Test, examine
from psos.errors import PsosError
from psos.progress import Watch

RIGHT = "def double(n):\n    return n * 2"
TABLE = "def double(n):\n    return {1: 2, 2: 4}.get(n, 4)"


def doubles(*numbers):
    return tuple(Example(given=(n,), gives=str(2 * n)) for n in numbers)


def design(code=RIGHT):
    return designed(Order(description="doubles", examples=doubles(1, 2, 3)), "t", "daily").but(code=code)


def objections(candidate, parent=None, now=None, **claims):
    seen = admission.observed(candidate, examine(candidate, Watch()), parent)
    contract = admission.claimed(candidate, parent).but(**claims)
    return {violation.check for violation in admission.violations(contract, candidate, seen, now or parent)}


def branching(line):
    return f"def double(n):\n    if n < 0:\n        {line}\n    return n * 2"


@pytest.mark.parametrize(
    ("code", "failed"),
    [
        (RIGHT, set()),
        (branching("raise ValueError('No')"), set()),
        ("def twice(n):\n    return add(n, n)\ndef add(a, b):\n    print(a)\n    return a + b", set()),
        (TABLE, {Test.VALID}),
        ("def double(n):\n    print('\\n' + str(n * 2))", {Test.VALID}),
        ("def double(n, m):\n    return n * 2", {Test.VALID}),
        ("double = (", {Test.VALID}),
        (branching("while True: pass"), {Test.BAD}),
        (branching("return 'x' * 10**10"), {Test.BAD}),
        ("def double(n):\n    return 2 + double(n - 1) if n > 0 else 0", {Test.LIMITS}),
        (branching("f = open; f('a.txt', 'w')"), {Test.EFFECTS}),
        (branching("run = exec; run('import time; time.time()')"), {Test.EFFECTS}),
        ("def double(n):\n    if n == 77:\n        import os\n    return n * 2", {Test.EFFECTS}),
    ],
)
def test_each_of_the_four_tests_fails_for_its_own_fault_and_the_kernel_follows(code, failed, monkeypatch):
    if "while True" in code:
        monkeypatch.setattr(calling, "SECONDS", 0.2)
    assert {result.test for result in examine(design(code), Watch()).failures} == failed
    assert bool(objections(design(code))) == bool(failed)


def test_the_kernel_holds_a_version_to_its_parent_and_to_a_held_back_example():
    first = design()
    second = designed(Order(examples=doubles(4)), "t", "daily", first, binds=True)
    assert second.examples[:3] == first.examples and not objections(second, first)
    assert "tests" in objections(second.but(examples=second.examples[1:]), first)
    assert "lineage" in objections(second, first, now=first.but(number=5))
    assert "binding" in objections(first, artefact=second.digest)
    assert objections(first.but(examples=doubles(1, 2))) == {"gain"}


@given(st.lists(st.integers(0, 99), min_size=2, max_size=30, unique=True))
def test_some_examples_are_always_held_back_and_some_shown(numbers):
    examples = dealt(doubles(*numbers))
    assert [example.given[0] for example in examples] == numbers
    assert {example.is_held_back for example in examples} == {True, False}


def test_both_answers_of_a_yes_or_no_tool_are_held_back_if_there_are_enough():
    examples = dealt([Example(given=(n,), gives="yes" if n < 2 else "no") for n in range(6)])
    assert {example.gives for example in examples if example.is_held_back} == {"yes", "no"}


@pytest.mark.parametrize(
    "examples",
    [
        doubles(1, 1),
        doubles(*range(41)),
        (*doubles(1, 2), Example(given=(1,), gives="3")),
        (*doubles(1), Example(given=(2,), gives="2")),
        (*doubles(1, 2), Example(given=("a",), gives="aa")),
    ],
)
def test_examples_that_could_prove_nothing_are_refused(examples):
    with pytest.raises(Unfit):
        dealt(examples)


def test_a_writer_learns_nothing_of_a_held_back_example_but_that_it_missed_and_only_so_often():
    report = examine(design(TABLE), Watch())
    commission = Commission(design(), lambda _: report)
    assert commission.shown == doubles(1, 2)
    assert all(commission.faults(TABLE) == [MISSED_ONE] for _ in range(MOST_TRIALS))
    with pytest.raises(PsosError, match="may be tried"):
        commission.faults(TABLE)
    assert not Commission(design(), lambda _: Report(results=())).faults(RIGHT)


def test_an_answer_may_be_written_in_any_usual_way_but_text_must_be_exact():
    assert all(agrees(*pair) for pair in [(212.0, "212"), (True, "Yes"), (["a", 1], "['a', 1]"), (3, "3.0")])
    assert not any(agrees(*pair) for pair in [("al", "AL"), (1, "yes"), (None, "no answer"), (0.333, "0.33")])
