import time
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.calculator.reckon import Reckoning, evaluate, reckon
from psos.errors import PsosError

TODAY = date(2026, 10, 14)  # a Wednesday


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Please work out 0.1 + 0.2.", "0.3"),
        ("what's 1,234.50 times 3?", "3703.5"),
        ("(2 + 3) * 4 - 6 / 3 =", "18"),
        ("1/3*3", "1"),
        ("1/2 divided by 1/4", "2"),
        ("-2^2", "-4"),
        ("2**3**2", "512"),
        ("2 to the power of 100", "1267650600228229401496703205376"),
        ("twenty-five divided by two", "12.5"),
        ("12,5 x 2", "25"),
        ("1 200 000 / 1.2 million", "1"),
        ("the square root of 144", "12"),
        ("cube root of -27", "-3"),
        ("2/3 of 90", "60"),
        ("half of 15", "7.5"),
        ("17 mod 5", "2"),
        ("what is 5!", "120"),
        ("increase 80 by 15 percent", "92"),
        ("add 19% VAT to 250", "297.5"),
        ("add 19% VAT to €250", "297.50 €"),
        ("remove 19% VAT from 119", "100"),
        ("20% off 80", "64"),
        ("15% tip on $42", "$6.30"),
        ("10% + 5%", "15%"),
        ("30 is what percent of 120?", "25%"),
        ("percentage change from 80 to 60", "-25%"),
        ("sum of 12, 7.5 and 1,000", "1019.5"),
        ("average of 1,2,3,4", "2.5"),
        ("median of 9, 1, 4", "4"),
        ("Split £100 three ways", "£33.33"),
        ("$100 / $20", "5"),
        ("subtract 3 from 10", "7"),
        ("round 2.345 to 2 decimal places", "2.35"),
        ("10000 * 1.004^360 to 2 decimals", "42085.90"),
    ],
)
def test_arithmetic_is_exact(text, value):
    assert reckon(text, TODAY).value == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("convert 26.2 miles to km", "42.1648 km"),
        ("How many ounces are in 2 kg?", "70.5479 oz"),
        ("72F in Celsius", "22.2222 °C"),
        ("-40 degrees Celsius to °F", "-40 °F"),
        ("5 ft 11 in to cm", "180.34 cm"),
        ("5'11\" in metres", "1.8034 m"),
        ("12 in in cm", "30.48 cm"),
        ("254 mm to in", "10 in"),
        ("how many ounces in a cup", "8 US fl oz"),
        ("1 1/2 UK pints in ml", "852.391875 ml"),
        ("10 pounds in kg", "4.5359 kg"),
        ("1 acre in square feet", "43560 ft²"),
        ("2 m3 in litres", "2000 l"),
        ("36 km/h in metres per second", "10 m/second"),
        ("100 Mb/s in MB/s", "12.5 MB/second"),
        ("how many minutes are there in 3 days", "4320 minutes"),
    ],
)
def test_units_are_converted(text, value):
    assert reckon(text, TODAY).value == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("What date is 45 days after 3 March 2027?", "2027-04-17"),
        ("2027-01-31 plus 1 month", "2027-02-28"),
        ("what was the date 2 weeks ago", "2026-09-30"),
        ("10 working days from today", "2026-10-28"),
        ("How many days between 1 Jan 2024 and March 1st, 2024?", "60 days"),
        ("days between 20 December and 5 January", "16 days"),
        ("days until Christmas", "72 days"),
        ("how many days since 1 October", "13 days"),
        ("how many weeks until 25 December", "10 weeks and 2 days"),
        ("years between 29 Feb 2000 and today", "26 years and 228 days"),
        ("working days from 2027-03-01 to 2027-03-12", "9 working days"),
        ("working days from 2027-03-01 to 2027-03-12 inclusive", "10 working days"),
        ("how many working days are in March 2027", "23 working days"),
        ("What weekday is 3 March 2027?", "Wednesday"),
        ("what day of the week was 20 July 1969", "Sunday"),
    ],
)
def test_the_calendar_is_counted(text, value):
    assert reckon(text, TODAY).value == value


