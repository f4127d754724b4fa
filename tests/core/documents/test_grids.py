import csv
import io
import json
import tempfile
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.documents import blocks
from psos.core.documents.grids import as_markdown, write_grid
from psos.errors import PsosError
from psos.vault.library.readers.formats import read

HEADER = ["Shop", "Date", "Cost"]
ROWS = [["Café, *Mill*", date(2024, 3, 21), Decimal("-12.50")], ["A | B", date(2024, 4, 1), Decimal("1E+3")]]
RISKY = ["=1+1", "+49 30", "-x", "@SUM(A1)"]


def sheet(header, rows):
    return openpyxl.load_workbook(io.BytesIO(write_grid("a.xlsx", header, rows))).active


@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.xlsx", "a.docx", "a.html", "a.md"])
def test_the_readers_get_the_same_table_back(name):
    (table,) = read(name, write_grid(name, HEADER, ROWS)).tables
    shop, day, cost = table.columns
    assert [column.name for column in table.columns] == HEADER
    assert [list(row) for row in zip(shop.texts, day.dates, cost.numbers, strict=True)] == ROWS


def test_a_long_and_wide_table_in_a_pdf_keeps_every_figure_whole():
    rows = [[Decimal(f"{row}0{column}000.25") for column in range(10)] for row in range(1, 61)]
    content = read("a.pdf", write_grid("a.pdf", list("ABCDEFGHIJ"), rows))
    assert len(content.pages) > 1
    assert all(str(cell) in content.text for row in rows for cell in row)


def test_csv_is_plain_and_has_a_byte_order_mark_only_where_excel_needs_it():
    assert write_grid("a.csv", ["a", "b"], [["x", Decimal("1.50")], ["y"]]) == b"a,b\r\nx,1.50\r\ny,\r\n"
    assert write_grid("a.csv", HEADER, ROWS).startswith(b"\xef\xbb\xbfShop")


def test_text_never_becomes_a_formula_and_negative_numbers_stay_numbers():
    rows = [[text, Decimal(-5)] for text in RISKY]
    written = list(csv.reader(io.StringIO(write_grid("a.csv", ["=a", "b"], rows).decode())))
    assert written == [["'=a", "b"], *([f"'{text}", "-5"] for text in RISKY)]
    cells = [(a.value, a.data_type, b.value) for a, b in sheet(["=a", "b"], rows)]
    assert cells == [("=a", "s", "b"), *((text, "s", -5) for text in RISKY)]


def test_excel_gets_real_values_a_bold_header_and_fitted_columns():
    written = sheet(HEADER, ROWS)
    assert written["A1"].font.b and written["B2"].is_date
    assert (written["C2"].value, written["C2"].number_format) == (-12.5, "0.00")
    assert written.column_dimensions["A"].width > len(ROWS[0][0])


def test_what_excel_would_change_is_kept_as_text():
    written = sheet(["a", "b"], [[Decimal("4111111111111111111"), date(1850, 1, 1)]])
    assert [cell.value for cell in written[2]] == ["4111111111111111111", "1850-01-01"]


def test_no_table_passes_through_a_temporary_file(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert all(write_grid(f"a.{kind}", HEADER, ROWS) for kind in ("xlsx", "docx", "pdf"))


def test_json_keeps_every_digit():
    data = write_grid("a.json", HEADER, [["é", None, Decimal("0.12345678901234567890")], ROWS[1]])
    assert json.loads(data, parse_float=Decimal) == [
        {"Shop": "é", "Date": None, "Cost": Decimal("0.12345678901234567890")},
        {"Shop": "A | B", "Date": "2024-04-01", "Cost": 1000},
    ]
    assert json.loads(write_grid("a.json", HEADER, [])) == []


@pytest.mark.parametrize(
    ("name", "header", "rows", "cause"),
    [
        ("a.csv", ["a"], [["1", "2"]], "more cells"),
        ("a.csv", [], [], "no columns"),
        ("a.json", ["a", "a"], [], "Two columns"),
        ("a.json", ["a"], [[Decimal("NaN")]], "undefined"),
        ("a.xlsx", ["a"], [["x" * 40_000]], "at most"),
        ("a.pdf", ["a"] * 40, [], "too many columns"),
    ],
)
def test_a_table_that_the_format_cannot_hold_is_refused(name, header, rows, cause):
    with pytest.raises(PsosError, match=cause):
        write_grid(name, header, rows)


@given(st.lists(st.text("a1 \n*_-|[]()<&;!`~:\\", max_size=8), min_size=1, max_size=3))
def test_any_text_stays_in_its_cell_of_a_markdown_table(cells):
    (table,) = blocks.read(as_markdown(cells, [cells]), 0)
    expected = [" ".join(cell.split()) for cell in cells]
    assert [[blocks.plain(cell) for cell in row] for row in table.rows] == [expected, expected]
