import re

import pytest

from psos.agents.tasks.examples import Example
from psos.agents.tasks.planner import plan
from psos.app.tasks import Brief
from psos.core.inference.jobs import Choose
from psos.core.release.release import shipped
from psos.core.tasks.manifest import shipped_tools
from psos.errors import PsosError
from psos.progress import Watch


@pytest.fixture
def planned(host, folder, write):
    for name in ("b.txt", "costs.csv", "x.log", "Archive/kept.log"):
        write(name, "Shop,Cost\nMill,2\n")

    def planned(request):
        door = host.doors.for_task(host.tasks.open(request, Brief(str(folder))), Watch(), lambda task: None)
        return plan(door, request)

    return planned


@pytest.mark.parametrize(
    ("request_", "steps"),
    [
        (
            "Busy week! Add up costs.csv and put the figure in sum.txt",
            [("total", {"files": "costs.csv", "into": "sum.txt"})],
        ),
        (
            "Rename a.txt to c.txt and b.txt to d.txt",
            [
                ("rename", {"files": "a.txt", "into": "c.txt"}),
                ("rename", {"files": "b.txt", "into": "d.txt"}),
            ],
        ),
        (
            'Change "x" to "y" in a.txt, but first copy it to safe.txt',
            [("copy", {"into": "safe.txt"}), ("replace", {"old": '"x"', "new": '"y"', "files": "a.txt"})],
        ),
        (
            "In a.txt put Oslo instead of Bergen",
            [("replace", {"old": "Bergen", "new": "Oslo", "files": "a.txt"})],
        ),
        ("Delete the logs. Don't touch x.log.", [("delete", {"files": "the logs", "keep": "x.log"})]),
        (
            'Create c.txt that says "hi". Then create d.txt that says "ho"',
            [("write", {"into": "c.txt", "text": '"hi"'}), ("write", {"into": "d.txt", "text": '"ho"'})],
        ),
        ("Fix the typo and run the tests", [("fix", {}), ("test", {})]),
    ],
)
def test_a_request_becomes_steps_with_the_owners_words_as_arguments(planned, request_, steps):
    assert [(step.tool, step.arguments) for step in planned(request_)] == steps


@pytest.mark.parametrize(
    "request_",
    [
        "Don't delete a.txt",
        "Should I delete a.txt?",
        "How do I delete a.txt",
        "Who deleted a.txt?",
        "I deleted a.txt yesterday",
        "I will delete a.txt myself later",
        "Is it possible to delete a.txt?",
        "Do I need to delete a.txt?",
        "Delete a.txt next Friday",
        "Don't delete anything, just list the logs",
    ],
)
def test_what_is_forbidden_or_only_wondered_about_is_not_done(do, folder, write, request_):
    log = write("x.log", "x")
    do(request_, level=4)
    assert log.exists() and (folder / "a.txt").exists()


def test_a_condition_that_code_cannot_test_is_put_to_the_owner(do, folder):
    task = do("Delete a.txt if Anna has signed the contract", level=4)
    assert task.state != "done" and (folder / "a.txt").exists()


@pytest.mark.parametrize(
    "request_", ["Rename a.txt to c.txt and print it", "Delete a.txt, then book a table for two"]
)
def test_a_request_of_which_a_part_is_impossible_is_not_begun(do, folder, request_):
    task = do(request_, level=4)
    assert (task.state, (folder / "a.txt").exists()) == ("blocked", True)
    assert "I have no tool for" in task.summary


def test_a_place_that_the_parser_leaves_out_still_narrows_the_files(do, folder, write):
    top, inside = write("x.log", "x"), write("Archive/y.log", "y")
    do("In Archive, delete the logs", level=3)
    assert top.exists() and not inside.exists()


def test_planning_puts_no_file_name_or_quotation_before_the_chat_model(planned, engine):
    for vague in ("Do something about", "Deal with", "Handle", "Tidy", "Check", "Update", "Process"):
        planned(f'{vague} a.txt and "launch codes"')
    prompts = [job.prompt.messages[-1].text for job in engine.jobs if isinstance(job, Choose)]
    assert prompts and not any("a.txt" in text or "launch" in text for text in prompts)


def test_the_chat_model_cannot_put_its_own_words_into_a_slot(do, engine):
    engine.replies["files_and_place"] = "a.txt\nto: stolen"
    task = do("Move a.txt", level=4)
    assert task.question.slot == "to"


def test_a_reply_fills_the_slot_that_was_asked_about(host, do, folder):
    task = do("Rename a.txt", level=3)
    assert host.tasks.reply(task.id, "final", Watch()).state == "done"
    assert (folder / "final.txt").exists()


def test_a_remembered_place_fills_an_open_slot_and_is_named(host, do, folder, write):
    write("scan.pdf", "x")
    host.memories.add("The PDFs go in Paperwork")
    task = do("File the PDFs away", level=3)
    assert (folder / "Paperwork" / "scan.pdf").exists()
    assert "From my memory" in task.steps[0].outcome.assumed[0]


def test_every_example_names_a_tool_and_every_tool_has_examples():
    lines = shipped().settings["examples"].splitlines()
    labels = {tool for line in lines for tool in Example.of(line).tools}
    assert labels == (set(shipped_tools()) - {"schedule"}) | {"-", "other"}
    assert not [line for line in lines if re.search(r"[{}]", Example.of(line).text)]


def test_a_condition_is_put_to_the_owner_also_where_only_a_new_file_would_come_of_it(do, folder):
    assert do("Copy a.txt to f.txt unless Anna has it").state != "done"
    assert not (folder / "f.txt").exists()


@pytest.mark.parametrize("request_", ["Show me missing.csv", "total missing.csv"])
def test_a_file_that_is_not_there_is_named(planned, request_):
    with pytest.raises(PsosError, match=r"no file missing\.csv"):
        planned(request_)
