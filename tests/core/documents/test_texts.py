import io
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.documents import blocks
from psos.core.documents.texts import escaped, write_text
from psos.errors import PsosError
from psos.vault.library.readers.formats import read

REPORT = """# Café report

The rent is **1,200 €** a month [1], and it is *due* on the first [2][1].
Write to [the agent](https://example.org/?a=1&b=2) about `form_7`, <b>not bold</b> & ![plan](https://example.org/p.png).

## Steps

1. Sign the lease
2. Pay the deposit
   - by transfer
   - in cash

Later on:

1. Move in

> Καλημέρα, Привет

```
if a < b:
    pay()
```

| Item | Cost |
|---|---:|
| Lamp | 12.50 |
| Desk | 80.00 |
"""
NOTES = ["lease <2024>.pdf, page 2", "letter.docx", "never cited.txt"]


def words(name, data):
    return " ".join(read(name, data).text.split())


@pytest.mark.parametrize("name", ["a.docx", "a.PDF", "a.Html", "a.md", "a.txt"])
def test_the_readers_get_the_text_and_its_sources_back(name):
    text = words(name, write_text(name, REPORT, NOTES))
    for part in ("Café report", "1,200 €", "Pay the deposit", "Καλημέρα, Привет", "if a < b:", "12.50"):
        assert part in text
    assert all(note in text for note in NOTES)


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.html"])
def test_html_and_images_stay_text(name):
    text = words(name, write_text(name, "<b>not bold</b> ![plan](https://example.org/p.png) [x](file:///a)"))
    assert text == "<b>not bold</b> ![plan](https://example.org/p.png) [x](file:///a)"


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.html"])
def test_single_line_breaks_are_kept(name):
    assert "Ann Lee\n4 Mill Road\nLeeds" in read(name, write_text(name, "Ann Lee\n4 Mill Road\nLeeds")).text


def test_any_other_format_is_the_text_as_it_is():
    assert write_text("notes", "# a\r\n*é*") == "# a\r\n*é*".encode()


def test_word_gets_real_structure_and_each_list_counts_for_itself():
    data = write_text("a.docx", REPORT)
    document = docx.Document(io.BytesIO(data))
    styles = {paragraph.text: paragraph.style.name for paragraph in document.paragraphs}
    assert (styles["Steps"], styles["Καλημέρα, Привет"]) == ("Heading 2", "Quote")
    assert [run.text for run in document.paragraphs[1].runs if run.bold] == ["1,200 €"]
    assert document.tables[0].cell(1, 1).text == "12.50"
    content = read("a.docx", data)
    assert "2. Pay the deposit" in content.text and "1. Move in" in content.text
    assert content.written is None


def test_citations_are_footnotes_in_word_and_a_source_cited_twice_has_one():
    package = zipfile.ZipFile(io.BytesIO(write_text("a.docx", "One [2], two [2], `[1]` and [9].", NOTES[:2])))
    body, footnotes = (package.read(f"word/{part}.xml").decode() for part in ("document", "footnotes"))
    assert (body.count("<w:footnoteReference"), body.count("NOTEREF"), footnotes.count(NOTES[1])) == (1, 1, 1)
    assert "[1]" in body and "[9]" in body


@pytest.mark.parametrize("text", ["你好", "שלום", "😀", "`你`"])
def test_a_character_that_a_pdf_cannot_show_is_refused_and_word_takes_it(text):
    with pytest.raises(PsosError, match="docx"):
        write_text("a.pdf", text)
    assert text.strip("`") in words("a.docx", write_text("a.docx", text))


def test_long_lines_and_cells_stay_on_the_pages_of_a_pdf():
    markdown = f"```\n{'x' * 300}\n```\n\n| a | b |\n|-|-|\n| {'word ' * 1500} | end |"
    text = words("a.pdf", write_text("a.pdf", markdown))
    assert (text.count("x"), text.count("word")) == (300, 1500)


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.html"])
def test_empty_and_odd_texts_still_make_a_file(name):
    for markdown in ("", "a\x00\x1b\x0cb", "#\n\n-\n- - a\n\n---\n\n```\n```\n\n| |\n|-|"):
        assert write_text(name, markdown)


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [("| a |\n|-|\n| 1 | 2 |", "more cells"), (">" * 200 + " a", "nested"), ("\ud800", "broken")],
)
def test_text_that_would_be_lost_is_refused(markdown, cause):
    with pytest.raises(PsosError, match=cause):
        write_text("a.docx", markdown)


@given(
    st.lists(
        st.text("a1 #*_-+=>|[]()<&;!`~.:\\", min_size=1, max_size=8).filter(str.strip), min_size=1, max_size=3
    )
)
def test_escaped_text_shows_as_it_was(lines):
    text = "\n".join(line.rstrip() for line in lines)
    (paragraph,) = blocks.read(escaped(text), 1)
    assert paragraph == blocks.Paragraph(tuple(blocks.Run(run.text) for run in paragraph.runs))
    assert blocks.plain(paragraph.runs) == text


def test_ordinary_text_needs_no_escapes():
    text = "my_file.pdf: R&D costs -5% (see #3), 2.5 > 1!"
    assert escaped(text) == text
