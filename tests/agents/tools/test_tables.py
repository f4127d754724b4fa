import io
import json

import openpyxl
import pytest

from tests.agents.tools.desk import step
from tests.files import xlsx

HEADER = "Date,Category,Amount\n"
COSTS = f"{HEADER}2024-03-01,Food,12.50\n2024-03-02,Travel,100.00\n2024-04-03,Food,7.25\n"
FORMS = {
    "plain.csv": COSTS,
    "german.csv": "Ausgaben März;;\r\n\r\nDate;Category;Amount\r\n01.03.2024;Food;12,50\r\n;;\r\n"
    "02.03.2024;Travel;100,00\r\n03.04.2024;Food;7,25\r\n".encode("cp1252"),
    "wide.CSV": COSTS.encode("utf-16"),
    "summed.csv": f"{COSTS},Total,119.75\n",
    "book.xlsx": xlsx(
        {
            "Costs": [
                ["Costs"],
                [],
                ["Date", "Category", "Amount"],
                ["2024-03-01", "Food", 12.5],
                ["2024-03-02", "Travel", 100],
                ["2024-04-03", "Food", 7.25],
            ]
        }
    ),
}


def cells(desk, name):
    return list(openpyxl.load_workbook(io.BytesIO(desk.changes()[name])).active.values)


def rows(desk, name):
    return desk.changes()[name].decode().splitlines()[1:]


def test_every_form_of_a_table_gives_the_same_sum_and_the_same_rows(desk):
    desk.put(FORMS)
    for name in FORMS:
        assert desk.do("total", f"Total {name}", files=name).summary == "Total Amount: 119.75", name
        desk.do("convert", f"Convert {name} to {name}.csv", files=name, into=f"{name}.csv")
        assert desk.read(f"{name}.csv").text == desk.read("plain.csv").text


def test_rows_are_narrowed_grouped_and_averaged(desk):
    desk.put({"a.csv": COSTS})
    expected = {
        "Total Food": "19.75",
        "Total per category": "Food: 19.75\nTravel: 100.00",
        "The average": "39.92",
        "The highest and the lowest amount": "Highest: 100.00\nLowest: 7.25",
        "How many rows are over 10": "2",
    }
    results = {w: desk.do("total", f"{w} in a.csv", files="a.csv").steps[0].outcome.result for w in expected}
    assert results == expected


@pytest.mark.parametrize(
    ("words", "table", "why"),
    [
        ("Total the yachts", COSTS, "matches “yachts”"),
        ("The median of the yachts", COSTS, "I can work out"),
        ("Total", f"{HEADER}2024-03-01,Food,1.234\n2024-03-02,Food,5\n", "thousands or decimals"),
    ],
)
def test_a_figure_that_might_be_wrong_is_not_given(desk, words, table, why):
    only = {"only": "yachts"} if "yachts" in words else {}
    desk.put({"a.csv": table}).do("total", f"{words} in a.csv", files="a.csv", **only)
    assert why in desk.refusal()


def test_currencies_stay_apart_in_a_saved_table(desk):
    desk.put({"a.csv": "Item,Amount\nTea,3 €\nBus,$2\nPen,4 €\n"})
    desk.do("total", "Total a.csv into t.csv", files="a.csv", into="t.csv")
    assert rows(desk, "t.csv") == ["Total,7,€", "Total,2,$"]


def test_a_groups_total_is_told_from_its_average(desk):
    desk.put({"a.csv": COSTS}).do("total", "The total and the highest per category in a.csv", files="a.csv")
    assert ("Food", "19.75", "Total") in desk.outcome.grid.rows


def test_spending_in_a_bank_statement_leaves_the_income_out(desk):
    desk.put({"a.csv": f"{HEADER}2024-03-01,Rent,-500.00\n2024-03-02,Pay,900.00\n2024-03-03,Food,-20.00\n"})
    desk.do("total", "How much did I spend in total in a.csv?", files="a.csv")
    assert desk.outcome.result == "520.00"


def test_several_tables_are_added_and_each_keeps_its_currency(desk):
    desk.put({"a.csv": "Item,Amount\nTea,3 €\nPen,4\n", "b.csv": "Item,Amount\nBus,$2\nCab,9\n"})
    desk.do("total", "Total a.csv and b.csv", files="a.csv and b.csv")
    assert desk.outcome.result == "7 €\n$11"


