import textwrap
from datetime import date

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.formats import read
from tests import files
from tests.files import draw_lines

RENT = (
    "The tenant pays the rent on the first working day of each month to Anna Berg, who keeps the "
    "deposit in a separate account and returns it with interest when the lease has come to its end."
)
NOTICE = (
    "Either party may end the lease with three months of notice, given in writing. The keys are then "
    "handed back on the last day, and the rooms are left as clean as they were found at the start."
)


def drawn(*pages):
    return read("a.pdf", files.drawn_pdf(pages))


def test_wrapped_lines_are_joined_and_real_breaks_kept():
    text = f"Anna Berg\nMühlenweg 12\n53111 Bonn\n\n{RENT}\n\n{NOTICE}\n- keys\n- rooms"
    assert read("a.pdf", files.pdf([text])).text == text


def test_each_page_has_its_offset_even_if_it_is_blank():
    content = read("a.pdf", files.pdf(["One.", "", "Three.", ""]))
    assert (content.text, content.pages, content.warning) == ("One.\n\nThree.", (0, 6, 6, 12), "")


def test_a_sentence_runs_on_across_pages():
    first, *rest = textwrap.wrap(RENT, 90)
    content = read("a.pdf", files.pdf([first, "\n".join(rest)]))
    assert (content.text, content.pages) == (RENT, (0, len(first) + 1))


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_one_after_the_other(row_by_row):
    def page(canvas):
        draw_lines(canvas, ["The lease of the flat in the old mill by the river"], y=760, size=18)
        lines = [
            (at, x, line)
            for x, text in ((72, RENT), (310, NOTICE))
            for at, line in enumerate(textwrap.wrap(text, 45))
        ]
        for at, x, line in sorted(lines) if row_by_row else lines:
            draw_lines(canvas, [line], x, 720 - 12 * at)

    assert drawn(page).text == f"# The lease of the flat in the old mill by the river\n\n{RENT}\n\n{NOTICE}"


def test_a_table_is_read_across():
    rows = [("Repair of the heating", "Paid by the landlord", "120.00")] * 4

    def page(canvas):
        for at, row in enumerate(rows):
            for x, cell in zip((72, 260, 480), row, strict=True):
                draw_lines(canvas, [cell], x, 720 - 12 * at)

    assert drawn(page).text.splitlines() == [" ".join(row) for row in rows]


def test_page_numbers_go_and_running_lines_stay_only_once():
    def page(number):
        def draw(canvas):
            draw_lines(canvas, ["Berg Property"], y=800)
            draw_lines(canvas, [f"Clause {number} applies."])
            draw_lines(canvas, [f"IBAN DE00 1234 | Page {number} of 3"], y=50)
            draw_lines(canvas, [f"- {number} -"], x=500, y=50)

        return draw

    assert drawn(*map(page, (1, 2, 3))).text.split("\n\n") == [
        "Berg Property",
        *(f"Clause {number} applies." for number in (1, 2, 3)),
        "IBAN DE00 1234 | Page 3 of 3",
    ]


def test_repeated_lines_of_an_invoice_are_all_kept():
    def page(number):
        def draw(canvas):
            draw_lines(canvas, [f"Invoice {number}"], y=800)
            draw_lines(canvas, ["Cleaning of the stairs"] * 3, y=770)
            draw_lines(canvas, ["Monthly fee 12.50"], y=50)

        return draw

    text = drawn(*map(page, (1, 2, 3))).text
    assert [text.count(words) for words in ("Invoice", "Cleaning", "Monthly fee 12.50")] == [3, 9, 3]


def test_ligatures_and_hyphenated_line_ends_make_whole_words():
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    lines = [
        "The ﬁrst ﬂoor has a built-in stove, and its mainte-",
        "nance is paid by the landlord, as is the other built-",
        "in furniture that came from the shop in Baden-",
        "Baden.",
    ]
    assert drawn(lambda canvas: draw_lines(canvas, lines, font="Vera")).text == (
        "The first floor has a built-in stove, and its maintenance is paid by the landlord, "
        "as is the other built-in furniture that came from the shop in Baden-Baden."
    )


def test_large_and_bold_lines_are_headings():
    def page(canvas):
        canvas.setTitle("Our lease")
        draw_lines(canvas, ["Lease"], y=760, size=18)
        draw_lines(canvas, ["1. Rent"], y=732, font="Helvetica-Bold")
        draw_lines(canvas, textwrap.wrap(RENT, 90))

    content = drawn(page)
    assert content.text == f"# Lease\n\n## 1. Rent\n\n{RENT}"
    assert (content.title, content.written) == ("Our lease", date(2000, 1, 1))


def test_a_page_on_its_side_is_read_in_order():
    def page(canvas):
        canvas.rotate(90)
        draw_lines(canvas, textwrap.wrap(RENT, 90), y=-100)

    assert drawn(page).text == RENT


def test_what_was_typed_into_a_form_is_read():
    def page(canvas):
        draw_lines(canvas, ["Tenant:"])
        canvas.acroForm.textfield(name="tenant", value="Ben Ott", x=120, y=712, height=20)

    assert "Ben Ott" in drawn(page).text


def test_a_truncated_or_locked_or_damaged_file_is_named():
    whole = files.pdf([RENT, NOTICE])
    locked = files.pdf([RENT], encrypt="secret")
    for data, cause in ((whole[:-200], "cut short"), (locked, "password"), (b"%PDF-1.4 x %%EOF", "damaged")):
        with pytest.raises(Unreadable, match=cause):
            read("a.pdf", data)


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    with pytest.raises(Unreadable, match="limit of 2 pages"):
        read("a.pdf", files.pdf(["a", "b", "c"]))
