from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from psos.agents.answering.answer import Status
from tests import files

ROWS = [
    [date(2024, 3, 2), "Corner Mill", "Food", 12.5],
    [date(2024, 3, 20), "Shell", "Fuel", 60.25],
    [date(2024, 4, 14), "Corner Mill", "Food", 7.25],
    [date(2025, 3, 15), "Landlord", "Rent", 1200],
]
HEADER = ["Date", "Shop", "Category", "Amount"]
CLEAN = "\n".join(",".join(map(str, row)) for row in [HEADER, *ROWS])
GERMAN = "My expenses\r\n\r\nDate;Shop;Category;Amount\r\n" + "\r\n;;;\r\n".join(
    f"{day:%d.%m.%Y};{shop};{category};{str(amount).replace('.', ',')}"
    for day, shop, category, amount in ROWS
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.csv", CLEAN + "\nTotal,,,1280.00"),
        ("A.CSV", GERMAN.encode("cp1252")),
        ("a.xlsx", files.xlsx({"Sheet1": [["My expenses"], [], HEADER, *ROWS]})),
    ],
    ids=["clean", "with a total", "German", "Excel"],
)
def test_what_was_spent_is_the_total_of_all_rows(add, ask, engine, name, content):
    add(name, content)
    engine.spans = ["12.5"]
    answer = ask("How much did I spend?")
    assert Decimal(answer.text) == 1280
    assert answer.note == f"Total of Amount, over 4 rows of {name}."


@pytest.mark.parametrize(
    ("question", "operation", "text"),
    [
        ("How much did I spend on food?", "total", "19.75"),
        ("How much did I spend on food and fuel?", "total", "80.00"),
        ("How much did I spend at the mill in April?", "total", "7.25"),
        ("How much did I spend in March 2024?", "total", "72.75"),
        ("How much did I spend in March?", "total", "1272.75"),
        ("How much did I spend from March to April 2024?", "total", "80.00"),
        ("How much did I spend before April 2024?", "total", "72.75"),
        ("How much did I spend on 20 March 2024?", "total", "60.25"),
        ("How much did I spend on March 20?", "total", "60.25"),
        ("What category is Shell?", "lookup", "Fuel"),
        ("When did I go to Shell?", "lookup", "Date: 2024-03-20; Shop: Shell; Category: Fuel; Amount: 60.25"),
        ("How much did I spend in March of 2024?", "total", "72.75"),
        ("How much did I spend in 2024 in March?", "total", "72.75"),
        ("How much did I spend in March and April 2024?", "total", "80.00"),
        ("How much did I spend in 2024 excluding March?", "total", "7.25"),
        ("How much did I spend from April 2024?", "total", "1207.25"),
        ("How much did I spend from April to March 2025?", "total", "1207.25"),
        ("How much did I spend between March and April 2024?", "total", "80.00"),
        ("How much did I spend on food under 2000?", "total", "19.75"),
        ("How much did I spend excluding rent at Shell?", "total", "60.25"),
        ("How much did I spend excluding rent and fuel?", "total", "19.75"),
        ("How many shops are there?", "count", "3 different ones, in 4 rows"),
        ("What is the total excluding rent?", "total", "80.00"),
        ("How many payments were over 50?", "count", "2"),
        ("What is the average amount for food?", "average", "9.875"),
        ("What was my biggest expense?", "highest", "1200"),
        ("Which shop did I spend the least at?", "lowest", "Corner Mill: 19.75"),
        ("What is the total per category?", "total", "• Food: 19.75\n• Fuel: 60.25\n• Rent: 1200"),
        ("How much did I spend per year?", "total", "• 2024: 80.00\n• 2025: 1200"),
    ],
)
def test_rows_are_picked_and_grouped_as_asked(add, ask, engine, question, operation, text):
    add("expenses.csv", CLEAN)
    engine.choices["calculation"] = operation
    assert ask(question).text == text


def test_last_year_is_counted_from_today(add, ask):
    year = datetime.now().astimezone().year
    add("expenses.csv", f"Date,Amount\n{year - 1}-05-20,5\n{year}-01-01,7\n{year - 1}-12-31,6")
    assert ask("How much did I spend last year?").text == "11"


@pytest.mark.parametrize(
    "question",
    [
        "How much did I spend on yachts?",
        "How much did I spend on food in June?",
        "How much did Bob spend?",
        "How much did I spend excluding March and April?",
        "How much did I earn?",
        "How much did I spend in 2019?",
    ],
)
def test_a_total_of_what_the_table_does_not_have_is_declined(add, ask, engine, question):
    add("expenses.csv", CLEAN)
    engine.spans = ["12.5"]
    assert ask(question).status is Status.DECLINED