@pytest.mark.parametrize(
    ("other", "why"),
    [(f"{HEADER}2024-03-01,Food,12.50\n", "count twice"), ("Item,Cost\nTea,3\n", "same columns")],
)
def test_tables_that_overlap_or_differ_are_not_added(desk, other, why):
    desk.put({"a.csv": COSTS, "b.csv": other}).do("total", "Total a.csv and b.csv", files="a.csv and b.csv")
    assert why in desk.refusal()


def test_receipts_are_added_by_their_totals(desk):
    desk.put({"r1.txt": "Subtotal 9.00\nTotal: 10.50", "r2.txt": "Shop\r\nTotal - 2.25\r\n"})
    assert desk.do("total", "Total the receipts").summary == "Total Amount: 12.75"


@pytest.mark.parametrize(
    ("text", "why"),
    [("Thanks!", "one plain total"), ("Total: 10.50", "count twice"), ("Credit note\nTotal: 3.00", "refund")],
)
def test_one_doubtful_receipt_stops_the_sum(desk, text, why):
    desk.put({"r1.txt": "Total: 10.50", "r2.txt": text}).do("total", "Total the receipts")
    assert why in desk.refusal()


def test_a_result_replaces_neither_its_source_nor_unasked_another_file(desk):
    desk.put({"a.csv": COSTS, "notes.txt": "mine\n"})
    desk.do("total", "Total a.csv into a.csv", files="a.csv", into="a.csv")
    assert "comes from" in desk.refusal()
    desk.do("filter", "Copy the Food rows of a.csv to a.csv", files="a.csv", into="a.csv")
    assert "come from" in desk.refusal()
    desk.do("total", "Put the total of a.csv in notes.txt", files="a.csv", into="notes.txt")
    assert desk.doubted() == "notes.txt"
    desk.do("total", "Append the total of a.csv to notes.txt", files="a.csv", into="notes.txt")
    assert desk.changes() == {"notes.txt": b"mine\n119.75\n"}
    desk.do("total", "Total a.csv and save it as notes.txt", files="a.csv", into="notes.txt")
    assert b"mine" not in desk.changes()["notes.txt"]


def test_the_format_of_the_source_is_no_order_to_save(desk):
    desk.put({"a.xlsx": FORMS["book.xlsx"]}).do("total", "Total the Excel file", files="the Excel file")
    assert desk.changes() == {}
    desk.do("convert", "Convert the Excel file to CSV", files="the Excel file")
    assert desk.made() == "a.csv"


def test_a_write_up_holds_the_total_and_its_breakdown(desk):
    desk.put({"a.csv": COSTS}).run(step("total", "Total a.csv"), step("save", "Write it up as a Word file"))
    text = desk.read(desk.made()).text
    assert desk.made() == "a-report.docx" and "119.75" in text and "19.75" in text.replace("119.75", "")


def test_there_is_nothing_to_write_up_without_a_result(desk):
    desk.do("save", "Write it up")
    assert "no result" in desk.refusal()


@pytest.mark.parametrize(
    ("words", "only", "kept"),
    [
        ("Copy the rows over 10", "over 10", [0, 1]),
        ("Copy the full rows for Food", "full rows for Food", [0, 2]),
        ("Remove the Food rows", "Food", [1]),
        ("Sort the rows by amount, highest first,", "rows", [1, 0, 2]),
        ("Remove the duplicates", "the", [0, 1, 2]),
    ],
)
def test_rows_are_picked_into_a_new_table(desk, words, only, kept):
    lines = COSTS.splitlines()[1:]
    desk.put({"a.csv": COSTS + (lines[0] if "duplicates" in words else "")})
    desk.do("filter", f"{words} of a.csv to b.csv", files="a.csv", only=only, into="b.csv")
    assert (desk.made(), rows(desk, "b.csv")) == ("b.csv", [lines[at] for at in kept])


