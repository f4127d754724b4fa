import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.agents.learning.tutor.comparison import Comparison
from psos.agents.learning.tutor.fault import Kind
from psos.agents.learning.tutor.missteps import first_misstep
from psos.agents.learning.tutor.posed import posed
from psos.agents.learning.tutor.working import steps
from psos.app.bench.learning.tutoring_errors import Error, as_bare_sum, inject
from psos.core.learning.exercise import Form
from psos.errors import PsosError

PROBLEM = "Pens cost $6 each. Tom buys four pens and a notebook for $5. He pays with $50. What is his change?"
SOLUTION = """The pens cost 4*6 = $<<4*6=24>>24.
With the notebook, he spends 24+5 = $<<24+5=29>>29.
His change is 50-29 = $<<50-29=21>>21.
#### 21"""


def misstep(attempt, problem=PROBLEM, solution=SOLUTION):
    return first_misstep(Comparison(posed(problem, solution), attempt))


@pytest.mark.parametrize(
    ("attempt", "kind", "step"),
    [
        ("4 x 6 = 26\n26 + 5 = 31\n50 - 31 = 19", Kind.SLIP, "4 x 6 = 26"),
        ("4 x 6 = 24\n24 + 5 = 28\n50 - 29 = 21", Kind.SLIP, "24 + 5 = 28"),
        ("4 times 6 is 24. then 24 plus 5 is 30. so he gets 20", Kind.SLIP, "then 24 plus 5 is 30."),
        ("４×６＝２５", Kind.SLIP, "４×６＝２５"),
        ("4*6=24\r\n24-5=19\r\n50-19=31", Kind.OPERATION, "24-5=19"),
        ("4 pens x $6/pen = $24. He spends $24 + $8 = $32.", Kind.STRAY, "He spends $24 + $8 = $32."),
        ("The pens are 24 dollars. In all it is 33. He gets 17.", Kind.STRAY, "In all it is 33."),
        ("1. 5 * 6 = 30\n2. 30 + 5 = 35\n3. 50 - 35 = 15", Kind.OPERAND, "1. 5 * 6 = 30"),
        ("4*6=24\n24+5=29\nSo the answer is 29.", Kind.UNFINISHED, "24+5=29"),
        ("17", Kind.BARE, "17"),
    ],
)
def test_the_first_wrong_step_is_found_and_quoted_word_for_word(attempt, kind, step):
    fault = misstep(attempt)
    assert (fault.kind, fault.step) == (kind, step)


@pytest.mark.parametrize(
    "attempt",
    [
        SOLUTION,
        "50 - 5 = 45, and 45 - 24 = 21",
        "6+6+6+6 = 24. 50 - 24 = 26. 26 - 5 = 21. He gets $21 back from his $50.",
        "4 × 6 = 24 + 5 = 29\n50 − 29 = 21",
        r"\(50 - (4 \times 6 + 5) = 21\)",
        "twenty-one dollars",
    ],
)
def test_a_right_attempt_by_any_route_has_no_wrong_step(attempt):
    assert misstep(attempt).kind is Kind.NONE


def test_a_detour_that_rejoins_the_solution_is_not_blamed():
    assert misstep("2*6 = 12\n12*2 = 24\n24+5 = 29\n50+29 = 79").step == "50+29 = 79"


def test_a_figure_that_is_never_used_is_an_omission():
    fault = misstep(
        "3 + 8 = 11", "Ann has 3 red, 8 blue and 9 green beads. How many in all?", "3 + 8 + 9 = 20"
    )
    assert fault.kind is Kind.OMISSION


def test_an_equation_that_loses_the_root_of_the_one_before_is_the_wrong_step():
    fault = misstep("2(x+3)=14\n2x+3=14\n2x=11\nx=5.5", "Solve 2(x+3)=14", "2x+6=14\n2x=8\nx=4")
    assert (fault.kind, fault.step, fault.earlier) == (Kind.ALGEBRA, "2x+3=14", "2(x+3)=14")


def test_other_equivalent_equations_and_both_roots_pass():
    assert misstep("x+3=7\nx=4", "Solve 2(x+3)=14", "2x+6=14\n2x=8\nx=4").kind is Kind.NONE
    assert (
        misstep("x²-5x=-6\nx=3 or x=2", "Solve x²-5x+6=0", "(x-2)(x-3)=0\nx = 2 or x = 3").kind is Kind.NONE
    )


@pytest.mark.parametrize(
    "line", ["20% of 50 = 10", "10 / 3 = 3.33", "3/12 = 25%", "1 1/2 * 4 = 6", "9 (days) * 1,200 = 10,800"]
)
def test_rounding_per_cent_and_mixed_numbers_are_not_slips(line):
    assert [each.holds for each in steps(line)[0].sums] == [True]


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        (SOLUTION, "21"),
        ("He spends 24+5=29.\n50-29=21\n 21", "21"),
        ("50 - 29 = 21. So he has 21 left of his 50.", "21"),
        ("3x = 15, so x = 5", "5"),
        ("2/4 + 1/4 = 3/4", "3/4"),
        ("3:15 + 50 minutes = 4:05", "4:05"),
    ],
)
def test_the_answer_is_what_the_solution_ends_on(solution, answer):
    assert posed(PROBLEM, solution).answer == answer


def test_a_solution_in_words_is_the_answer_as_a_whole():
    assert posed("Why does ice float?", "It is less dense than the water around it.").form is Form.EXPLAIN


@pytest.mark.parametrize("solution", [" ", "1+1=2. " * 1000])
def test_an_empty_or_endless_solution_is_refused(solution):
    with pytest.raises(PsosError, match="A solution has 1 to"):
        posed(PROBLEM, solution)


@pytest.mark.parametrize("error", Error)
@pytest.mark.parametrize("carried", [True, False])
def test_an_injected_error_is_found_with_or_without_the_solutions_words(error, carried):
    for seed in range(4):
        injected = inject(SOLUTION, error, carried, random.Random(seed))
        for lines in (injected.lines, [as_bare_sum(line) for line in injected.lines]):
            assert misstep("\n".join(lines)).step == lines[injected.wrong]


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from([*"0123456789+-*/=x()%^.,:$ \n½", " of ", "<<", ">>", "two", "#### "]), max_size=30
    )
)
def test_whatever_is_typed_the_step_is_a_slice_of_it(pieces):
    attempt = "".join(pieces)
    assert misstep(attempt).step in attempt
