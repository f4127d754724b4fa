import pytest

from psos.agents.learning.tutor.talk import Talk, talk_in
from psos.core.learning.exercise import Exercise
from tests.agents.learning.test_tutor import CHANGE, CODE, EXPLAIN, SHORT, moves

SAID = {
    Talk.WANTS_ANSWER: (
        *("just tell me the answer", "Show answer", "What’s the answer?", "answer please"),
        *("can you show me the solution please", "I give up, tell me"),
    ),
    Talk.LOST: ("I don't know", "sorry, no idea", "I’m confused", "can I have a hint"),
    Talk.WANTS_HELP: (
        *("what do you mean?", "sorry, what is an artery?", "how do I start", "Could you rephrase that"),
        *("don't tell me the answer", "I need a bit of help", "any clues?", "give me a clue to the answer"),
    ),
    Talk.REMARK: ("because it sounded familiar", "I guessed", "I divided by 100", "ok thanks"),
}


@pytest.mark.parametrize("exercise", [SHORT, CHANGE, CODE], ids=["short", "sum", "code"])
def test_talk_is_told_from_an_answer(exercise):
    for talk, lines in SAID.items():
        assert {line: talk_in(exercise, line, was_asked=True) for line in lines} == dict.fromkeys(lines, talk)


@pytest.mark.parametrize(
    ("exercise", "typed"),
    [
        *(
            (SHORT, each)
            for each in ("nucleus?", "is it the nucleus?", "what about the wall?", "I think DNA")
        ),
        *((CHANGE, each) for each in ("is the answer 12?", "because 50-19=31", "I got 31")),
        *((EXPLAIN, each) for each in ("because it is lighter", "When it freezes it swells?")),
        (Exercise(question="ayuda", answer="help"), "help"),
        (Exercise(question="¿Cómo estás?", answer="How are you?"), "How is it going?"),
    ],
)
def test_an_answer_is_no_talk_however_it_is_put(exercise, typed):
    assert talk_in(exercise, typed, was_asked=True) is None


def test_the_way_to_the_answer_is_named_once():
    assert sum("“show answer”" in move.reply for move in moves(SHORT, "nucleus", *[""] * 12)) == 1


def test_each_i_dont_know_gets_a_stronger_hint():
    made = moves(SHORT, *["I don't know"] * 3)
    assert [move.strategy for move in made] == ["passage", "shape", "beginning"]
