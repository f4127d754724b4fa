import pytest

from tests.files import docx, pdf, xlsx


def merge(desk, files, into):
    return desk.do("merge", f"Join {files} into {into}", files=files, into=into)


def test_texts_of_any_encoding_are_joined_in_natural_order(desk):
    desk.put({"part10.txt": "12 €".encode("cp1252"), "part2.txt": "Müller\r\n".encode("utf-16")})
    merge(desk.put({"part1.txt": "Café".encode("utf-8-sig")}), "the text files", "all.txt")
    assert desk.changes() == {"all.txt": "Café\nMüller\n12 €\n".encode()}


def test_named_files_are_joined_in_the_order_given(desk):
    merge(desk.put("a.txt b.txt"), "b.txt and a.txt", "c.txt")
    assert desk.changes() == {"c.txt": b"b.txt\na.txt\n"}


def test_a_part_that_is_also_the_destination_is_not_lost(desk):
    desk.put("a.txt b.txt c.txt")
    desk.do("merge", "Join a.txt, b.txt and c.txt into a.txt", files="b.txt and c.txt", into="a.txt")
    assert desk.changes() == {"a.txt": b"a.txt\nb.txt\nc.txt\n"}
    merge(desk, "b.txt and c.txt", "a.txt")
    assert desk.doubted() == "a.txt"


def test_word_files_are_joined_as_text_and_that_is_said(desk):
    merge(desk.put({"a.docx": docx(["One"]), "b.docx": docx(["Two"])}), "a.docx and b.docx", "c.docx")
    assert desk.read("c.docx").text.split() == ["One", "Two"] and "layout" in desk.outcome.assumed[0]


@pytest.mark.parametrize(
    ("first", "second", "into"),
    [
        ({"a.csv": "Item,N\r\nTea,1"}, {"b.csv": "Item,N\nPen,2\n".encode("utf-8-sig")}, "c.csv"),
        ({"a.csv": "Item,N\nTea,1\n"}, {"b.csv": "Item,N\nPen,2\n"}, "c.xlsx"),
        ({"a.csv": "Shop\nItem,N\nTea,1\n"}, {"b.csv": "Shop\nItem,N\nPen,2\n"}, "c.csv"),
        ({"a.csv": "Item;N\nTea;1\n"}, {"b.xlsx": xlsx({"S": [["Item", "N"], ["Pen", 2]]})}, "c.csv"),
    ],
)
def test_tables_are_joined_under_one_header(desk, first, second, into):
    merge(desk.put(first | second), " and ".join(first | second), into)
    assert desk.read(desk.made()).text == "Item: Tea; N: 1\nItem: Pen; N: 2"
    assert into == "c.xlsx" or desk.changes()[into].count(b"Item") == 1


@pytest.mark.parametrize(
    ("files", "into", "why"),
    [
        ("a.csv and b.csv", "c.csv", "same columns"),
        ("a.csv and a.pdf", "c.csv", "Only tables"),
        ("a.pdf and b.pdf", "c.pdf", "not the files themselves"),
        ("a.csv", "c.csv", "only a.csv"),
    ],
)
def test_files_that_do_not_go_together_are_not_joined(desk, files, into, why):
    desk.put(
        {"a.csv": "Item,N\nTea,1\n", "b.csv": "Name,Age\nBo,2\n", "a.pdf": pdf(["a"]), "b.pdf": pdf(["b"])}
    )
    merge(desk, files, into)
    assert why in desk.refusal()


def test_documents_are_converted_beside_their_originals(desk):
    desk.put({"a.md": "# Plan\n\nCafé at noon\n", "b.md": "Tea\n", "a.docx": docx(["Mine"])})
    desk.do("convert", "Convert the Markdown files to Word", files="the Markdown files")
    assert (desk.made(), desk.read("a-2.docx").text) == ("a-2.docx b.docx", "# Plan\n\nCafé at noon")


def test_the_format_to_convert_to_is_not_the_one_converted_from(desk):
    desk.put({"a.docx": docx(["Dear Bo"])}).do(
        "convert", "Convert the Word file to PDF", files="the Word file"
    )
    assert desk.made() == "a.pdf"


@pytest.mark.parametrize(
    ("words", "files", "why"),
    [
        ("Convert all PDFs to PDF", "all PDFs", "that format already"),
        ("Convert a.txt to Excel", "a.txt", "not a table"),
        ("Convert a.pdf to Word", "a.pdf", "a.pdf: "),
        ("Convert a.txt", "a.txt", "which format"),
    ],
)
def test_a_conversion_that_cannot_be_made_is_named(desk, words, files, why):
    desk.put({"a.txt": "Hi", "a.pdf": pdf(["Hi"])[:100]}).do("convert", words, files=files)
    assert why in desk.refusal()


def test_a_summary_of_the_files_own_sentences_reads_as_a_paragraph(desk, engine):
    engine.replies["summarise"] = ""
    desk.put({"a.txt": "The roof leaks.\nBo will mend it in May.\n"})
    desk.do("summarise", "Summarise a.txt into s.txt", files="a.txt", into="s.txt")
    assert desk.changes() == {"s.txt": b"The roof leaks. Bo will mend it in May.\n"}


def test_a_table_is_not_summarised(desk):
    desk.put("a.csv").do("summarise", "Summarise a.csv", files="a.csv")
    assert "not a text" in desk.refusal()


def test_a_draft_is_saved_and_marked_as_unchecked(desk, engine):
    engine.replies["draft_free"] = "Thank you for the flowers."
    desk.do("draft", "Draft a thank-you note in t.txt", into="t.txt")
    assert desk.changes() == {"t.txt": b"Thank you for the flowers.\n"}
    assert "read it before" in desk.outcome.assumed[0]
    assert "t.txt" not in engine.prompts("draft_free")[0].messages[-1].text


def test_a_draft_does_not_pretend_to_have_read_a_file(desk):
    desk.put("a.txt").do("draft", "Draft a reply to a.txt")
    assert "Write page" in desk.refusal()


def test_a_translation_takes_its_language_from_a_reply(desk, engine):
    engine.replies["translate"] = "Die Miete beträgt 900 Euro."
    desk.put({"a.txt": "The rent is 900 euros."}).do("translate", "Translate a.txt", files="a.txt")
    assert (
        desk.reply("Into German, please").summary == "Translated it into German.\nDie Miete beträgt 900 Euro."
    )


def test_a_translation_that_changes_a_figure_is_not_saved(desk, engine):
    engine.replies["translate"] = "Die Miete beträgt 800 Euro."
    desk.put({"a.txt": "The rent is 900 euros."})
    desk.do("translate", "Put a.txt into German as b.txt", files="a.txt", language="German", into="b.txt")
    assert "did not pass" in desk.refusal()


def test_an_answer_from_the_library_is_saved_and_a_missing_one_is_not(desk, add, engine):
    add("lease.txt", "The lease ends on 31 March 2027.")
    engine.spans = ["31 March 2027"]
    desk.do("lookup", "Look up when the lease ends and save it to l.txt", into="l.txt")
    assert b"31 March 2027" in desk.changes()["l.txt"] and "lease.txt" in desk.outcome.notes[0]
    desk.do("lookup", "Look up my blood group and save it to b.txt", into="b.txt")
    assert "does not say" in desk.refusal()
