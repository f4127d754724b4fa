"""Everyday ways of putting a request, in which a part is easily lost or taken for something else."""

import pytest

from psos.progress import Watch

COSTS = "Date,Category,Amount\n2025-11-02,Lodging,200.00\n2026-11-03,Meals,40.00\n2026-11-04,Meals,60.00\n"


@pytest.mark.parametrize(
    "request_",
    [
        "add up the Meals in costs.csv",
        "from costs.csv pick the Meals rows, add them",
        "Meals worry me. Work out their total from costs.csv",
    ],
)
def test_a_total_is_of_the_rows_that_are_spoken_of(do, write, request_):
    write("costs.csv", COSTS)
    assert do(request_, 3).summary.endswith("Total Amount: 100.00")


@pytest.mark.parametrize(("reply", "figure"), [("only Meals", "100.00"), ("all", "300.00")])
def test_rows_that_only_a_remark_names_are_asked_about(host, do, write, reply, figure):
    write("costs.csv", COSTS)
    task = do("I do love Meals. Add up costs.csv", 3)
    assert "Category is Meals" in task.question.text
    assert host.tasks.reply(task.id, reply, Watch()).summary == f"Total Amount: {figure}"


def test_an_average_per_row_is_not_one_per_year(do, write):
    write("costs.csv", COSTS)
    assert "100" in do("For the year's plan I need the average amount per row of costs.csv", 3).summary


def test_files_that_are_thrown_into_a_folder_are_not_deleted(do, write, folder):
    write("x.log", "x")
    do("mkdir old and toss the logs in it", 4)
    assert (folder / "old/x.log").exists()


@pytest.mark.parametrize(("ending", "is_kept"), [("dont keep the parts", False), ("dont delete them", True)])
def test_not_keeping_is_deleting_and_not_deleting_is_keeping(do, write, folder, ending, is_kept):
    write("b.txt", "more words\n")
    assert do(f"join a.txt and b.txt as c.txt and {ending}", 4).state == "done"
    assert (folder / "b.txt").exists() == is_kept


def test_a_copy_that_is_to_be_left_alone_is_not_edited(do, folder):
    do("copy a.txt to b.txt, then change old to fresh, but not in the copy", 3)
    assert (folder / "b.txt").read_text() == "old words\n"


def test_a_plus_joins_two_steps(do, folder):
    do("append towel to a.txt + rename it b.txt", 3)
    assert (folder / "b.txt").read_text() == "old words\ntowel\n"


def test_words_to_look_for_are_not_written_down(do, folder):
    do('b.md: just filenames, of the files that have "old" in them', 3)
    assert (folder / "b.md").read_text().strip() == "a.txt"


def test_someone_in_a_remark_is_no_file(do, write, folder):
    write("essay-1.txt", "x")
    (folder / "Inbox").mkdir()
    do("My tutor checks Inbox daily, so move every file with essay in its name there", 3)
    assert (folder / "Inbox/essay-1.txt").exists()


@pytest.mark.parametrize(
    ("request_", "result"),
    [
        ("The map is in kilometres and my walk was 10 miles. Work out the converted number", "16.09344 km"),
        ("Taking 2027-03-15 as the start, calculate the date 2 weeks before it", "2027-03-01"),
    ],
)
def test_the_parts_of_a_calculation_may_stand_apart(do, request_, result):
    assert result in do(request_, 3).summary


@pytest.mark.parametrize(
    "request_",
    [
        "after adding towel to a.txt rename it to b.txt",
        "change old to fresh in a.txt keeping the original as b.txt",
        "move a.txt to Old while deleting the logs",
        "join a.txt and x.log as b.txt without leaving the originals around",
    ],
)
def test_what_is_asked_for_in_passing_is_never_left_out(do, write, request_):
    write("x.log", "x")
    task = do(request_, 4)
    assert task.state != "done" or len(task.steps) == 2
