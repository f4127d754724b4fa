import re
import time
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.formats import read
from tests import files

CLEAN = "Date,Shop,Cost\n2024-03-01,Café Müller,12.50\n2024-03-15,Mill,1234.00\n2024-04-02,Refund,-3.25\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
SHEET = [
    ["Date", "Shop", "Cost"],
    [date(2024, 3, 1), "Café Müller", 12.5],
    [date(2024, 3, 15), "Mill", 1234],
    [date(2024, 4, 2), "Refund", -3.25],
]
GERMAN = "Date;Shop;Cost\n01.03.2024;Café Müller;12,50\n15.03.2024;Mill;1.234,00\n02.04.2024;Refund;3,25-\n"


def csv(text):
    return read("costs.csv", text.encode())


def column(text, name="Cost"):
    [table] = csv(text).tables
    return next(column for column in table.columns if column.name == name)


def total(column):
    assert not column.doubt
    return sum(number for number in column.numbers if number is not None)


def test_a_row_is_one_line_and_the_table_knows_where():
    content = csv(CLEAN)
    [table] = content.tables
    assert [column.kind for column in table.columns] == ["date", "text", "number"]
    assert (
        content.text[table.lines[0] : table.lines[1]] == "Date: 2024-03-01; Shop: Café Müller; Cost: 12.50\n"
    )
    assert total(table.columns[2]) == Decimal("1243.25")


@pytest.mark.parametrize(
    "data",
    [
        GERMAN.encode("cp1252"),
        GERMAN.replace(";", "\t").encode("utf-16"),
        f"sep=;\n{GERMAN};;\n;;\n".encode("utf-8-sig"),
        CLEAN.replace("1234.00", '"1,234.00"')
        .replace("-3.25", "(3.25)")
        .replace("2024-03-15", "15 Mar 24")
        .encode(),
        "".join([HEADER, ROWS[0], "\n", HEADER, *ROWS[1:]]).encode(),
        files.xlsx({"costs": SHEET}),
    ],
    ids=["German", "tabs", "separator line", "accountant", "repeated header", "workbook"],
)
def test_every_way_of_saving_gives_the_same_content(data):
    assert read("costs.csv", data) == csv(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        f"Costs 2024\n\n{CLEAN}",
        f"Costs, as of April\n{CLEAN}",
        f"Exported,2024-05-01\nAccount,Main\n\n{CLEAN}",
        f"When,Purchase,\n{CLEAN}",
        f"{CLEAN},Total,1243.25\n",
        f"{CLEAN}\nSumme,,999\n",
        f"{CLEAN},,1243.25\n",
        f"{CLEAN}Balance,,1243.25\n",
        "".join([HEADER, *ROWS[:2], ",,1246.50\n", ROWS[2]]),
        f"{CLEAN}\nPrinted by the bank\n",
        "".join([HEADER, "March\n", *ROWS[:2], "Total March,,1246.50\n", ROWS[2], ",Subtotal,-3.25\n"]),
        "".join([HEADER, ",Total,1243.25\n", *ROWS]),
    ],
)
def test_titles_notes_and_totals_stay_in_the_text_but_are_no_rows(text):
    content = csv(text)
    assert content.tables[-1].columns == csv(CLEAN).tables[0].columns
    assert (
        len(content.text.replace("\n\n", "\n").splitlines())
        == len(text.replace("\n\n", "\n").splitlines()) - 1
    )


def test_a_workbook_with_a_title_and_empty_rows_has_the_same_table():
    rows = [
        [],
        [None, "Costs"],
        [],
        *([None, *row] for row in SHEET[:2]),
        [],
        *([None, *row] for row in SHEET[2:]),
    ]
    assert read("costs.xlsx", files.xlsx({"costs": rows})).tables[0].columns == csv(CLEAN).tables[0].columns


def test_a_banks_export_details_are_no_table():
    content = csv(f"Account:;Main\nFrom:;01.03.2024\nBalance:;12,50\n\n{GERMAN}")
    assert content.text.startswith("Account: Main\nFrom: 01.03.2024\nBalance: 12,50\n\nDate: ")
    assert [table.name for table in content.tables] == ["costs"]


