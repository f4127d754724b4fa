import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from psos.app.cli import dispatch
from psos.app.host import Host
from psos.core.governance.stop_request import REQUEST_FILE, request
from tests.scripted import install_models

CREATE, REPLACE = 'Create b.txt that says "hi"', 'Replace "old" with "new" in a.txt'


@pytest.fixture(params=["as the host", "beside the window"])
def folder(request, places, made, engine, write):
    with closing(Host(places, made[0])) as host:
        install_models(host)
        dispatch.serve(host)
        if request.param == "as the host":
            host.close()
        yield write("a.txt", "old words\n").parent


@pytest.fixture
def do(psos, folder):
    return lambda *words, **more: psos("do", *words, "--workspace", folder, "--json", **more)


def test_a_task_is_done_in_the_folder_where_it_was_typed_and_can_be_undone(psos, folder, monkeypatch):
    monkeypatch.chdir(folder)
    run = psos("do", CREATE, "--workspace", ".", "--json")
    assert (run.status, run.json["status"], run.json["agent"], run.json["approvals"]) == (
        0,
        "done",
        "daily",
        [],
    )
    assert [step["tool"] for step in run.json["steps"]] == ["write"]
    assert run.errors[0].startswith("Plan:") and run.errors[1].startswith("Step 1 of 1")
    assert (folder / "b.txt").read_text().strip() == "hi"
    undone = psos("undo", run.json["task"], "--json")
    assert (undone.status, undone.json["removed"], (folder / "b.txt").exists()) == (0, ["b.txt"], False)


def test_a_change_waits_with_status_3_shows_itself_and_is_made_once_approved(psos, do, folder):
    run = do(REPLACE)
    (pending,) = psos("approvals", "--json").json
    assert (run.status, run.json["status"], run.json["approvals"]) == (3, "waiting", [pending["id"]])
    assert {"-old words", "+new words"} <= set(pending["lines"]) and pending["undoable"]
    assert psos("approve", pending["id"], "--digest", "another").status == 1
    approved = psos("approve", pending["id"], "--digest", pending["digest"], "--json")
    assert (approved.status, approved.json["status"]) == (0, "done")
    assert (folder / "a.txt").read_text() == "new words\n"
    assert psos("approve", pending["id"]).status == 1


def test_in_text_a_waiting_task_shows_the_change_and_how_to_approve(psos, folder):
    (text,) = psos("do", REPLACE, "--workspace", folder).output
    assert "    +new words" in text and "psos approve " in text


def test_denying_succeeds_and_changes_nothing(psos, do, folder):
    denied = psos("deny", do(REPLACE).json["approvals"][0], "--json")
    assert (denied.status, denied.json["status"]) == (0, "blocked")
    assert (folder / "a.txt").read_text() == "old words\n"


def test_an_undo_that_leaves_the_owners_edit_has_status_1(psos, do, folder):
    task = do(CREATE).json["task"]
    (folder / "b.txt").write_text("mine")
    undone = psos("undo", task, "--json")
    assert (undone.status, undone.json["kept"]) == (1, ["b.txt"])


def test_each_line_gets_a_result_and_a_failure_outweighs_a_wait(do):
    run = do("-", lines=[REPLACE, "x" * 3000, "Book a flight to Rome", CREATE])
    assert [json.loads(line)["status"] for line in run.output] == ["waiting", "blocked", "blocked", "done"]
    assert run.status == 1


def test_stop_needs_no_passphrase_and_blocks_tasks_until_resumed(psos, do):
    assert psos("stop", "--json", secrets={"passphrase": "wrong"}).json == {"stopped": True}
    run = do(CREATE)
    assert (run.status, run.json["status"], run.json["task"]) == (1, "blocked", None)
    assert psos("resume", secrets={"passphrase": "wrong"}).status == 1
    assert psos("resume").status == 0
    assert do(CREATE).status == 0


def test_a_task_stopped_midway_is_blocked_and_can_be_resumed(psos, do, places, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("psos.app.cli.commands.task_reports.Narrator.__call__", lambda *_: request(places.home))
        run = do(CREATE)
    assert (run.status, run.json["status"], run.json["state"]) == (1, "blocked", "paused")
    assert psos("resume", "--json").json["paused"] == [run.json["task"]]
    assert psos("task", "resume", run.json["task"], "--json").json["status"] == "done"


def test_a_waiting_task_can_be_steered_shown_cancelled_and_deleted(psos, do, folder):
    task = do(REPLACE).json["task"]
    steered = psos("task", "steer", task, 'Replace "old" with "fresh" in a.txt', "--json")
    assert steered.status == 3 and "+fresh words" in psos("task", "show", task).output[0]
    assert [found["task"] for found in psos("task", "list", "--open", "--json").json] == [task]
    assert psos("task", "reply", task, "yes").errors == ["This task has not asked anything."]
    assert psos("task", "cancel", task).status == 0 and psos("approvals", "--json").json == []
    assert psos("task", "show", task, "--json").json["status"] == "blocked"
    assert psos("task", "delete", task).status == 0 and psos("task", "list", "--json").json == []


def test_a_folder_that_is_not_there_is_refused(psos, folder):
    run = psos("do", CREATE, "--workspace", folder / "nowhere", "--json")
    assert (run.status, run.output) == (1, []) and "not a folder" in run.errors[0]


def test_a_chat_keeps_its_folder_and_reports_its_tasks(psos, folder):
    first = psos("chat", "say", CREATE, "--workspace", folder, "--json")
    assert (first.status, first.json["status"], first.json["task"]["status"]) == (0, "task", "done")
    second = psos("chat", "say", REPLACE, "--chat", first.json["chat"])
    assert second.status == 3 and "psos approve " in second.output[0]


def test_stop_is_refused_without_a_vault(psos, places):
    run = psos("stop")
    assert run.status == 1 and "psos init" in run.errors[0] and not places.home.exists()


def test_stop_does_not_wait_for_the_other_commands_to_load(places, made):
    program = "from psos.app.cli.main import main; main()"
    ended = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", program, "stop"],
        env=os.environ | {"PSOS_HOME": str(places.home)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert (places.home / REQUEST_FILE).exists()
    assert "sqlalchemy" not in ended.stderr and "numpy" not in ended.stderr
