from datetime import date

import pytest

from psos.text.past import days_meant

THURSDAY = date(2026, 3, 12)


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("What did you do yesterday?", 11, 11),
        ("the day before yesterday", 10, 10),
        ("on Monday", 9, 9),
        ("on Thursday", 5, 5),
        ("since Monday", 9, 12),
        ("last week", 2, 8),
        ("on 3 March", 3, 3),
        ("last March", 1, 31),
        ("3 days ago", 9, 9),
        ("What have you done?", 5, 12),
    ],
)
def test_a_question_about_the_past_means_these_days(question, first, last):
    assert days_meant(question, THURSDAY)[:2] == (date(2026, 3, first), date(2026, 3, last))
