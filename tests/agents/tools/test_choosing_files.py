"""Which files a phrase means, seen through `list`."""

import time

from tests.agents.tools.desk import step


def found(desk, phrase):
    desk.do("list", f"List {phrase}", files=phrase)
    return " ".join(sorted(desk.outcome.inputs))


def test_files_are_chosen_by_kind_pattern_name_and_place(desk):
    desk.put("a.PDF b.jpg IMG_1.png taxReturn.txt Café.md Old/c.pdf x/Old/d.pdf in/e.txt")
    expected = {
        "the PDFs": "a.PDF",
        "the photos": "IMG_1.png b.jpg",
        "IMG_*": "IMG_1.png",
        "the tax files": "taxReturn.txt",
        "the cafe files": "Café.md",
        "the .md files and the PDFs": "Café.md a.PDF",
        "a.PDF, the photos": "IMG_1.png a.PDF b.jpg",
        "the photo b.jpg": "b.jpg",
        "the photos but not b.jpg": "IMG_1.png",
        "the PDFs in Old": "Old/c.pdf",
        "the files in the in folder": "in/e.txt",
        "the files in in": "in/e.txt",
        "the PDFs in my Desk folder": "a.PDF",
        "the PDFs including subfolders": "Old/c.pdf a.PDF x/Old/d.pdf",
    }
    assert {phrase: found(desk, phrase) for phrase in expected} == expected


def test_files_are_chosen_by_conditions(desk):
    desk.put({"a_old.txt": "Anna's party", "b.txt": "", "big.txt": "art " * 600, "big2.txt": "art " * 600})
    for days, name in enumerate(["b.txt", "big.txt", "big2.txt", "a_old.txt"]):
        desk.age(name, 10 * days)
    expected = {
        "files starting with big": "big.txt big2.txt",
        "files ending in _old": "a_old.txt",
        "files with old in the name": "a_old.txt",
        "files that mention art": "big.txt big2.txt",
        "files older than two weeks": "a_old.txt big2.txt",
        "files from the last week": "b.txt",
        "files over 2 KB": "big.txt big2.txt",
        "the empty files": "b.txt",
        "the duplicates": "big2.txt",
        "the oldest file": "a_old.txt",
        "the two newest files": "b.txt big.txt",
    }
    assert {phrase: found(desk, phrase) for phrase in expected} == expected


def test_may_is_a_month_and_no_filler(desk):
    assert found(desk.put("invoice-may.pdf invoice-june.pdf"), "the May invoices") == "invoice-may.pdf"


def test_a_word_that_fits_no_file_is_named(desk):
    desk.put("a.pdf").do("list", "List the yacht PDFs", files="the yacht PDFs")
    assert "“yacht”" in desk.refusal()


def test_hidden_files_and_lock_files_are_never_among_those_chosen(desk):
    assert found(desk.put("a.docx .b.docx ~$a.docx"), "all files") == "a.docx"


def test_the_original_is_the_source_even_beside_a_backup_of_that_name(desk):
    desk.put({"a.txt": "old\n"}).run(
        step("copy", "Copy a.txt to original.txt", files="a.txt", into="original.txt"),
        step("append", 'Add "x" to the original', text='"x"', files="the original"),
        step("replace", "Replace old with new in the original", old="old", new="new", files="the original"),
    )
    assert desk.changes() == {"a.txt": b"new\nx\n", "original.txt": b"old\n"}


def test_a_choice_among_twenty_thousand_files_takes_seconds(desk, monkeypatch):
    for number in range(20_000):
        (desk.folder / f"{'scan' if number % 2 else 'note'}_{number}.pdf").touch()
    monkeypatch.setattr(desk, "contents", dict)
    began = time.process_time()
    words, files, keep = "Count the scan PDFs except those ending in 1", "the scan PDFs", "those ending in 1"
    assert desk.do("count", words, files=files, keep=keep).summary == "8,000 files."
    assert time.process_time() - began < 10
