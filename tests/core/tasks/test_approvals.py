import threading
from contextlib import suppress

import pytest

from psos.core.governance import approvals
from psos.core.tasks.task import Mode
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import CREATE, REPLACE, answer, snapshot, waiting


def heading(host, task):
    return host.tasks.preview(waiting(host, task), Watch()).heading


def test_an_approval_shows_the_exact_change_survives_a_restart_and_serves_once(host, do, folder, reopen):
    task = do(REPLACE)
    host = reopen()
    (act,) = host.tasks.approvals()
    assert host.tasks.preview(act, Watch()).lines[-2:] == ("-old words", "+new words")
    with pytest.raises(PsosError, match="not the change that you were shown"):
        host.tasks.decide(act.id, True, Watch(), shown="another digest")
    assert (folder / "a.txt").read_text() == "old words\n"
    assert host.tasks.decide(act.id, True, Watch(), shown=act.digest).state == "done"
    assert ((folder / "a.txt").read_text(), host.tasks.get(task.id).asked) == ("new words\n", 1)
    with pytest.raises(PsosError, match="not waiting"):
        host.tasks.decide(act.id, True, Watch())


def test_an_approval_does_not_cover_an_effect_that_was_altered_after_it(host, do, folder):
    task, records = do(REPLACE), host.doors.records
    act = records.approvals.decide(waiting(host, task).id, True)
    records.acts.save(act.but(effect=act.effect.but(changes=(act.effect.changes[0].but(path="c.txt"),))))
    assert host.tasks.resume(task.id, Watch()).state == "waiting"


def test_two_clicks_at_once_make_the_change_once(host, do, folder):
    act = waiting(host, do('Append "more" to a.txt'))

    def click():
        with suppress(PsosError):
            host.tasks.decide(act.id, True, Watch())

    threads = [threading.Thread(target=click) for _ in range(4)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert (folder / "a.txt").read_text() == "old words\nmore\n"


def test_agreeing_too_late_asks_afresh(host, do, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(approvals, "LASTS_SECONDS", -1)
        task = do(REPLACE)
    assert (answer(host, task).state, (folder / "a.txt").read_text()) == ("waiting", "old words\n")
    assert answer(host, task).state == "done"


def test_declining_ends_the_task_with_nothing_changed(host, do, folder):
    before = snapshot(folder)
    assert (answer(host, do(REPLACE), False).state, snapshot(folder)) == ("blocked", before)


def test_a_file_edited_while_its_approval_waits_is_asked_about_anew(host, do, folder, write):
    task = do(REPLACE)
    write("a.txt", "old words, and mine\n")
    assert answer(host, task).state == "waiting"
    assert answer(host, task).state == "done"
    assert (folder / "a.txt").read_text() == "new words, and mine\n"


def test_what_the_owner_did_while_an_approval_waited_is_not_the_tasks_to_undo(host, do, folder):
    task = do("Rename a.txt to b.txt")
    (folder / "a.txt").rename(folder / "b.txt")
    assert answer(host, task).state != "done"
    host.tasks.undo(task.id, Watch())
    assert list(snapshot(folder)) == ["b.txt"]


@pytest.mark.parametrize(("level", "state"), [(2, "waiting"), (0, "blocked")])
def test_lowering_the_level_holds_back_a_change_that_is_already_drafted(host, do, folder, level, state):
    def lower(task):
        if task.steps and task.steps[0].outcome:
            host.rulebook.set_level("daily", level)

    assert do(REPLACE, level=4, show=lower).state == state
    assert (folder / "a.txt").read_text() == "old words\n"


def test_level_0_asks_to_read_and_to_plan_and_never_writes(host, do, folder):
    task, asked = do(CREATE, level=0), []
    while task.state == "waiting":
        asked.append(heading(host, task))
        task = answer(host, task)
    assert asked == ["Read for this task", "Follow this plan"]
    assert (task.state, list(snapshot(folder))) == ("blocked", ["a.txt"])


def test_level_1_asks_for_the_plan_and_for_a_new_file(host, do):
    task = do(CREATE, level=1)
    assert heading(host, task) == "Follow this plan"
    assert heading(host, answer(host, task)) == "Create b.txt"
    assert answer(host, task).state == "done"


def test_a_copilot_skips_the_step_that_is_declined_and_follows_new_words(host, do, folder):
    task = do(f"{CREATE}, then delete a.txt", level=4, mode=Mode.COPILOT)
    assert heading(host, answer(host, task, False)) == "Take this step"
    former = waiting(host, task)
    host.tasks.steer(task.id, "Rename a.txt to c.txt", Watch())
    with pytest.raises(PsosError, match="lapsed"):
        host.tasks.decide(former.id, True, Watch())
    task = answer(host, task)
    assert (task.state, "Skipped: Create" in task.summary, list(snapshot(folder))) == (
        "done",
        True,
        ["c.txt"],
    )


def test_ending_a_task_withdraws_its_approval(host, do):
    host.tasks.cancel(do(REPLACE).id)
    assert host.tasks.approvals() == []
