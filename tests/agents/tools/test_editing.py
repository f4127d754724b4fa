import io

import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.files import docx, pdf, rezipped, saved

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def replace(desk, old, new, files="a.txt"):
    return desk.do("replace", f"Replace {old} with {new} in {files}", old=old, new=new, files=files)


@pytest.mark.parametrize("name", ["a.txt", "a.docx", "a.pdf", "Müller 笔记/a.md"])
def test_a_file_is_written_in_the_format_of_its_name(desk, name):
    desk.do("write", f'Create "{name}" that says "Call Bo"', into=f'"{name}"', text='"Call Bo"')
    assert (desk.made(), desk.read(name).text.strip()) == (name, "Call Bo")


def test_a_format_that_cannot_be_written_is_named(desk):
    desk.do("write", 'Create a.doc that says "x"', into="a.doc", text='"x"')
    assert "cannot write .doc" in desk.refusal()


def test_a_file_is_empty_only_if_that_is_the_order_and_not_its_text(desk):
    desk.do("write", "Create an empty a.txt", into="a.txt", text="empty")
    assert desk.changes() == {"a.txt": b""}
    desk.do("write", "Create b.txt saying the fridge is empty", into="b.txt", text="the fridge is empty")
    assert desk.changes() == {"b.txt": b"the fridge is empty\n"}


@pytest.mark.parametrize(
    ("words", "text", "after"),
    [
        ('Put "x" in a.txt', '"x"', b"old\nx\n"),
        ("Put in a.txt: replace the bulb", "replace the bulb", b"old\nreplace the bulb\n"),
        ('Overwrite a.txt with "x"', '"x"', b"x\n"),
    ],
)
def test_what_a_file_says_is_lost_only_on_the_owners_word(desk, words, text, after):
    desk.put({"a.txt": "old\n"}).do("write", words, into="a.txt", text=text)
    assert desk.changes() == {"a.txt": after}


@pytest.mark.parametrize("words", ['Create a.txt that says "x"', 'Write "x" to a new file a.txt'])
def test_creating_a_file_that_exists_is_asked_about_at_any_level(desk, words):
    desk.put("a.txt").do("write", words, into="a.txt", text='"x"')
    assert desk.doubted() == "a.txt"


def test_a_reply_that_is_a_sentence_gives_only_the_files_name(desk):
    desk.do("write", 'Create a file that says "x"', text='"x"')
    desk.reply("Call it new.txt.")
    assert desk.changes() == {"new.txt": b"x\n"}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_edits_keep_a_files_encoding_and_line_ends(desk, encoding):
    desk.put({"a.txt": "Café Müller, 12 €\r\nb = 1".encode(encoding)})
    desk.do("append", 'Add "Zoë" to a.txt', text='"Zoë"', files="a.txt")
    replace(desk, "Müller", "Möller")
    desk.do("set", "Set b to 2 in a.txt", key="b", new="2", files="a.txt")
    desk.do("lines", "Sort a.txt", files="a.txt")
    assert desk.changes() == {"a.txt": "b = 2\r\nCafé Möller, 12 €\r\nZoë\r\n".encode(encoding)}


def test_a_character_that_the_encoding_lacks_is_named(desk):
    desk.put({"a.txt": "Café".encode("cp1252")}).do("append", 'Add "笔" to a.txt', text='"笔"', files="a.txt")
    assert "has no “笔”" in desk.refusal()


def test_a_line_goes_to_the_top_of_a_text_or_a_word_file(desk):
    desk.put({"a.txt": "one\rtwo\r", "a.docx": docx(["one"])})
    desk.do("append", 'Put "x" at the top of a.txt', text='"x"', files="a.txt")
    assert desk.changes() == {"a.txt": b"x\rone\rtwo\r"}
    desk.do("append", 'Put "x" at the top of a.docx', text='"x"', files="a.docx")
    assert desk.read("a.docx").text.split() == ["x", "one"]


@pytest.mark.parametrize(
    ("where", "name", "why"),
    [
        ("after eggs in", "a.txt", "only at the top"),
        ("to", "a.json", "valid"),
        ("to", "a.pdf", "not a plain"),
    ],
)
def test_a_line_that_cannot_go_where_it_is_wanted_goes_nowhere(desk, where, name, why):
    desk.put({"a.txt": "eggs\nham\n", "a.json": "[]", "a.pdf": pdf(["x"])})
    desk.do("append", f"Add milk {where} {name}", text="milk", files=name)
    assert why in desk.refusal()


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("cat category cat.", "cat", "dog", "dog category dog."),
        ("Cat", "cat", "dog", "dog"),
        ("12 or 12.50 or 1.12", "12", "15", "15 or 12.50 or 1.12"),
        ("31.12.2025", "2025", "2026", "31.12.2026"),
        ("我的猫很好", "猫", "狗", "我的狗很好"),
        ("a+b", '"a+b"', r'"\1"', r"\1"),
        ("a draft.", '" draft"', "nothing", "a."),
        ("a draft.", '" draft"', '""', "a."),
    ],
)
def test_whole_words_are_replaced_as_they_were_typed(desk, before, old, new, after):
    replace(desk.put({"a.txt": before, "b.txt": before}), old, new)
    assert desk.changes() == {"a.txt": after.encode()}


