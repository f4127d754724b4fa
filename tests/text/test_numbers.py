from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.text.numbers import parse_amount, parse_number


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("1234.5", ["1234.5", "1,234.50", "1.234,50", "1 234,5", "1\u202f234,50 €", "1'234.50", "$1,234.5"]),
        ("1234.5", ["1.2345e3", "1,2345E+03", "１２３４．５", "EUR 1234,5", "+1234.5", " 1234.5 kg "]),
        ("-12.5", ["-12.5", "−12,5", "(12.50)", "12,50-", "-$12.50", "$-12.50", "($12.50)", "(12,50) €"]),
        ("1234567", ["1,234,567", "1.234.567", "12,34,567"]),
        ("0.125", ["0.125", "0,125", ".125"]),
        ("12", ["12", "12,-", "12 %", "12 m²"]),
        ("1234", ["1.234e3", "1 234"]),
    ],
)
def test_spellings_of_one_number_agree(expected, spellings):
    assert [parse_number(text) for text in spellings] == [Decimal(expected)] * len(spellings)


@pytest.mark.parametrize(
    "text",
    ["", "-", "NaN", "inf", "about 12", "12 Main St", "1,23,4", "1.2.3", "(12", "-12-", "10²", "½", "3-4"],
)
def test_other_text_is_no_number(text):
    assert parse_number(text) is None


def test_a_number_with_two_meanings_is_not_guessed():
    assert parse_number("1.234") is None
    assert parse_amount("1.234 €") == (Decimal("1.234"), Decimal(1234), "€")


@settings(derandomize=True, database=None, deadline=None)
@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_money_survives_every_grouping(number, marks):
    assert parse_number(f"{number:,}".translate(str.maketrans(",.", marks))) == number
