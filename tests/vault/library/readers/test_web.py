import pytest

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.formats import read


def page(markup):
    return read("a.html", markup.encode())


def test_only_what_a_person_sees_is_read():
    content = page("""<title>Our lease</title>
        <style>.off, .gone { display: none } @media print { p { display: none } }
        a:odd( { opacity: 0 }</style>
        <nav>Home</nav><header><ul><li><a href="/">About</a></ul><h1>Lease</h1></header>
        <script>track()</script><!-- note --><p hidden>a<p style="display: none">b<p class="off">c
        <p>Rent is <b>9</b>00&nbsp;&euro;
           for 40 m<sup>2</sup>.<span style="font-size:0">d</span><br>Pay monthly.
        <ul class="menu"><li>Soup<li>Bread</ul>""")
    assert content.text == "# Lease\n\nRent is 900 € for 40 m^2.\nPay monthly.\n\n- Soup\n- Bread"
    assert content.title == "Our lease"


@pytest.mark.parametrize(
    "mark",
    [
        '<a epub:type="noteref">1</a>',
        '<a role="doc-noteref"><sup>1</sup></a>',
        '<sup><a role="doc-noteref">1</a></sup>',
    ],
)
def test_a_footnote_mark_does_not_join_a_number(mark):
    content = page(f'<h1>Room 7{mark}</h1><p>Bake at 245{mark}<p>Celsius.<a role="doc-backlink">↩</a>')
    assert content.text == "# Room 7^1\n\nBake at 245^1\n\nCelsius."


def test_a_declared_encoding_is_used():
    assert read("a.html", '<meta charset="windows-1251"><p>Привет'.encode("cp1251")).text == "Привет"


def test_merged_cells_repeat_labels_but_not_amounts():
    content = page("""<table><caption>Costs</caption><tr><th>Month<th>Shop<th>Cost
        <tr><td rowspan=2>May<td>Mill<td rowspan=2>5<tr><td>Deli<tr><td>June<td>Mill<td>7
        <tr><td colspan=2>Total<td>12</table>""")
    [table] = content.tables
    assert (table.name, table.columns[0].texts) == ("Costs", ("May", "May", "June"))
    assert table.columns[2].numbers == (5, None, 7)


def test_a_table_that_lays_out_the_page_is_read_as_text():
    content = page("<table><tr><td><h1>News</h1><td><p>One<tr><td><p>Two<td><p>Three</table>")
    assert (content.text, content.tables) == ("# News\n\nOne\n\nTwo\n\nThree", ())


def test_a_table_of_fields_reads_across():
    assert page("<table><tr><th>Rent<td>900<tr><th>Due:<td>May</table>").text == "Rent: 900\nDue: May"


def test_deep_nesting_is_read_up_to_the_limit():
    assert page("<span>" * 1500 + "deep").text == "deep"
    with pytest.raises(Unreadable, match="deeper than the limit"):
        page("<span>" * (limits.MAX_NESTING + 1) + "deep")
