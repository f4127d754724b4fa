import itertools
import shutil
import subprocess

import pytest

from psos.core.effects import sandbox
from psos.progress import Watch
from tests.core.tasks.rigs import REPLACE, kill_at, snapshot

COMMIT = 'Commit that as "m"'


def test_an_undo_leaves_a_later_edit_alone_and_finishes_once_that_is_gone(host, do, folder, write):
    write("b.txt", "old too\n")
    task = do('Append "more" to a.txt, then replace "old" with "new" in all files', level=3)
    write("b.txt", "mine")
    report = host.tasks.undo(task.id, Watch())
    assert (report.restored, report.kept, (folder / "b.txt").read_text()) == (["a.txt"], ["b.txt"], "mine")
    write("b.txt", "new too\n")
    report = host.tasks.undo(task.id, Watch())
    assert (report.restored, report.kept, host.tasks.status(task.id).can_undo) == (["b.txt"], [], False)
    assert [(folder / name).read_text() for name in ("a.txt", "b.txt")] == ["old words\n", "old too\n"]


def test_a_task_of_which_nothing_could_be_undone_stays_as_it_was(host, do, write):
    task = do(REPLACE, level=3)
    write("a.txt", "mine")
    assert host.tasks.undo(task.id, Watch()).kept == ["a.txt"]
    assert host.tasks.get(task.id) == task


@pytest.fixture
def git(folder, write, tmp_path, monkeypatch):
    if sandbox.unavailable() or not shutil.which("git"):
        pytest.skip("there is no sandbox with Git here")
    (settings := tmp_path / "gitconfig").write_text("[user]\nname = Ann\nemail = ann@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))

    def git(*words):
        return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout

    git("init", "--template="), git("add", "."), git("commit", "-m", "first")
    write("a.txt", "new words\n")
    return git


@pytest.mark.parametrize("looks", [False, True])
def test_undoing_a_commit_restores_every_byte_also_after_a_look_at_the_status(host, do, folder, git, looks):
    before, task = snapshot(folder), do(COMMIT, level=3)
    assert (task.state, git("log", "--format=%s")) == ("done", "m\nfirst\n")
    if looks:
        index = (folder / ".git/index").read_bytes()
        git("status")
        assert (folder / ".git/index").read_bytes() != index
    assert host.tasks.undo(task.id, Watch()).restored == ["the Git history"]
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    "work", [("commit", "--allow-empty", "-m", "mine"), ("branch", "mine"), ("rm", "--cached", "a.txt")]
)
def test_a_history_that_the_owner_has_built_on_is_left_whole(host, do, folder, git, work):
    task = do(COMMIT, level=3)
    git(*work)
    before = snapshot(folder)
    assert host.tasks.undo(task.id, Watch()).kept == ["the Git history"]
    assert snapshot(folder) == before


@pytest.mark.parametrize("work", [("status",), ("commit", "-a", "--allow-empty", "-m", "mine")])
def test_an_undo_that_was_killed_never_leaves_a_broken_repository(host, do, folder, git, write, work):
    for point in itertools.count(1, 3):
        write("a.txt", f"words {point}")
        task = do(COMMIT, level=3)
        with kill_at(point, folder) as deaths:
            host.tasks.undo(task.id, Watch())
        if not deaths:
            break
        git(*work)
        kept = host.tasks.undo(task.id, Watch()).kept
        assert not kept or work != ("status",), point
        git("fsck", "--strict")