def test_the_working_shows_how_the_request_was_read_and_whether_it_is_rounded():
    assert reckon("what's 17% of 1200", TODAY) == Reckoning("204", "17% of 1200 = 204")
    assert reckon("200 + 10%", TODAY).working == "200 + 10% of 200 = 220"
    assert reckon("sqrt(2)", TODAY).working == "√2 ≈ 1.414214"
    assert reckon("2 / 3000", TODAY).working == "2 / 3000 ≈ 0.000666667"
    assert reckon("1 day after 2027-03-03", TODAY).working.endswith("= Thursday 2027-03-04")


@pytest.mark.parametrize(
    "text",
    [
        *("How much did I spend in 2024?", "What happened on 3 March 2020?", "What is 42?", "2024-03-01"),
        *("What is 9/11?", "2019-2024", "555-1234", "03/04", "total of 2023 and 2024", "1.2.3 + 4", ""),
        *("What is 17% of 1200 in 2024?", "2 + 2 apples", "5 miles to km and 3 more", "6/2(1+2)", "10 % 3"),
        *("half of 10 plus 2", "How many calories are in a cup?", "2 tons in the shed"),
        *("17% of my rent", "5 tickets to Paris", "days until my birthday", "What day is the meeting?"),
        *("sum of 1,2 and 3", "2 3 + 4", "(1 + 2", "multiply 1) + (2 by 3", "__import__('os')", "3 of 5"),
        *("How many days of leave do I get in a year?", "When is Christmas dinner?", "what is 2 + 3!"),
    ],
)
def test_what_is_not_wholly_a_calculation_is_left_alone(text):
    assert reckon(text, TODAY) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(("9**9**9", "limit"), ("99999!", "limit"), ("0.5^99999999", "limit"), ("1/0", "zero")),
        *(("sqrt(-4)", "negative"), ("(" * 200 + "1+1" + ")" * 200, "nested"), ("€1.200 * 3", "two ways")),
        *(("100 dollars in euros", "rate"), ("£5 to USD", "rate"), ("$5 + €5", "rate")),
        *(("2 cups to grams", "different things"), ("3 tons in kg", "more than one")),
        *(("days until 03/04/2027", "month first"), ("days until 30 February", "exists")),
        *(("days until 1 May 2020", "passed"), ("99999 years after today", "outside")),
    ],
)
def test_a_calculation_without_a_certain_result_is_refused_with_its_cause(text, cause):
    with pytest.raises(PsosError, match=cause):
        reckon(text, TODAY)


@pytest.mark.parametrize("text", ["Who signed the lease for the flat?", "How many days of leave do I get?"])
def test_an_ordinary_question_costs_next_to_nothing(text):
    started = time.process_time()
    assert not any(reckon(text, TODAY) for _ in range(200))
    assert time.process_time() - started < 0.2


def test_a_plain_expression_is_evaluated_or_refused():
    assert evaluate("1.10 * (3 + 4)") == Decimal("7.7")
    with pytest.raises(PsosError, match="not a calculation"):
        evaluate("two lamps")


AMOUNTS = st.decimals(-(10**6), 10**6, places=2)


@given(AMOUNTS, AMOUNTS, AMOUNTS)
def test_signs_and_precedence_agree_with_decimal_arithmetic(a, b, c):
    assert evaluate(f"{a:,} - {b:,} * {c:,}") == a - b * c


@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.integers(1, 400))
def test_counting_working_days_undoes_adding_them(start, days):
    end = date.fromisoformat(reckon(f"{days} working days after {start}", TODAY).value)
    assert end.weekday() < 5 and end - start >= timedelta(days)
    assert reckon(f"working days between {start} and {end}", TODAY).value.split()[0] == str(days)


WORDS = "0|2|0.5|1e99|-|+|/|^|(|)|%|!|of|sqrt|€|km|C|per|in|to|days|after|today|sum|,|and|a|3 March"


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=7))
def test_no_jumble_of_words_causes_a_fault(words):
    with suppress(PsosError):
        reckon(" ".join(words), TODAY)