def test_a_shop_called_total_is_a_row():
    assert total(column(f"{CLEAN}2024-04-03,Total,50\n2024-04-04,Total Wine,6.75\n")) == 1300


def test_a_row_that_may_be_a_total_is_doubted():
    assert 'Row 3, "Total"' in column("Shop,Cost\nMill,5\nTotal,50\nDeli,7\n").doubt
    assert 'Row 5, "All"' in column("Shop,Cost\nMill,5\nDim Sum,6\nDeli,7\nAll,18\n").doubt


def test_a_table_without_a_header_loses_no_row():
    assert total(column("".join(ROWS), "Column 3")) == Decimal("1243.25")


def test_a_single_column_keeps_its_decimal_commas():
    assert total(column("Cost\n12,50\n3,25\n")) == Decimal("15.75")


def test_years_can_name_columns():
    assert total(column("Item,2023,2024\nRent,800,900\nFood,200,250\n", "2024")) == 1150
    assert "Row 1" in column("Item,2024\nRent,900\nFood,250\n", "Column 2").doubt


def test_a_table_of_words_takes_its_first_row_as_the_header():
    assert csv("Name,City\nAnna,Bonn\nBen,Lyon\n").text == "Name: Anna; City: Bonn\nName: Ben; City: Lyon"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Item,Cost,Weight\n,EUR,(kg)\nTea,3,1\nRice,4,2\n", ["Item", "Cost (EUR)", "Weight (kg)"]),
        ("Item,Cost,\n,Net,Gross\nTea,3,4\nRice,4,5\n", ["Item", "Cost Net", "Cost Gross"]),
        (",Rent,Rent\nMay,3,4\nJune,4,5\n", ["Column 1", "Rent", "Rent (2)"]),
    ],
)
def test_each_column_gets_a_name_of_its_own(text, names):
    [table] = csv(text).tables
    assert [column.name for column in table.columns] == names
    assert len(table.lines) == 2


def test_tables_below_one_another_are_not_added_up():
    first, second = csv("Income,Amount\nPay,900\nGift,50\n\nSpent\nExpense,Amount\nRent,700\n").tables
    assert (total(first.columns[1]), total(second.columns[1]), second.name) == (950, 700, "costs: Spent")


def test_one_clear_cell_settles_its_column():
    assert total(column("Shop;Cost\nA;1.234\nB;0,50\n")) == Decimal("1234.5")
    assert total(column("Shop;Cost\nA;1.234\nB;0.50\n")) == Decimal("1.734")
    assert column("Day,Cost\n01/02/2024,1\n01/13/2024,2\n", "Day").dates[0] == date(2024, 1, 2)


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("Shop;Cost\nA;7\nB;1.234\n", "Cost", ["Row 3", '"1.234"', "as 1234 or as 1.2340"]),
        ("Shop;Cost\nA;7.5\nB;2,5\nC;1.234\n", "Cost", ["Row 4", '"1.234"']),
        ("Shop,Cost\nA,7\n\nB,about 12\nC,3\n", "Cost", ["Row 4", '"about 12"', "Write a number"]),
        ("Shop,Cost\nA,#REF!\nB,7\n", "Cost", ["Row 2", '"#REF!"']),
        ("Shop,Cost\nA,7\nB,12,50\n", "Cost", ["Row 3", "more cells than the header"]),
        ("Day,Cost\n01/02/2024,1\n03/04/2024,2\n", "Day", ["Row 2", "2024-02-01 or 2024-01-02"]),
        ("Day,Cost\n2024-01-02,1\nsoon,2\n", "Day", ["Row 3", '"soon"']),
    ],
)
def test_what_cannot_be_known_is_doubted_by_row_and_value(text, name, words):
    doubt = column(text, name).doubt
    assert [word for word in words if word not in doubt] == []


def test_units_are_kept_for_each_cell():
    costs = column("Shop;Cost\nA;12,50 €\nB;$3\nC;-\n")
    assert (costs.units, costs.texts, costs.doubt) == (("€", "$", ""), ("12.50 €", "$3.00", "-"), "")


