import pytest

from psos.core.evaluation.case import Aspect, Attempt, Case
from psos.core.evaluation.judge import is_right


def case(*expected, **more):
    return Case(skill="answer", given={}, expected=expected, **more)


@pytest.mark.parametrize(
    ("judge", "key", "said", "right"),
    [
        ("phrase", "the Corvin company", "By Corvin Company.", True),
        ("phrase", "art", "a party", False),
        ("phrase", "Corvin", "It was built long ago by Corvin and then widened by others", False),
        ("phrase", "the", "the", False),
        ("phrase", "Corvin", "", False),
        ("label", "correct", "Correct.", True),
        ("label", "correct", "not correct", False),
        ("number", "1200", "It is 1,200.0 euros", True),
        ("number", "12", "11, 12 or 13", False),
        ("number", "12", "-12", False),
        ("number", "12", "twelve-ish", False),
        ("number", "sound", "Sound", True),
    ],
)
def test_a_reply_is_held_against_the_key(judge, key, said, right):
    assert is_right(judge, case(key), Attempt(text=said)) == right


def test_declining_is_right_only_where_the_evidence_is_missing():
    missing, declined = case(aspect=Aspect.MISSING), Attempt(text="7", declined=True)
    assert is_right("phrase", missing, declined) and not is_right("phrase", missing, Attempt(text="7"))
    assert not is_right("phrase", case("7"), declined)


def test_where_the_owner_said_only_what_is_wrong_anything_else_is_right():
    corrected = case(mistaken=["Paris"])
    assert is_right("phrase", corrected, Attempt(text="Lyon"))
    assert not is_right("phrase", corrected, Attempt(text="in Paris"))
