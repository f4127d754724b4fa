import pytest

from tests.agents.tools.desk import step

FILES = "a.log b.log c.log keep.pdf other.pdf photo1.jpg photo2.jpg Sub/d.log"


@pytest.fixture
def desk(desk):
    desk.put(FILES)
    for days, name in enumerate(["keep.pdf", "c.log", "b.log", "a.log"]):
        desk.age(name, days + 1)
    return desk


def test_only_the_files_meant_are_deleted_and_subfolders_only_for_all(desk):
    desk.do("delete", "Delete the PDFs", files="the PDFs")
    assert desk.gone() == "keep.pdf other.pdf"
    desk.do("delete", "Delete all logs", files="all logs")
    assert desk.gone() == "Sub/d.log a.log b.log c.log"


def test_a_folder_goes_whole_unless_it_holds_something_to_keep(desk):
    desk.do("delete", "Delete the Sub folder except d.log", files="the Sub folder", keep="d.log")
    assert "want to keep" in desk.refusal()
    desk.do("delete", "Delete the Sub folder", files="the Sub folder")
    assert set(desk.differences()) == {"Sub", "Sub/d.log"}


@pytest.mark.parametrize(
    ("files", "keep", "gone"),
    [
        ("the logs", "b.log", "a.log c.log"),
        ("the logs", "the newest", "a.log b.log"),
        ("the logs", "the 2 newest", "a.log"),
        ("the logs", "a.log, the newest", "b.log"),
        ("the logs", "the rest", "a.log b.log c.log"),
        ("the logs and the PDFs", "a.log, the PDFs", "b.log c.log"),
    ],
)
def test_what_is_to_be_kept_stays(desk, files, keep, gone):
    desk.do("delete", f"Delete {files} and keep {keep}", files=files, keep=keep)
    assert desk.gone() == gone


@pytest.mark.parametrize("keep", ["the new ones", "the originals", "those starting with z"])
def test_words_of_keeping_that_single_out_no_file_are_asked_about(desk, keep):
    desk.do("delete", f"Delete the logs but keep {keep}", files="the logs", keep=keep)
    assert "left alone" in desk.question()
    desk.reply("a.log")
    assert desk.gone() == "b.log c.log"


def test_a_file_to_keep_that_is_not_there_stops_the_deletion(desk):
    desk.do("delete", "Delete the logs except z.log", files="the logs", keep="z.log")
    assert "no file z.log" in desk.refusal()


@pytest.mark.parametrize(
    ("words", "files"),
    [
        ("Delete everything that is not a PDF file", "everything"),
        ("The PDFs matter. Delete the rest", "the rest"),
        ("Delete everything else", "everything else"),
        ("Delete the photo", "the photo"),
        ("Delete the last photos", "the last photos"),
        ("Delete some of the logs", "some of the logs"),
        ("Delete the copies of the PDFs", "the copies of the PDFs"),
        ("Delete the old files", "the old files"),
    ],
)
def test_words_that_may_mean_other_files_are_asked_about(desk, words, files):
    desk.do("delete", words, files=files)
    assert "deleted?" in desk.question()


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ("the empty folders", "only by its name"),
        ("the photos folder", "photos folder"),
        ("the last line of a.log", "not parts of one"),
        ("the contents of a.log", "not parts of one"),
        ("the PDFs and the empty files", "one at a time"),
    ],
)
def test_what_is_no_choice_of_whole_files_is_refused(desk, files, why):
    desk.put({"empty.txt": ""}).do("delete", f"Delete {files}", files=files)
    assert why in desk.refusal()


def test_a_word_that_describes_a_named_file_takes_no_other_along(desk):
    desk.put({"x.txt": "", "y.txt": ""})
    desk.do("delete", "Delete the empty file x.txt", files="the empty file x.txt")
    assert desk.gone() == "x.txt"


def test_an_exception_in_a_reply_is_kept_and_not_deleted(desk):
    desk.do("delete", "Delete them")
    desk.reply("the PDFs but keep.pdf")
    assert desk.gone() == "other.pdf"


def test_the_other_files_are_not_those_that_an_earlier_step_dealt_with(desk):
    desk.run(
        step("show", "Show a.log", files="a.log"),
        step("delete", "Delete the other logs", files="the other logs"),
    )
    assert desk.gone() == "b.log c.log"


def test_a_backup_is_not_deleted_with_its_originals(desk):
    desk.run(
        step("copy", "Copy the PDFs to Safe", files="the PDFs", to="Safe"),
        step("delete", "Delete all PDFs", files="all PDFs"),
    )
    assert desk.made() == "Safe/keep.pdf Safe/other.pdf"


def test_them_are_the_parts_after_a_merge_and_it_is_asked_about(desk):
    merge = step("merge", "Join a.log and b.log as ab.txt", files="a.log and b.log", into="ab.txt")
    assert desk.run(merge, step("delete", "Delete it", files="it")).question
    desk.run(merge, step("delete", "After that, delete the single files"))
    assert desk.gone() == "a.log b.log"
