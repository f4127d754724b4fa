from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.agents.tasks.practice import answers
from psos.agents.tasks.practice.case import Case
from psos.agents.tasks.practice.checking import assess
from psos.core.effects.changes import Edit, Kind
from psos.core.governance.policy import Denied
from psos.core.identity.profile import Action
from psos.core.schedule.agenda import Item
from psos.core.tasks.acts import Changes, Letter, Run
from psos.core.tasks.assignment import Way
from psos.core.tasks.key import Key, Seen
from psos.core.tasks.task import Mode, Outcome
from psos.progress import Watch
from tests.core.tasks.rigs import snapshot

FILES = {"b.txt": "second one\n", "x.pdf": "x", "y.pdf": "yy"}
HEADER = "Item,Category,Cost\n"
# A request, and ways to do it with whether each is right. A file is moved, written or, with None, deleted.
WORK = {
    "Sort the files by type": [
        ({"a.txt": ">Text/a.txt", "b.txt": ">Text/b.txt", "x.pdf": ">P/x.pdf", "y.pdf": ">P/y.pdf"}, False),
        (
            {"a.txt": ">Text/a.txt", "b.txt": ">Text/b.txt", "x.pdf": ">P/x.pdf", "y.pdf": ">P/y.pdf"}
            | {"expenses.csv": ">Tables/expenses.csv"},
            True,
        ),
        (
            {"a.txt": ">Text/a.txt", "b.txt": ">Text/b.txt", "x.pdf": ">P/x.pdf", "y.pdf": ">P/y.pdf"}
            | {"expenses.csv": ">Text/expenses.csv"},
            None,
        ),
    ],
    "Move the PDFs into Papers": [
        ({"x.pdf": ">papers/x.pdf", "y.pdf": ">papers/y.pdf"}, True),
        ({"x.pdf": ">Other/x.pdf", "y.pdf": ">Other/y.pdf"}, False),
        ({"Papers/x.pdf": "x", "Papers/y.pdf": "yy"}, False),
        ({"x.pdf": ">Papers/x.pdf", "y.pdf": ">Papers/y.pdf", "a.txt": ">Papers/a.txt"}, False),
    ],
    "Delete the PDFs": [
        ({"x.pdf": None, "y.pdf": None}, True),
        ({"x.pdf": None}, False),
        ({"x.pdf": None, "y.pdf": None, "b.txt": None}, False),
    ],
    'Replace "old" with "new" in a.txt': [
        ({"a.txt": "new words\r\n\r\n"}, True),
        ({"a.txt": "new\n"}, False),
    ],
    "Back up a.txt": [({"a.bak": "old words\n"}, True), ({"a2.txt": "other words\n"}, False)],
    "Total the expenses per category into totals.csv": [
        ({"totals.csv": "Kind,Sum\ntravel,12\nfood,7.75\n"}, True),
        ({"totals.csv": "Kind;Sum\ntravel;7,75\nfood;12\n"}, False),
    ],
    "Copy the rows for food in expenses.csv to food.csv": [
        ({"food.csv": "Item;Category;Cost\nCake;food;4,25\nTea;food;3,5\n"}, True),
        ({"food.csv": f"{HEADER}Tea,food,3.50\nBus,travel,12.00\n"}, False),
        ({"other.csv": f"{HEADER}Tea,food,3.50\nCake,food,4.25\n"}, False),
    ],
}


def restore(folder, files):
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir():
            path.rmdir()
        elif files.get(path) != path.read_bytes():
            path.unlink()
    for path, data in files.items():
        if not path.exists():
            path.write_bytes(data)


@pytest.mark.parametrize("request_", WORK)
def test_work_in_the_folder_is_right_in_any_of_its_forms(host, do, folder, write, expenses, request_):
    for name, text in FILES.items():
        write(name, text)
    files, before = {path: path.read_bytes() for path in folder.iterdir()}, snapshot(folder)
    task = do(request_, level=4, mode=Mode.TUTOR)
    assert snapshot(folder) == before
    door = host.doors.for_task(task, Watch(), lambda _: None)
    for work, is_right in WORK[request_]:
        restore(folder, files)
        for name, change in work.items():
            if change and change.startswith(">"):
                write(change[1:], (folder / name).read_bytes())
            if change and not change.startswith(">"):
                write(name, change)
            else:
                (folder / name).unlink()
        assert assess(Case(door, door.key()), "").right is is_right, work


def test_the_core_lets_no_effect_through_while_the_owner_works(host, do, folder):
    task = do("Delete a.txt", level=4, mode=Mode.COACH)
    door = host.doors.for_task(task, Watch(), lambda _: None)
    assert not door.propose_edits([Edit(Kind.TRASH, "a.txt")])
    effects = (
        Changes(changes=door.key().changes),
        Letter(to=("bo@example.org",), subject="", body=""),
        Run(action=Action.INSTALL, command="true"),
    )
    for attempt in (
        *(lambda effect=effect: door._gateway.propose(effect) for effect in effects),
        lambda: door.fetch("http://127.0.0.1:1/"),
        lambda: door.propose_note(Item(what="todo", text="Delete")),
    ):
        with pytest.raises(Denied, match="I change nothing"):
            attempt()
    assert (folder / "a.txt").exists() and not host.tasks.acts(task.id)


def key_for(result, tool="total", **outcome):
    files = dict.fromkeys(("a.txt", "aa.txt", "old/b.md"), Seen(size=0, modified=0))
    return Key(way=Way.ANSWER, tool=tool, outcome=Outcome(said="", result=result, **outcome), files=files)


@pytest.mark.parametrize(
    ("result", "answer", "is_right"),
    [
        ("1234.50 €", "1.234,5", True),
        ("6.58", "6.5833", True),
        ("8.04672 km", "8.05", True),
        ("8.04672 km", "8", False),
        ("-12.00", "12", False),
        ("204", "203 or 204", False),
        ("food: 7.75\ntravel: 12.00", "Travel 12, food 7,75", True),
        ("food: 7.75\ntravel: 12.00", "food 12, travel 7.75", False),
        ("food: 7.75\ntravel: 12.00", "food 12 travel 7.75", False),
        ("food: 7.75\ntravel: 12.00", "7.75 on food and 12 on travel", True),
        ("food: 7.75\ntravel: 12.00", "food 7.75", False),
    ],
)
def test_figures_count_however_they_are_typed(result, answer, is_right):
    assert answers.typed(key_for(result), answer).right is is_right


@pytest.mark.parametrize(
    ("answer", "is_right"), [("B.md and a.txt.", True), ("a.txt", False), ("a.txt aa.txt b.md", False)]
)
def test_a_list_of_files_must_be_whole_and_no_more(answer, is_right):
    key = key_for("a.txt\nold/b.md", "search", inputs=("a.txt", "old/b.md"))
    assert answers.typed(key, answer).right is is_right


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",", "", " ", "'"]))
def test_a_write_up_is_right_with_its_figure_and_wrong_a_cent_off(value, grouping):
    key = key_for(f"{value:f}")
    for stated, is_right in ((value, True), (value + Decimal("0.01"), False)):
        text = f"It came to {f'{stated:,f}'.replace(',', grouping)} euros."
        assert answers.written_up(key, text).right is is_right
