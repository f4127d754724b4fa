from datetime import date

import pytest

from psos.core.learning import choosing
from psos.core.learning.card import Card
from psos.core.learning.course import Outline, Unit
from psos.core.learning.exercise import BLANK, Exercise
from psos.core.sources import Citation

UNITS = [Unit(position=at, outline=Outline(name=name)) for at, name in enumerate(("Heart", "Blood"))]
WALL = Citation(document="d", source="a.md", dated=date(2020, 1, 1), page=None, start=0, quote="A sentence.")
PAIRS = {
    "one sentence": (
        Exercise(question="Which chamber is strongest?", answer="left ventricle", citation=WALL),
        Exercise(question="What lets it push further?", answer="thicker wall", citation=WALL),
    ),
    "a key in a question": (
        Exercise(question=f"The {BLANK} is the largest artery.", answer="aorta"),
        Exercise(question="Where does the Aorta begin?", answer="left ventricle"),
    ),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_questions_that_answer_each_other_are_never_in_one_test(pair, order):
    first, second = (Card(unit=unit.id, exercise=one) for unit, one in zip(UNITS, pair[::order], strict=True))
    other = Card(
        unit=UNITS[1].id, exercise=Exercise(question="What helps blood to clot?", answer="platelets")
    )
    cards = [first, second, other]
    assert choosing.for_exam(UNITS, cards, []) == choosing.for_placement(UNITS, cards) == [first, other]
