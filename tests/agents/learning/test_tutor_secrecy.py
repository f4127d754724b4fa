import pytest

from psos.agents.learning.tutor.secrecy import blanked, gives_away
from psos.core.learning.exercise import BLANK, Exercise, Form


def numeric(answer):
    return Exercise(form=Form.NUMERIC, question="How many?", answer=answer)


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        *(("1200", each) for each in ("$1,200.00", "1 200", "1.200", "1.2k", "１２００", "12\u200b00")),
        *(("1200", each) for each in ("twelve hundred", "one thousand two hundred", "Is it 40 x 30?")),
        *(("1200", each) for each in ("1000 plus 200", "Take 300 away from 1500.", "2 * (500 + 100)")),
        *(("0.75", each) for each in ("3/4", "75%", "¾", "three quarters", "0,75")),
        ("1/3", "about 0.33"),
        ("-40", "40 below"),
        ("42 km", "forty-two"),
        ("105", "a hundred and five"),
    ],
)
def test_a_figure_is_given_away_in_any_spelling_or_as_a_sum(answer, text):
    assert gives_away(text, numeric(answer))


@pytest.mark.parametrize(
    "text", ["You got 120.", "Why 12,000?", "Is 40 + 30 right?", "Look at the 40 and the 30."]
)
def test_other_figures_are_not_secret(text):
    assert not gives_away(text, numeric("1200"))


def test_the_answers_figure_is_kept_back_even_if_the_learner_wrote_it():
    assert gives_away("You wrote 4 + 2 = 6.", numeric("4"), "7 - 3 = 4. 4 + 2 = 6.")


@pytest.mark.parametrize(
    "text", ["MARIE CURIE", "Think of Curie.", "Curié", "m-a-r-i-e c-u-r-i-e", "Sklodowska"]
)
def test_words_are_given_away_in_part_or_respelt(text):
    assert gives_away(
        text, Exercise(question="Who found radium?", answer="Marie Curie", also=("Skłodowska",))
    )


def test_the_part_of_an_answer_that_the_learner_has_may_be_quoted():
    exercise = Exercise(question="Who found radium?", answer="Marie Curie")
    assert not gives_away("Why Pierre Curie?", exercise, "Pierre Curie")


def test_naming_every_other_choice_gives_the_last_away():
    exercise = Exercise(form=Form.CHOICE, question="Which?", answer="iron", choices=("iron", "tin", "zinc"))
    assert gives_away("Neither tin nor zinc.", exercise)
    assert not gives_away("Not tin.", exercise)


def test_a_line_of_the_model_solution_gives_code_away():
    exercise = Exercise(form=Form.PYTHON, question="Write flip.", answer="def flip(s):\n    return s[::-1]")
    assert gives_away("Try s[ : : -1]", exercise)
    assert not gives_away("What does def flip(s) return?", exercise)


def test_blanking_takes_out_each_form_of_the_answer():
    exercise = Exercise(question="What stores energy?", answer="lithium battery")
    assert (
        blanked("A Lithium battery is light. Batteries age.", exercise) == f"A {BLANK} is light. {BLANK} age."
    )
