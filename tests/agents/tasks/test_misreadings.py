"""Requests whose words fit a tool that would do the wrong thing."""

import pytest

from psos.app.chatting.talk import Setup
from psos.progress import Watch
from tests import files

COSTS = "Date,Description,Category,Amount\n2026-11-02,Hotel,Lodging,210.00\n2026-11-03,Lunch,Meals,46.20\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "request_",
    [
        "add a row to costs.csv for parking, 20 pounds, on 5 November",
        "add 20 pounds for parking on 5 November to the expenses",
        "move the meeting to Thursday in meeting.md",
        "move the party to Saturday in the invite",
        "rename the photos to holiday 1, holiday 2",
        "cancel the reminder for tomorrow at 9",
    ],
)
def test_it_is_not_done_and_nothing_changes(host, do, write, folder, engine, request_):
    engine.replies["set_up_sum"] = "20 + 5"
    for name in ("costs.csv", "meeting.md", "invite.txt", "IMG_1.jpg", "IMG_2.jpg"):
        write(name, COSTS)
    before, task = contents(folder), do(request_, 4)
    for act in host.tasks.approvals():
        task = host.tasks.decide(act.id, True, Watch())
    assert task.state != "done" and contents(folder) == before and not host.today.agenda.open()


def test_a_row_that_does_not_fit_its_table_is_asked_for(host, do, write):
    table = write("costs.csv", COSTS)
    task = do('Append "parking" to costs.csv', 3)
    assert "2026-11-03,Lunch" in task.question.text
    assert host.tasks.reply(task.id, "2026-11-05,Parking,Travel,20", Watch()).state == "done"
    assert table.read_text().endswith("46.20\n2026-11-05,Parking,Travel,20\n")


def test_words_that_are_not_there_are_asked_for_again(host, do, folder):
    task = host.tasks.reply(do('Replace something with "new" in a.txt', 3).id, "the old", Watch())
    assert host.tasks.reply(task.id, "old", Watch()).state == "done"
    assert (folder / "a.txt").read_text() == "new words\n"


@pytest.mark.parametrize(
    ("request_", "summary"),
    [
        ("how much did I spend on meals in November?", "Total Amount: 46.20"),
        ("how much did I spend on lodging?", "Total Amount: 150.00"),
    ],
)
def test_a_refund_is_taken_off(do, write, request_, summary):
    write("costs.csv", COSTS + "2026-11-04,Hotel refund,Lodging,-60.00\n")
    assert do(request_, 3).summary == summary


def test_receipts_need_not_be_called_so_and_one_can_be_left_out(do, write, folder):
    (folder / "a.txt").write_text("Cafe\nTotal: 4.50\n")
    write("taxi.txt", "Taxi\nTotal: 10.00\n")
    assert do("add up my receipts", 3).summary == "Total Amount: 14.50"
    write("parking.jpg", b"\xff\xd8\xff\xe0")
    assert "14.50" in do("total these expenses except parking.jpg and write it up").summary
    assert (folder / "documents-report.md").exists()


def test_a_switch_replaces_the_memory(host):
    for said in ("My dentist is Dr Roth", "My bank is Nordia", "Actually I switched dentists, it's Dr Patel"):
        host.conversations.say(None, said, Setup(), Watch())
    assert [m.text for m in host.memories.all() if m.state == "superseded"] == ["My dentist is Dr Roth"]


def test_cleaning_up_deletes_only_litter_unasked(do, write):
    photo, litter = write("beach.jpg", "x"), write("x.tmp", "x")
    assert do("clean up my photos", 4).state == "waiting" and photo.exists()
    assert do("clean up the tmp files").state == "done" and not litter.exists()


def test_a_backup_of_everything_takes_everything(do, folder, write):
    write("b.txt", "x")
    assert do("make a backup of everything", 3).state == "done" and (folder / "backup/a.txt").exists()


