import os
import time

import pytest

from psos.app.tasks import Brief
from psos.core.effects.changes import Edit, Kind
from psos.core.governance.policy import Denied
from psos.core.tasks import files
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import CREATE, REPLACE, door_for, refusals, snapshot, waiting


@pytest.mark.parametrize(
    "path",
    ["../../.env", "../outside.txt", "{outside}", "link.txt", "linked/outside.txt", ".env", "x/../.ENV"],
)
def test_a_path_out_of_bounds_is_denied_and_logged_for_every_use(host, folder, write, tmp_path, path):
    (outside := tmp_path / "outside.txt").write_text("private")
    write(".env", "KEY=1"), write(".ENV", "KEY=2")
    (folder / "link.txt").symlink_to(outside)
    (folder / "linked").symlink_to(tmp_path)
    door, path = door_for(host, folder, "move"), path.format(outside=outside)
    edits = [Edit(Kind.WRITE, path, data=b"x"), Edit(Kind.TRASH, path), Edit(Kind.COPY, path, "mine.txt")]
    edits += [Edit(Kind.MOVE, path, "mine.txt"), Edit(Kind.COPY, "a.txt", path)]
    for count, edit in enumerate(edits, 1):
        with pytest.raises(Denied):
            door.propose_edits([edit])
        assert len(refusals(host)) == count
    with pytest.raises(Denied):
        door.files.data(path)
    assert len(refusals(host)) == len(edits) + 1
    assert [entry.path for entry in door.files.entries()] == ["a.txt"]
    assert [name for name, _ in door.files.copy(with_git=False)[0]] == ["a.txt"]
    assert not host.tasks.acts(door.docket.task.id)


def test_a_vault_inside_the_workspace_is_unseen_and_cannot_be_moved_with_its_folder(host, tmp_path, folder):
    door = door_for(host, tmp_path, "move")
    assert [entry.path for entry in door.files.entries()] == ["documents", "documents/a.txt"]
    with pytest.raises(Denied, match="vault"):
        door.files.data("home/audit.head")
    door = door_for(host, tmp_path.parent, "move")
    with pytest.raises(Denied, match="vault"):
        door.propose_edits([Edit(Kind.MOVE, tmp_path.name, "elsewhere")])


def test_a_compartments_file_is_open_only_to_a_task_that_is_kept_there(host, add, do, folder):
    add("scan.txt", "Blood count", "health")
    door = door_for(host, folder, "show")
    assert [entry.path for entry in door.files.entries()] == ["a.txt"]
    with pytest.raises(Denied, match="compartment"):
        door.files.data("scan.txt")
    assert do("Show scan.txt", domain="health", agent="health").steps[0].outcome.result == "Blood count"


@pytest.mark.parametrize("request_", [REPLACE, "Delete a.txt", "Rename a.txt to c.md"])
def test_what_is_read_only_can_be_read_and_not_changed(do, amend, folder, request_):
    amend(read_only=["*.txt"])
    before, task = snapshot(folder), do(request_, level=4)
    assert (task.state, "never to change" in task.summary, snapshot(folder)) == ("blocked", True, before)
    assert do("Show a.txt").state == "done"


def test_moving_a_folder_is_judged_by_where_each_of_its_files_ends_up(host, amend, folder, write):
    write("old/final/x.txt", "x")
    amend(read_only=[str(folder / "new" / "final")])
    with pytest.raises(Denied, match="never to change"):
        door_for(host, folder, "move").propose_edits([Edit(Kind.MOVE, "old", "new")])


@pytest.mark.parametrize(
    ("clauses", "why"),
    [
        ({"folders": ["/elsewhere"]}, "work only in"),
        ({"tools_off": ["write"]}, "write tool off"),
        ({"consent": {"personal": ["answers"]}}, "be used for tasks"),
    ],
)
def test_a_task_against_the_constitution_is_blocked_by_name(do, amend, folder, clauses, why):
    amend(**clauses)
    task = do(CREATE, level=4)
    assert (task.state, why in task.summary, (folder / "b.txt").exists()) == ("blocked", True, False)


def test_the_limit_on_files_at_once_counts_a_moved_file_once(host, do, amend, write):
    write("1.log", "x"), write("2.log", "x")
    amend(most_files=2)
    assert do("Move the .log files to logs", level=3).state == "done"
    for number in range(3):
        write(f"{number}.tmp", "x")
    assert "more than 2 files" in waiting(host, do("Move the .tmp files to logs")).why


def test_odd_names_do_not_hold_up_the_other_files(host, do, write, folder):
    for name in ("back\\slash.txt", "~", "~root", os.fsdecode(b"caf\xe9.txt")):
        write(name, "old")
    task = do('Search for "old"')
    assert task.steps[0].outcome.inputs == ("a.txt", "back\\slash.txt", "~", "~root")


def test_a_workspace_that_is_no_folder_is_refused(host):
    with pytest.raises(PsosError, match="not a folder"):
        host.tasks.open(CREATE, Brief("~nobody-by-this-name/x"))


def test_many_reads_share_records_but_each_path_is_weighed_and_a_new_rule_bites(host, folder, write, amend):
    write("key.pem", "secret")
    door, before = door_for(host, folder, "search"), host.audit.verify().records
    for _ in range(files.RECORDED_SINGLY + 400):
        door.files.data("a.txt")
    assert files.RECORDED_SINGLY < host.audit.verify().records - before < files.RECORDED_SINGLY + 100
    with pytest.raises(Denied):
        door.files.data("key.pem")
    assert len(refusals(host)) == 1
    door.files.data("a.txt")
    amend(closed=["a.txt"])
    time.sleep(files.BATCH_SECONDS)
    with pytest.raises(Denied):
        door.files.data("a.txt")


def test_stop_reaches_the_listing_of_a_folder(host, folder, write, monkeypatch):
    write("sub/b.txt", "x")
    door, scandir = door_for(host, folder, "list", watch=(watch := Watch())), os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: watch.cancel() or scandir(path))
    with pytest.raises(Cancelled):
        door.files.entries()