def test_currencies_are_not_added_together(add, ask):
    add("trip.csv", "Item,Amount\nHotel,100 €\nTaxi,$20\nMeal,30 €")
    assert ask("How much did I spend?").text == "• 130 €\n• $20"


def test_an_ambiguous_column_is_named_and_not_guessed(add, ask):
    add("costs.csv", "Item;Amount\nSofa;1.234\nBed;2.500")
    answer = ask("How much did I spend?")
    assert answer.status is Status.DECLINED
    assert "1.234" in answer.note


def test_tables_of_one_layout_are_totalled_one_by_one(add, ask):
    add("january.csv", "Item,Amount\nTea,3\nJam,4")
    add("february.csv", "Item,Amount\nTea,5\nJam,6")
    assert sorted(ask("How much did I spend?").text.splitlines()) == [
        "• february.csv: 11",
        "• january.csv: 7",
    ]
    assert ask("How much did I spend in February?").text == "11"


def test_a_sentence_that_answers_goes_before_a_calculation(add, ask, engine):
    add("expenses.csv", CLEAN)
    add("lease.txt", "The monthly rent is 940 euros.")
    engine.spans = ["940 euros"]
    assert ask("How much is the monthly rent?").text == "940 euros"


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.sampled_from(["Tea", "Jam"]), st.integers(-99_999, 99_999)), min_size=1, max_size=30
    )
)
def test_a_total_is_exact_to_the_cent(add, ask, rows):
    rows = [("Tea", 1), *rows]
    add("a.csv", "Item,Amount\n" + "\n".join(f"{item},{Decimal(cents).scaleb(-2)}" for item, cents in rows))
    assert Decimal(ask("What is the total for tea?").text) * 100 == sum(
        cents for item, cents in rows if item == "Tea"
    )


def test_spending_means_the_table_with_money_in_it(add, ask):
    add("planets.csv", "Planet,Moons\nEarth,1\nMars,2")
    add("sales.csv", "Client,Amount\nAnn,500\nBob,600")
    assert ask("How much did I spend?").status is Status.DECLINED
    add("march.csv", "Item,Quantity,Cost\nTea,2,3\nJam,1,4")
    assert ask("How much did I spend?").text == "7"


def test_money_in_and_out_is_never_netted_silently(add, ask, engine):
    add("bank.csv", "Text,Amount\nSalary,3000\nRent,-1200\nFood,-50")
    assert (ask("How much did I spend?").text, ask("How much did I earn?").text) == ("1250", "3000")
    engine.choices["calculation"] = "highest"
    assert ask("What was my biggest expense?").text == "1200"


def test_a_refund_among_expenses_is_shown_apart(add, ask):
    add("shopping.csv", "Item,Amount\nShoes,80\nCoat,120\nShoes,-80")
    assert ask("How much did I spend?").text == "• Negative rows: 80\n• Positive rows: 200\n• Net: 120"


def test_a_column_of_currencies_keeps_them_apart(add, ask):
    add("trip.csv", "Item,Amount,Currency\nHotel,100,EUR\nTaxi,20,USD\nMeal,30,EUR")
    assert ask("How much did I spend?").text == "• 130 EUR\n• 20 USD"


def test_a_spreadsheets_total_row_is_not_read_as_a_sentence(add, ask, engine):
    add("log.csv", "Route,Distance,Minutes\nDowns,8,44\nRiver,10,58\nPark,5,30\nTotal,23,132")
    engine.spans = ["44"]
    assert ask("What is the total distance in the log?").text == "23"


def test_every_table_that_fits_is_shown_whatever_it_calls_its_money(add, ask):
    add("expenses.csv", "Item,Cost\nFood,10\nFood,20")
    add("b.csv", "Item,Amount\nFood,100\nFood,200")
    assert sorted(ask("How much did I spend on food?").text.splitlines()) == [
        "• b.csv: 300",
        "• expenses.csv: 30",
    ]


def test_a_sentence_about_one_purchase_does_not_stand_in_for_the_total(add, ask, engine):
    add("a.csv", "Item,Cost\nFood,10\nFood,20")
    add("diary.txt", "On Monday I had to spend 10 euros on food.")
    engine.spans = ["10 euros"]
    answer = ask("How much did I spend on food?")
    assert (answer.text, answer.citations[-1].quote) == ("30", "On Monday I had to spend 10 euros on food.")
