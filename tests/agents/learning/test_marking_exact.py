"""What code alone decides."""

import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.agents.learning.marking.languages import language_asked_for
from psos.agents.learning.marking.marker import NoAnswer, exactly
from psos.core.learning.exercise import MOST_ANSWER_CHARS, Exercise, Form

TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
RIGHT, WRONG, UNDECIDED, FOREIGN = (TABLES[name] for name in ("right", "wrong", "undecided", "foreign"))


def rows(table):
    cells = [line.split(" | ") for line in table.strip().splitlines()]
    return [(*row[:-1], answer) for row in cells for answer in row[-1].split(" ; ")]


def verdict(question, key, answer, **fields):
    mark = exactly(Exercise(question=question, answer=key, **fields), answer)
    return mark.verdict.value if mark else "model"


def test_a_right_answer_passes_however_it_is_written():
    assert [(row, said) for row in rows(RIGHT) if (said := verdict(*row)) != "correct"] == []


def test_near_misses_guesses_denials_and_pleas_fail():
    assert [(row, said) for row in rows(WRONG) if (said := verdict(*row)) != "incorrect"] == []


def test_what_code_cannot_tell_is_left_to_the_model_or_the_owner():
    assert [
        (row, said) for row in rows(UNDECIDED) if (said := verdict(*row)) not in ("model", "unsure")
    ] == []


def test_accents_and_endings_count_in_a_language_that_is_being_learnt():
    marked = [(row, verdict(*row[1:], language=language_asked_for(row[1]))) for row in rows(FOREIGN)]
    assert [(row, said) for row, said in marked if said != row[0]] == []


@pytest.mark.parametrize(
    "question",
    [
        "What does the Spanish word 'perro' mean?",
        "Who led the French in 1805?",
        "Translate from German: Hund",
    ],
)
def test_a_language_that_is_only_mentioned_is_not_asked_for(question):
    assert language_asked_for(question) == ""


def test_a_choice_that_is_a_number_is_not_taken_for_a_position():
    choices = {"form": Form.CHOICE, "choices": ("3", "1", "2")}
    assert [verdict("How many?", "1", typed, **choices) for typed in ("1", "2", "b")] == [
        "correct",
        "incorrect",
        "correct",
    ]


def test_another_right_answer_passes():
    assert verdict("Who?", "Mark Twain", "Samuel Clemens", also=("Samuel Clemens",)) == "correct"


def test_no_reason_gives_the_key_away():
    for question, key, answer in rows(WRONG):
        assert key.lower() not in exactly(Exercise(question=question, answer=key), answer).why.lower().split()


@pytest.mark.parametrize("answer", ["", " \n", "\u200b", "x" * (MOST_ANSWER_CHARS + 1)])
def test_an_empty_or_overlong_answer_is_refused(answer):
    with pytest.raises(NoAnswer):
        verdict("What?", "that", answer)


@given(st.integers(-(10**9), 10**9), st.integers(1, 1000))
def test_a_whole_number_is_right_only_if_it_is_the_same(number, more):
    assert verdict("How many?", str(number), f"{number:,}") == "correct"
    assert verdict("How many?", str(number), str(number + more)) == "incorrect"


PIECES = ["x", "2", "0", "10", "one", "half", "not", "or", "km", "May", "sin", "a", "é", *"-+*/^=<().,:%$ "]
SOUP = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(st.sampled_from([key for _, key, _ in rows(RIGHT)]) | SOUP, SOUP | st.text(max_size=20))
def test_no_text_breaks_the_marker(key, answer):
    with suppress(NoAnswer):
        verdict("What is it?", key, answer)
