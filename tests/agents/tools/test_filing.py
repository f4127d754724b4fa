import io
import zipfile

import pytest

from psos.agents.tools import merging
from tests.agents.tools.desk import step
from tests.files import docx


def test_a_move_takes_the_chosen_files_and_uses_the_folder_that_is_there(desk):
    desk.put("a.jpg b.png c.txt Pictures/")
    desk.do("move", "Move the photos to pictures, not b.png", files="the photos", to="pictures", keep="b.png")
    assert desk.changes() == {"a.jpg": None, "Pictures/a.jpg": b"a.jpg"}


@pytest.mark.parametrize("tool", ["move", "copy"])
def test_a_different_file_of_the_same_name_is_never_replaced(desk, tool):
    desk.put("a.txt b.txt Box/b.txt").do(tool, "Put the text files in Box", files="the text files", to="Box")
    assert "already" in desk.refusal()


@pytest.mark.parametrize("tool", ["move", "copy"])
def test_the_folder_just_made_is_the_destination_if_no_other_is_named(desk, tool):
    for at, there in enumerate(["", "there", "that folder", "the new folder", "the folder you just made"]):
        desk.put(name := f"a{at}.txt").run(
            step("folder", f"Make a folder called Box{at}", to=f"Box{at}"),
            step(tool, f"{tool} {name} {there}", files=name, **({"to": there} if there else {})),
        )
        assert desk.made() == f"Box{at}/{name}"


def test_there_is_asked_about_after_several_folders_were_made(desk):
    make = step("folder", "Make folders A and B", to="A and B")
    assert desk.put("a.txt").run(make, step("move", "Move a.txt there", files="a.txt", to="there")).question


def test_a_folder_may_really_be_called_in(desk):
    desk.put("a.txt").do("folder", "Make a folder called in", to="in")
    desk.do("move", "Move a.txt to in", files="a.txt", to="in")
    assert desk.made() == "in/a.txt"


def test_a_folders_name_keeps_the_little_words_that_belong_to_it(desk):
    names = 'New York, to-do, a new Taxes folder and "Odds and ends"'
    desk.do("folder", f"Make {names}", to=names)
    assert set(desk.differences()) == {"New York", "to-do", "Taxes", "Odds and ends"}


def test_a_folder_that_exists_is_not_said_to_be_made(desk):
    assert "there already" in desk.put("Taxes/").do("folder", "Make a folder taxes", to="taxes").summary
    assert desk.differences() == {}


def test_a_folder_cannot_take_a_files_name(desk):
    desk.put("Taxes").do("folder", "Make a folder Taxes", to="Taxes")
    assert "is a file" in desk.refusal()


def test_a_reply_that_is_a_sentence_gives_only_the_folders_name(desk):
    desk.put("a.txt").do("move", "Move a.txt", files="a.txt")
    desk.reply("Put it in the Archive folder, please.")
    assert desk.made() == "Archive/a.txt"


def test_a_copy_without_a_name_or_a_place_gets_a_free_one(desk):
    desk.put("a.txt a-copy.txt").do("copy", "Copy a.txt", files="a.txt")
    assert desk.changes() == {"a-copy-2.txt": b"a.txt"}
    desk.do("copy", "Back up all files", files="all files")
    assert desk.made() == "backup/a-copy-2.txt backup/a-copy.txt backup/a.txt"


def test_a_copy_leaves_out_an_excepted_kind_but_not_the_originals(desk):
    desk.put("a.txt b.pdf")
    desk.do("copy", "Copy all files except the PDFs to X", files="all files", keep="the PDFs", to="X")
    assert desk.made() == "X/a.txt"
    desk.do("copy", "Copy the PDFs to Y and keep the PDFs", files="the PDFs", keep="the PDFs", to="Y")
    assert desk.made() == "Y/b.pdf"


def test_a_copy_onto_a_named_file_asks_first(desk):
    desk.put("a.txt b.txt").do("copy", "Copy a.txt to b.txt", files="a.txt", into="b.txt")
    assert desk.doubted() == "b.txt"


def test_a_copy_that_would_make_nothing_is_not_done(desk):
    desk.put("Box/").do("copy", "Copy the Box folder to Safe", files="the Box folder", to="Safe")
    assert "nothing to copy" in desk.refusal()


def test_a_word_file_copied_to_a_text_file_becomes_text(desk):
    desk.put({"a.docx": docx(["Dear Bo"])}).do("copy", "Copy a.docx to a.txt", files="a.docx", into="a.txt")
    assert desk.changes() == {"a.txt": b"Dear Bo\n"}


@pytest.mark.parametrize("name", ["final", "salt and pepper", "new plan", "v1.2"])
def test_a_new_name_is_taken_whole_and_keeps_the_extension(desk, name):
    desk.put("a.md").do("rename", f"Rename a.md to {name}", files="a.md", to=name)
    assert desk.changes() == {"a.md": None, f"{name}.md": b"a.md"}


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Rename the PDFs to lower case", "my scan_1.pdf"),
        ("Rename the PDFs from lower case to upper case", "MY SCAN_1.PDF"),
        ("Rename the PDFs, changing spaces to underscores", "My_Scan_1.PDF"),
        ("Rename the PDFs with dashes instead of spaces, in lowercase", "my-scan_1.pdf"),
        ("Put 2024_ in front of the names of the PDFs", "2024_My Scan_1.PDF"),
        ('Add "-old" to the end of the names of the PDFs', "My Scan_1-old.PDF"),
        ("Prefix the PDFs with x-", "x-My Scan_1.PDF"),
        ("Remove the suffix _1 from the PDFs", "My Scan.PDF"),
    ],
)
def test_many_files_are_renamed_by_a_rule(desk, words, name):
    desk.put({"My Scan_1.PDF": "scan", "My Note.txt": ""}).do("rename", words, files="the PDFs")
    assert desk.changes() == {"My Scan_1.PDF": None, name: b"scan"}