def test_codes_keep_their_zeros():
    codes = column("Town,Code\nDresden,01067\nBonn,53111\n", "Code")
    assert (codes.kind, codes.texts) == ("text", ("01067", "53111"))


def test_day_counts_under_a_date_header_are_dates():
    assert column("Date,Cost\n45352,45352\n20240302,1\n", "Date").dates == (
        date(2024, 3, 1),
        date(2024, 3, 2),
    )


def test_a_quote_that_is_never_closed_is_named():
    with pytest.raises(Unreadable, match="Row 2 opens a quote"):
        csv('Shop,Cost\n"Mill,5\nDeli,7\n')


def test_every_sheet_is_read():
    content = read(
        "a.xlsx", files.xlsx({"Notes": [["Check the bills"], ["Ask Ben"]], "Empty": [], "March": SHEET})
    )
    assert content.text.startswith("# Notes\n\nCheck the bills\nAsk Ben\n\n# March\n\nDate: 2024-03-01")
    assert [table.name for table in content.tables] == ["March"]


def test_cells_read_as_their_format_shows_them():
    moment = datetime.fromisoformat("2024-03-01 14:30")
    rows = [["Cost", "Rate", "Code", "Weight", "At"], [0.1 + 0.2, 0.07, 1067, 1.234, moment]]
    content = read("a.xlsx", files.xlsx({"A": rows}, {"A": "#,##0.00\\ [$€-407]", "B": "0%", "C": "00000"}))
    assert content.text == "Cost: 0.30 €; Rate: 7%; Code: 01067; Weight: 1.234; At: 2024-03-01 14:30"
    assert not any(column.doubt for column in content.tables[0].columns)


def test_a_formula_gives_its_saved_result_or_is_named():
    data = files.xlsx({"A": [["Shop", "Cost"], ["Mill", 5], ["Deli", "=B2*2"]]})
    content = read("a.xlsx", data)
    assert "A!B3" in content.warning
    assert "Row 3" in content.tables[0].columns[1].doubt

    saved = files.rezipped(
        data, "xl/worksheets/sheet1.xml", lambda xml: re.sub("<v ?/>|<v></v>", "<v>10</v>", xml)
    )
    assert total(read("a.xlsx", saved).tables[0].columns[1]) == 15


def test_rows_beyond_a_sheets_declared_size_are_read():
    data = files.rezipped(
        files.xlsx({"costs": SHEET}), "xl/worksheets/sheet1.xml", lambda xml: xml.replace("A1:C4", "A1:A1")
    )
    assert read("a.xlsx", data) == csv(CLEAN)


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    for data in (CLEAN.encode(), files.xlsx({"A": SHEET})):
        with pytest.raises(Unreadable, match="limit of 10 cells"):
            read("a.csv", data)


def test_a_long_table_takes_seconds():
    text = HEADER + "".join(f"2024-03-{n % 28 + 1:02},Shop {n % 999},{n % 5000}.25\n" for n in range(200_000))
    start = time.process_time()
    assert total(column(text)) == sum(n % 5000 for n in range(200_000)) + 50_000
    assert time.process_time() - start < 20


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.decimals(-99999, 99999, places=2), min_size=1, max_size=8), st.booleans(), st.booleans())
def test_the_sum_is_that_of_the_rows_however_the_table_is_dressed(amounts, titled, totalled):
    rows = [(f"Shop {chr(65 + at)}", amount) for at, amount in enumerate(amounts)]
    rows += [("Total", sum(amounts))] * totalled
    body = "".join(f"{shop};{amount:,}\n".translate(str.maketrans(",.", ".,")) for shop, amount in rows)
    assert total(column("My costs\n\n" * titled + "Shop;Cost\n" + body)) == sum(amounts)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(["", "a", "b", "7", "1.234", "2024", "Total", "1/2/2024", "€"]))))
def test_any_grid_gives_whole_columns_whose_cells_stand_in_their_lines(grid):
    content = csv("".join(";".join(row) + "\n" for row in [*grid, ["end"]]))
    for table in content.tables:
        for column in table.columns:
            for start, text in zip(table.lines, column.texts, strict=True):
                assert text in content.text[start:].split("\n")[0]
