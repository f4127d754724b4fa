from datetime import date

import pytest

from psos.text.dates import month_number, parse_date


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-21", "2024/3/21", "2024-03-21T14:30:00Z", "2024年3月21日", "21.03.2024", "21.03.24"),
        *("21/03/2024", "3/21/24", "3/21/2024 2:30 PM", "21 Mar 2024", "21-Mar-24", "March 21st, 2024"),
        *("21. März 2024", "21 de marzo de 2024", "21 mars 2024", "Thursday, 21 March 2024"),
    ],
)
def test_spellings_of_one_day_agree(text):
    assert parse_date(text) == date(2024, 3, 21)


@pytest.mark.parametrize("text", ["01/02/2024", "31.02.2024", "1.2.24", "12 Main 2024", "March 2024", ""])
def test_what_is_not_one_certain_day_is_no_date(text):
    assert parse_date(text) is None


def test_months_are_known_in_four_languages():
    words = ["January", "févr.", "MÄRZ", "abril", "Mai", "août", "Dez", "market"]
    assert [month_number(word) for word in words] == [1, 2, 3, 4, 5, 8, 12, None]
