import pytest

from psos.agents.tools import reading
from tests.agents.tools.desk import step
from tests.files import docx, pdf, photo


def search(desk, text, words="Which files mention {}?", **arguments):
    return desk.do("search", words.format(text), text=text, **arguments)


def test_a_saved_list_does_not_name_itself(desk):
    desk.put({"a.txt": "a", "index.txt": ""}).do("list", "List the files in index.txt", into="index.txt")
    assert desk.changes() == {"index.txt": b"a.txt\n"}


def test_a_file_is_shown_by_its_description_and_a_picture_is_named(desk):
    desk.put({"shopping.docx": docx(["Milk"]), "a.png": photo()})
    assert desk.do("show", "Show my shopping list").summary == "This is shopping.docx.\nMilk"
    desk.do("show", "Show a.png", files="a.png")
    assert "a.png is not a plain text file" in desk.refusal()


def test_one_of_several_files_is_asked_for(desk):
    desk.put({"notes1.txt": "one", "notes2.txt": "two"}).do("show", "Show my notes")
    assert "notes1.txt, notes2.txt" in desk.question()
    assert desk.reply("notes2.txt").summary.endswith("\ntwo")


def test_a_search_reads_every_encoding_and_format(desk):
    text = "Café Müller, 12 €\r\n"
    desk.put({f"{encoding}.txt": text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")})
    desk.put({"Sub/a.DOCX": docx([text]), "b.pdf": pdf(["Cafe Muller is open."]), "no.txt": "Café"})
    search(desk, '"cafe müller"')
    assert desk.outcome.inputs == ("b.pdf", "cp1252.txt", "Sub/a.DOCX", "utf-16.txt", "utf-8-sig.txt")


@pytest.mark.parametrize("text", ["C++", "near(", "猫"])
def test_signs_and_unspaced_scripts_are_searched_as_words(desk, text):
    search(desk.put({"a.txt": "C++ near(x) 我的猫很好", "b.txt": "C near"}), f'"{text}"')
    assert desk.outcome.inputs == ("a.txt",)


def test_a_search_keeps_to_the_files_and_the_sense_of_the_question(desk):
    desk.put({"a.txt": "Anna", "b.md": "Anna", "c.md": "Bo"})
    questions = ["Search a.txt for {}", "Which .md files mention {}?", "Which files don't mention {}?"]
    found = [search(desk, "Anna", words).steps[0].outcome.inputs for words in questions]
    assert found == [("a.txt",), ("b.md",), ("c.md",)]


def test_finding_nothing_is_an_answer_that_names_what_went_unread(desk, monkeypatch):
    task = search(desk.put({"a.txt": "Bo", "a.png": photo()}), "Anna")
    assert (task.state, task.summary) == ("done", "“Anna” is in no file.")
    monkeypatch.setattr(reading, "MOST_SEARCHED_BYTES", 50)
    assert search(desk.put({"b.pdf": pdf(["Anna"])}), "Anna").summary.endswith("I could not read b.pdf.")


def test_finding_nothing_blocks_what_was_to_be_made_of_it(desk):
    search(desk.put({"a.txt": "Bo"}), "Anna", "List the files that mention {} in b.txt", into="b.txt")
    assert "nothing to go on with" in desk.refusal()
    desk.run(step("search", "Find Anna", text="Anna"), step("zip", "Zip them", files="them"))
    assert "nothing to go on with" in desk.refusal()


def test_a_search_that_could_read_nothing_is_not_done(desk):
    search(desk.put({"a.pdf": pdf(["Anna"])[:100]}), "Anna")
    assert "could search" in desk.refusal()


def test_files_lines_words_and_mentions_are_counted(desk):
    desk.put({"a.txt": "cat cat\r\ncategory\r\n", "b.txt": "cat\n"})
    counts = [
        ("How many files are there?", {}, "2"),
        ("How many words are in a.txt?", {"files": "a.txt"}, "3"),
        ("How many characters are in a.txt?", {"files": "a.txt"}, "17"),
        ("Count the lines of all files", {"files": "all files"}, "3"),
        ("How often is cat in a.txt?", {"files": "a.txt", "text": "cat"}, "2"),
        ("How many lines of a.txt have cat?", {"files": "a.txt", "text": "cat"}, "1"),
        ("How many files mention dog?", {"text": "dog"}, "0"),
    ]
    for words, given, result in counts:
        desk.do("count", words, **given)
        assert desk.outcome.result == result, words


def test_pages_are_not_counted_as_files(desk):
    desk.put({"a.pdf": pdf(["a", "b"])}).do("count", "How many pages has a.pdf?", files="a.pdf")
    assert "not pages" in desk.refusal()


def test_a_list_does_not_pass_for_a_renaming(desk):
    desk.put("a.pdf").do("list", "Put x_ in front of the names of the PDFs", files="the PDFs")
    assert "“rename”" in desk.refusal()