def test_the_full_rows_behind_a_total_are_its_rows(desk):
    desk.put({"a.csv": COSTS}).run(
        step("total", "Total Food in a.csv", files="a.csv", only="Food"),
        step("filter", "Copy the full rows to b.csv", only="full rows", into="b.csv"),
    )
    assert len(rows(desk, "b.csv")) == 2


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("Filter out Food", "can mean"),
        ("Show the duplicates", "only remove"),
        ("Sort by date and amount", "one column"),
        ("Sort by date the rows over 10", "one column"),
        ("Copy the rows over 900", "No row"),
    ],
)
def test_rows_that_are_not_plainly_meant_are_not_picked(desk, words, why):
    desk.put({"a.csv": COSTS}).do("filter", f"{words} in a.csv", files="a.csv")
    assert why in desk.refusal()


def test_picked_rows_are_shown_up_to_a_limit_and_never_saved_in_part(desk):
    desk.put({"a.csv": "Item,Amount\n" + "".join(f"Tea,{n}\n" for n in range(60))})
    pick = step("filter", "Show the rows over 4 in a.csv", files="a.csv")
    assert desk.run(pick).summary.endswith("Item: Tea; Amount: 54\n… and 5 more rows")
    desk.run(pick, step("save", "Save that as b.csv", into="b.csv"))
    assert "too long" in desk.refusal()


def test_rows_that_were_shown_can_be_saved_afterwards(desk):
    pick = step("filter", "Show the rows over 50 in a.csv", files="a.csv")
    desk.put({"a.csv": COSTS}).run(pick, step("save", "Save that as b.xlsx", into="b.xlsx"))
    assert cells(desk, "b.xlsx")[1:] == [("2024-03-02", "Travel", 100)]


def test_a_conversion_keeps_zeros_long_numbers_unclear_dates_and_formulas_as_text(desk):
    table = "Zip,Card,Day,Note,Sum\n01234,4111111111111111123,01/02/2024,=1+1,2.50\n99,5,03/04/2024,ok,-3\n"
    desk.put({"a.csv": table}).do("convert", "Convert a.csv to Excel", files="a.csv")
    assert cells(desk, "a.xlsx")[1] == ("01234", "4111111111111111123", "01/02/2024", "=1+1", 2.5)
    assert openpyxl.load_workbook(desk.folder / "a.xlsx").active["D2"].data_type == "s"
    desk.do("convert", "Convert a.xlsx to b.csv", files="a.xlsx", into="b.csv")
    assert rows(desk, "b.csv")[0] == "01234,4111111111111111123,01/02/2024,'=1+1,2.50"
    desk.do("convert", "Convert a.csv to JSON", files="a.csv")
    assert json.loads(desk.changes()["a.json"])[0]["Zip"] == "01234"


def test_what_a_conversion_leaves_out_is_named(desk):
    desk.put({"a.csv": "Day,Item,Cost\n2024-01-01,Tea,3 €\n2024-01-02,Pen,4 €\n,Total,7 €\n"})
    desk.do("convert", "Convert a.csv to Excel", files="a.csv")
    left_out, unit = desk.outcome.assumed
    assert "“Total; Cost: 7 €”" in left_out and "Cost is in €" in unit


@pytest.mark.parametrize(
    ("book", "why"),
    [
        ({"A": [["Item", "N"], ["a", 1], ["b", "=B2*2"]]}, "without a saved result"),
        ({"North": [["Item", "N"], ["a", 1]], "South": [["Item", "N"], ["b", 2]]}, "North, South"),
    ],
)
def test_a_workbook_that_would_lose_cells_is_not_converted(desk, book, why):
    desk.put({"a.xlsx": xlsx(book)}).do("convert", "Convert a.xlsx to CSV", files="a.xlsx")
    assert why in desk.refusal()


def test_spellings_of_one_label_are_one_group(desk):
    desk.put({"a.csv": "Shop,Amount\nMill,1\nmill,2\nMill.,4\nDeli,9\n"})
    desk.do("total", "Total a.csv per shop", files="a.csv")
    assert desk.outcome.result == "Mill: 7\nDeli: 9"


def test_a_grand_total_does_not_pass_for_groups_that_the_table_lacks(desk):
    desk.put({"a.csv": COSTS}).do("total", "Total a.csv per colleague", files="a.csv")
    assert "no column “colleague”" in desk.refusal()