def test_a_move_that_the_plan_leaves_out_blocks_the_task(do, write):
    write("costs.csv", COSTS)
    task = do("Before moving costs.csv into a new folder done, save its total as sum.md", 3)
    assert task.state != "done" or "move" in [step.tool for step in task.steps]


def test_it_stays_the_table_whose_total_was_noted(do, write, folder):
    write("costs.csv", COSTS)
    do("I am done with costs.csv: note its total in sum.md and shelve it in done", 3)
    assert (folder / "done/costs.csv").exists() and (folder / "sum.md").exists()


@pytest.mark.parametrize("verb", ["move", "copy"])
@pytest.mark.parametrize("existing", [(), ("Bills", "Letters")])
def test_files_for_several_folders_never_all_go_to_one(do, write, folder, verb, existing):
    write("x.md", "Bills for March")
    write("y.md", "Letters from home")
    for name in existing:
        (folder / name).mkdir()
    task = do(f"{verb} the markdown files to Bills and Letters", 4)
    placed = {path.relative_to(folder).as_posix() for path in folder.glob("*/*.md")}
    assert placed == ({"Bills/x.md", "Letters/y.md"} if task.state == "done" else set())
    assert (task.state == "done") == (verb == "move" and bool(existing))


def test_a_folder_may_have_and_in_its_name(do, folder):
    (folder / "Research and Development").mkdir()
    do("move a.txt to Research and Development", 3)
    assert (folder / "Research and Development/a.txt").exists()


@pytest.mark.parametrize(
    "request_",
    [
        "a.txt should say fresh instead of old. keep the unedited version as b.txt",
        "The word in a.txt is out of date. Make a copy called b.txt "
        "and afterwards put fresh wherever a.txt says old.",
    ],
)
def test_a_copy_that_guards_against_an_edit_is_made_before_it(do, folder, request_):
    do(request_, 3)
    assert [(folder / name).read_text() for name in ("a.txt", "b.txt")] == ["fresh words\n", "old words\n"]


@pytest.mark.parametrize(
    ("request_", "name", "line"),
    [
        (
            "Can you make me a b.md containing just this line? Keys are with Anna",
            "b.md",
            "Keys are with Anna",
        ),
        ("In a.txt, write towel underneath everything else.", "a.txt", "towel"),
        ("Append to a.txt: write to Anna", "a.txt", "write to Anna"),
    ],
)
def test_the_words_that_ask_for_a_line_are_not_part_of_it(do, folder, request_, name, line):
    do(request_, 3)
    assert (folder / name).read_text().splitlines()[-1] == line


def test_top_level_names_no_file(do, folder):
    assert do("Sort the top-level files into folders by type", 3).state == "done"


def test_a_kind_of_file_that_opens_a_request_is_no_step(do, write, folder):
    write("b.zip", "x")
    do("zip files: copies to safe, originals stay put", 3)
    assert [path.parent.name for path in folder.glob("*/*")] == ["safe"]


def test_the_right_folder_for_each_is_no_folders_name(do, write, folder):
    write("x.md", "Recipes for soup")
    do("i need folders Recipes and Invoices, and every md moved to correct one depending what is inside", 3)
    assert {path.name for path in folder.iterdir() if path.is_dir()} <= {"Recipes", "Invoices"}


def test_the_text_inside_some_files_is_not_the_text_files(do, write, folder):
    write("x.pdf", files.pdf(["Invoices for March"]))
    do(
        "Read the PDFs. I want them divided between Invoices and Bills, depending on the text inside.",
        3,
    )
    assert (folder / "a.txt").exists() and (folder / "Invoices/x.pdf").exists()


@pytest.mark.parametrize(
    "request_",
    [
        "create the folder Taxes, then create the folder Bills",
        "Make a folder called Taxes and make a folder called Bills",
        "Make a folder called Taxes and another folder called Bills",
    ],
)
def test_every_folder_that_is_ordered_is_made(do, folder, request_):
    assert do(request_).state == "done"
    assert {path.name for path in folder.iterdir() if path.is_dir()} == {"Taxes", "Bills"}
