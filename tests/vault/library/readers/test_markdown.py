from datetime import date

from psos.vault.library.readers.formats import read


def markdown(text):
    return read("a.md", text.encode())


def test_inline_markup_goes_and_its_words_stay():
    text = (
        "## The *lease*\n\nPay **900 €** to [Anna](https://a.example) by `a_b`.<!-- no --> ![A plan](p.png)"
    )
    assert markdown(text).text == "## The lease\n\nPay 900 € to Anna by a_b. A plan"


def test_words_in_angle_brackets_are_kept():
    assert (
        markdown("Put <name> in the <title> tag.<br>Then save.").text
        == "Put <name> in the <title> tag.\nThen save."
    )


def test_struck_text_is_marked():
    assert markdown("Rent: ~~900~~ 950").text == "Rent: [struck out: 900] 950"


def test_front_matter_gives_the_title_and_the_date():
    content = markdown('---\ntitle: "Lease"\ndate: 2024-03-01\n---\nRent is due.')
    assert (content.title, content.written) == ("Lease", date(2024, 3, 1))
    assert content.text.endswith("2024-03-01\n\nRent is due.")


def test_code_is_kept_and_its_comments_are_no_headings():
    assert markdown("```\n# add\nif a < b:\n    c = *d*\n```").text == " # add\nif a < b:\n    c = *d*"


def test_lists_and_addresses_keep_their_lines_but_wrapped_prose_is_joined():
    prose = "The tenant pays the rent on the first working day of\neach month."
    content = markdown(f"3. one\n4. two\n   - deep\n\nAnna Berg\nBonn\n\n{prose}")
    assert content.text == "3. one\n4. two\n  - deep\n\nAnna Berg\nBonn\n\n" + prose.replace("\n", " ")


def test_a_pipe_table_is_a_table():
    content = markdown(
        "# Costs\n\n| Shop | Cost |\n|---|--:|\n| Mill | 5 € |\n| Deli | 7 € |\n| **Total** | 12 € |"
    )
    [table] = content.tables
    assert (table.name, table.columns[1].numbers) == ("Costs", (5, 7))
    assert content.text.endswith("Shop: Deli; Cost: 7 €\nTotal; Cost: 12 €")
