import itertools
import os
import shutil

import pytest

from psos.app.tasks import Brief
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import kill_at, snapshot

TWO_STEPS = 'Append "more" to a.txt, then move the .log files to logs'
REQUEST = f"{TWO_STEPS}, then delete the box folder"


@pytest.fixture
def lay_out(host, folder, write, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: None)  # a kill is no power cut, and these are many

    def lay_out():
        shutil.rmtree(folder)
        for name, mode in (("a.txt", 0o640), ("1.log", 0o644), ("2.log", 0o600), ("box/run.sh", 0o755)):
            (path := write(name, f"{name}\n")).chmod(mode)
            os.utime(path, ns=(0, 1_600_000_000_123_456_789))
        (folder / "box").chmod(0o700)
        return snapshot(folder)

    host.rulebook.set_level("daily", 3)
    return lay_out


def killed_tasks(request, host, folder, lay_out, restart):
    """Each was killed one point later than the last. With it come the host and the folder as it had been."""
    for point in itertools.count():
        before, task = lay_out(), host.tasks.open(request, Brief(str(folder)))
        with kill_at(point, folder) as deaths:
            host.tasks.resume(task.id, Watch())
        if not deaths:
            assert point > 15
            return
        yield (host := restart()), task.id, before


def test_after_a_kill_at_any_point_a_task_resumes_with_no_effect_twice(host, reopen, folder, lay_out):
    lay_out()
    host.tasks.start(TWO_STEPS, Brief(str(folder)), Watch())
    finished = snapshot(folder, times=False)
    assert sorted(finished) == ["a.txt", "box", "box/run.sh", "logs", "logs/1.log", "logs/2.log"]
    assert finished["a.txt"][:2] == (0o640, b"a.txt\nmore\n")
    for restarted, task, _ in killed_tasks(TWO_STEPS, host, folder, lay_out, reopen):
        if restarted.tasks.get(task).state != "done":
            assert restarted.tasks.resume(task, Watch()).state == "done"
        assert snapshot(folder, times=False) == finished


def test_after_a_kill_at_any_point_an_undo_restores_every_byte_mode_and_time(host, folder, lay_out):
    for _, task, before in killed_tasks(REQUEST, host, folder, lay_out, lambda: host):
        assert not host.tasks.undo(task, Watch()).kept
        assert snapshot(folder) == before


def test_after_a_kill_at_any_point_an_undo_can_be_finished(host, folder, lay_out):
    for point in itertools.count():
        before, task = lay_out(), host.tasks.start(REQUEST, Brief(str(folder)), Watch())
        with kill_at(point, folder) as deaths:
            host.tasks.undo(task.id, Watch())
        if not deaths:
            break
        assert host.tasks.status(task.id).can_undo, point
        assert not host.tasks.undo(task.id, Watch()).kept, point
        status = host.tasks.status(task.id)
        assert (snapshot(folder), status.task.state, status.can_undo) == (before, "undone", False), point
    assert point > 10


def test_a_task_that_is_half_undone_cannot_be_resumed_and_called_done(host, do, folder, reopen):
    task = do('Create b.txt that says "hi", then delete a.txt')
    with kill_at(4, folder):
        host.tasks.undo(task.id, Watch())
    assert not (folder / "b.txt").exists()
    with pytest.raises(PsosError, match="has ended"):
        reopen().tasks.resume(task.id, Watch())


def test_an_append_is_not_repeated_if_the_owner_edits_the_file_before_resuming(host, folder, write):
    watch = Watch(lambda progress: progress.stage == "Changing files" and watch.cancel())
    host.rulebook.set_level("daily", 3)
    task = host.tasks.open('Append "more" to a.txt', Brief(str(folder)))
    with pytest.raises(Cancelled):
        host.tasks.resume(task.id, watch)
    write("a.txt", "old words\nmore\nand mine\n")
    with pytest.raises(PsosError, match="half made"):
        host.tasks.steer(task.id, "Delete a.txt", Watch())
    assert host.tasks.resume(task.id, Watch()).state == "blocked"
    assert (folder / "a.txt").read_text() == "old words\nmore\nand mine\n"


def test_undoing_a_memory_brings_back_the_one_it_replaced_wherever_the_task_was_killed(host, folder):
    old = host.memories.add("My address is 1 Elm Street")
    for point in itertools.count():
        task = host.tasks.open("Remember that my address is 2 Oak Road", Brief())
        with kill_at(point, folder) as deaths:
            host.tasks.resume(task.id, Watch())
        if host.tasks.get(task.id).is_open:
            host.tasks.resume(task.id, Watch())
        assert [memory.state for memory in host.memories.all()] == ["believed", "superseded"], point
        host.tasks.undo(task.id, Watch())
        assert [(memory.id, memory.state) for memory in host.memories.all()] == [(old.id, "believed")], point
        if not deaths:
            break