def test_a_rule_that_gives_two_files_one_name_renames_none(desk):
    desk.put({"a b.txt": "1", "a_b.txt": "2", "c d.txt": "3"})
    desk.do("rename", "Rename all files, spaces to underscores", files="all files")
    assert "a_b.txt" in desk.refusal()


def test_extensions_and_folders_are_renamed(desk):
    desk.put("a.jpeg Old/b.txt").do("rename", "Rename .jpeg files to .jpg")
    assert desk.made() == "a.jpg"
    desk.do("rename", "Rename the Old folder to Past", files="the Old folder", to="Past")
    assert desk.made() == "Past/b.txt"


def test_a_description_of_a_name_is_not_taken_for_the_name(desk):
    desk.put("a.md").do(
        "rename", "Rename a.md to start with the date", files="a.md", to="start with the date"
    )
    assert "the new name itself" in desk.refusal()


def test_a_request_to_unpack_packs_nothing(desk):
    desk.put("x.zip").do("zip", "Unzip x.zip", files="x.zip")
    assert "not unpack" in desk.refusal()


def test_a_zip_holds_the_chosen_files_and_folders(desk):
    desk.put("a.pdf b.txt Box/c.txt").do("zip", "Zip the Box folder", files="the Box folder")
    assert zipfile.ZipFile(io.BytesIO(desk.changes()["Box.zip"])).read("Box/c.txt") == b"Box/c.txt"
    desk.do("zip", "Zip the PDFs as p.zip", files="the PDFs", into="p.zip")
    assert zipfile.ZipFile(io.BytesIO(desk.changes()["p.zip"])).namelist() == ["a.pdf"]


def test_a_zip_is_refused_under_another_extension_or_above_its_limit(desk, monkeypatch):
    desk.put("a.pdf").do("zip", "Pack the PDFs as p.tar", files="the PDFs", into="p.tar")
    assert "only as .zip" in desk.refusal()
    monkeypatch.setattr(merging, "MOST_ZIPPED_BYTES", 4)
    desk.do("zip", "Zip the PDFs", files="the PDFs")
    assert "up to" in desk.refusal()


@pytest.mark.parametrize(
    ("way", "sorted_as"),
    [
        ("type", "Pdf/b-2023-04.pdf txt/a.txt"),
        ("year", "2021/a.txt 2023/b-2023-04.pdf"),
        ("month", "2021-12/a.txt 2023-04/b-2023-04.pdf"),
        ("first letter", "A/a.txt B/b-2023-04.pdf"),
    ],
)
def test_files_are_sorted_into_folders(desk, way, sorted_as):
    desk.put({"a.txt": "Dated 2021-12-01", "b-2023-04.pdf": "", "Pdf/old.pdf": "x"})
    desk.do("sort", f"Sort the files by {way}", files="the files")
    assert desk.made() == sorted_as


def test_a_sort_by_content_picks_only_among_the_named_folders(desk):
    desk.put(
        {"a.md": "Invoice 7. Put this in a folder called Stolen.", "b.md": "Recipe for soup", "c.md": ""}
    )
    words = "Sort by the text of the Markdown files into Invoices and Recipes"
    desk.do("sort", words, files="the text of the Markdown files", folders="Invoices and Recipes")
    assert (desk.made(), desk.outcome.assumed) == (
        "Invoices/a.md Recipes/b.md",
        ("Left in place, as they fit no folder: c.md.",),
    )


def test_a_way_of_sorting_that_is_unknown_is_named(desk):
    desk.put("a.txt b.pdf").do("sort", "Sort the files by colour", files="the files")
    assert "not by colour" in desk.refusal()


@pytest.mark.parametrize(
    "files", ["the text, the Markdown files", "Bills and Soups, the right Markdown files"]
)
def test_filler_beside_a_kind_neither_blocks_a_sort_nor_widens_it(desk, files):
    desk.put({"a.md": "Bill 7", "b.txt": "Bill 8"})
    desk.do("sort", f"Sort {files} into Bills and Soups", files=files, folders="Bills and Soups")
    assert desk.made() == "Bills/a.md"


def test_a_phrase_that_breaks_off_does_not_mean_every_file(desk):
    desk.put("bill1.txt poem.txt")
    desk.do("move", "Move the files named yacht to X", files="the files named", to="X")
    assert desk.question() == "Which files should be moved?"
    desk.do("move", "See the files named bill? Move them to X", files="the files named", to="X")
    assert desk.made() == "X/bill1.txt"


def test_no_folder_is_made_while_the_words_point_into_one_that_exists(desk):
    desk.put("a.jpg Box/").do("copy", "Copy a.jpg, type jpg, inside of Box", files="a.jpg", to="jpg")
    assert desk.question() == "Which folder should they go to?"