def test_a_word_left_for_its_letter_case_is_pointed_out(desk):
    replace(desk.put({"a.txt": "Cat and cat"}), "cat", "dog")
    assert "“Cat”" in desk.outcome.assumed[0]


def test_a_replacement_in_many_files_is_made_in_all_or_in_none(desk):
    replace(desk.put({"a.txt": "cat", "Sub/b.md": "cat", "c.txt": "x"}), "cat", "dog", "all files")
    assert desk.changes() == {"a.txt": b"dog", "Sub/b.md": b"dog"}
    replace(desk.put({"d.pdf": pdf(["A dog barks."])}), "dog", "cat", "all files")
    assert "d.pdf has it" in desk.refusal()


@pytest.mark.parametrize(
    ("words", "arguments", "why"),
    [
        ("Replace cow with dog in a.csv", ("cow", "dog", "a.csv"), "is not in a.csv"),
        ('Replace cat with "a, b" in a.csv', ("cat", '"a, b"', "a.csv"), "other columns"),
        ("Replace the first occurrence of cat with dog in a.csv", ("cat", "dog", "a.csv"), "wherever"),
        ("Replace cat with dog in the file names", ("cat", "dog", "file"), "names of files"),
        ("Replace spaces with dashes in the file names", ("spaces", "dashes", "file"), "“rename”"),
    ],
)
def test_a_replacement_that_would_be_wrong_is_refused(desk, words, arguments, why):
    desk.put({"a.csv": "pet,n\ncat,1\ncat,spaces\n"})
    desk.do("replace", words, **dict(zip(("old", "new", "files"), arguments, strict=True)))
    assert why in desk.refusal()


def test_replacing_something_asks_what_and_with_what(desk):
    desk.put({"a.txt": "something old"}).do(
        "replace", "Replace something in a.txt", old="something", files="a.txt"
    )
    assert desk.question() == "Which text should be replaced?"
    desk.reply("old")
    desk.reply("new")
    assert desk.changes() == {"a.txt": b"something new"}


@pytest.mark.parametrize("reply", ["a.txt and b.txt", "all of them"])
def test_a_reply_may_choose_several_files_for_a_replacement(desk, reply):
    desk.put({"a.txt": "cat", "b.txt": "cat"}).do("replace", "Replace cat with dog", old="cat", new="dog")
    desk.reply(reply)
    assert desk.changes() == {"a.txt": b"dog", "b.txt": b"dog"}


def test_a_word_file_keeps_its_look_across_runs_tabs_and_text_boxes(desk):
    document = Document()
    paragraph = document.add_paragraph()
    paragraph.add_run("c").bold = True
    paragraph.add_run("at\tcat")
    box = f"<w:txbxContent {nsdecls('w')}><w:p><w:r><w:t>my cat</w:t></w:r></w:p></w:txbxContent>"
    document.add_paragraph().add_run()._r.append(parse_xml(box))
    replace(desk.put({"a.docx": saved(document)}), "cat", '"cat food"', "a.docx")
    after = Document(io.BytesIO(desk.changes()["a.docx"]))
    assert [(run.text, run.bold) for run in after.paragraphs[0].runs] == [
        ("cat food", True),
        ("\tcat food", None),
    ]
    assert after.element.xml.count("food") == 3


def test_a_word_that_cannot_be_reached_in_a_word_file_is_not_called_replaced(desk):
    data = rezipped(docx(["a dog", "my cat"]), "word/document.xml", lambda xml: xml.replace("y c", "y\xa0c"))
    replace(desk.put({"a.docx": data}), '"my cat"', '"a dog"', "a.docx")
    assert "cannot edit" in desk.refusal()


def test_a_damaged_word_file_is_named(desk):
    replace(desk.put({"a.docx": docx(["cat"])[:200]}), "cat", "dog", "a.docx")
    assert desk.refusal().startswith("a.docx: ")


def test_only_the_value_of_a_setting_changes(desk):
    cases = [
        ("a.ini", "# a, x = 1\nx = 1  ; why\n", "2", "# a, x = 1\nx = 2  ; why\n"),
        ("b.ini", "x = a,b c#d\r\ny=1", "e", "x = e\r\ny=1"),
        ("a.json", '{"w": 1, "x": "a\\"b", "y": 2}', "c", '{"w": 1, "x": "c", "y": 2}'),
        ("b.json", '{"x": 1}', "True", '{"x": true}'),
        ("a.toml", "x = 1\n", "007", 'x = "007"\n'),
        ("a.py", "X = True\n", "false", "X = False\n"),
        ("a.yaml", "a:\n  x: 'old'\n", "new", "a:\n  x: 'new'\n"),
    ]
    for name, before, value, after in cases:
        desk.put({name: before}).do("set", f"Set x to {value} in {name}", key="x", new=value, files=name)
        assert desk.changes() == {name: after.encode()}


@pytest.mark.parametrize(
    ("text", "value", "why"),
    [
        ("[a]\nx=1\n[b]\nx=2\n", "3", "several settings"),
        ("x = [1, 2]\n", "3", "no plain setting"),
        ('x = "a"\n', "a\\b", "backslash"),
    ],
)
def test_a_setting_that_is_not_one_plain_value_is_left_alone(desk, text, value, why):
    desk.put({"a.ini": text}).do("set", f"Set x to {value} in a.ini", key="x", new=value, files="a.ini")
    assert why in desk.refusal()
