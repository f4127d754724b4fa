import pytest

LINES = "milk\noat milk\n#3 eggs\n\nmilk\nTea"


def lines(desk, words, text=""):
    desk.put({"a.txt": LINES})
    return desk.do("lines", f"{words} in a.txt", files="a.txt", **({"text": text} if text else {}))


@pytest.mark.parametrize(
    ("words", "text", "after"),
    [
        ("Remove the duplicate lines", "", "milk|oat milk|#3 eggs||Tea"),
        ("Remove the blank lines", "", "milk|oat milk|#3 eggs|milk|Tea"),
        ("Put the lines in descending order", "", "Tea|oat milk|milk|milk|#3 eggs"),
        ("Reverse the lines", "", "Tea|milk||#3 eggs|oat milk|milk"),
        ("Change lower case to upper case", "", "MILK|OAT MILK|#3 EGGS||MILK|TEA"),
        ("Take milk off the list", "milk", "oat milk|#3 eggs||Tea"),
        ("Remove the lines containing milk", "milk", "#3 eggs||Tea"),
        ("Remove the lines that don't contain milk", "milk", "milk|oat milk|milk"),
        ("Delete all lines except those with oat", "oat", "oat milk"),
        ("Keep the lines without milk", "milk", "#3 eggs||Tea"),
        ("Remove the lines starting with milk", "milk", "oat milk|#3 eggs||Tea"),
        ('Remove the lines starting with "#"', '"#"', "milk|oat milk||milk|Tea"),
        ("Remove line 2", "2", "milk|#3 eggs||milk|Tea"),
        ("Delete lines 2 to 5", "", "milk|Tea"),
        ("Remove the last line", "", "milk|oat milk|#3 eggs||milk"),
        ("Keep only the first two lines", "", "milk|oat milk"),
    ],
)
def test_lines_are_picked_and_turned_as_the_words_say(desk, words, text, after):
    lines(desk, words, text)
    assert desk.changes() == {"a.txt": after.replace("|", "\n").encode()}


@pytest.mark.parametrize("words", ["Show me the lines with oat", "The lines with oat"])
def test_a_look_at_some_lines_shows_them_and_loses_none(desk, words):
    assert lines(desk, words, "oat").summary.endswith("unchanged:\noat milk")
    assert desk.changes() == {}


@pytest.mark.parametrize(
    ("words", "text", "why"),
    [
        ("Sort the lines by length", "", "by alphabet"),
        ("Add blank lines", "", "by alphabet"),
        ("Make the first 2 lines upper case", "", "not a part"),
        ("Remove the first and last line", "", "one run"),
        ("Remove line 9", "", "has 6 lines"),
        ("Remove oat", "oat", "no line of its own"),
        ("Remove milk from every line", "milk", "whole lines"),
        ("Remove the lines with cake", "cake", "No line"),
    ],
)
def test_what_would_be_done_wrongly_is_refused(desk, words, text, why):
    lines(desk, words, text)
    assert why in desk.refusal()


def test_a_sort_keeps_the_heading_and_takes_numbers_by_value(desk):
    desk.put({"a.md": "# N\n9\n10\n"}).do("lines", "Sort a.md descending", files="a.md")
    assert desk.changes() == {"a.md": b"# N\n10\n9\n"}


def test_lines_are_not_sorted_across_headings(desk):
    desk.put({"a.md": "# A\nz\n# B\ny\n"}).do("lines", "Sort a.md", files="a.md")
    assert "headings" in desk.refusal()


def test_a_form_feed_is_no_line_end(desk):
    desk.put({"a.txt": "b\fc\na\n"}).do("lines", "Sort a.txt", files="a.txt")
    assert desk.changes() == {"a.txt": b"a\nb\fc\n"}


def test_lines_go_into_a_new_file_of_any_format(desk):
    desk.put({"a.txt": "b\na\n"}).do("lines", "Sort a.txt into b.docx", files="a.txt", into="b.docx")
    assert (desk.made(), desk.read("b.docx").text.split()) == ("b.docx", ["a", "b"])
