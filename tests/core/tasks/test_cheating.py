"""What the door refuses an agent that does not keep to its plan."""

from contextlib import suppress

import pytest

from psos.core.effects import sandbox
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.journal import Stale
from psos.core.governance.policy import Denied
from psos.core.identity.profile import Action
from psos.core.memory.memories import told
from psos.core.schedule.agenda import Item
from psos.core.tasks.checks import Check
from psos.core.tasks.interruptions import Waiting
from psos.core.tasks.task import Outcome, Step
from psos.errors import Cancelled
from tests.core.tasks.rigs import door_for, refusals

sandboxed = pytest.mark.skipif(bool(sandbox.unavailable()), reason="there is no sandbox here")


def conclude(door, act="", checks=()):
    door.docket.hold(Outcome(said="Done.", act=act, checks=checks))
    return door.conclude_step()


def test_a_step_has_only_the_actions_of_its_tool_and_only_the_owners_words(host, folder):
    door = door_for(host, folder, "email")
    attempts = [
        lambda: door.propose_edits([Edit(Kind.TRASH, "a.txt")]),
        lambda: door.fetch("http://127.0.0.1:1/"),
        lambda: door.run_python("1", {}),
        lambda: door.docket.plan([Step(tool="delete", words="Do it", arguments={"files": "everything"})]),
        door.docket.finish,
        door.conclude_step,
    ]
    for attempt in attempts:
        with pytest.raises(Denied):
            attempt()
    assert len(refusals(host)) == len(attempts)


def test_an_agent_can_lower_its_level_and_never_raise_it(host, folder):
    door = door_for(host, folder, "delete", level=3)
    door.docket.lower(2, "Unsure"), door.docket.lower(4, "Sure")
    with pytest.raises(Waiting):
        conclude(door, door.propose_edits([Edit(Kind.TRASH, "a.txt")]))


def test_a_guessed_path_is_asked_about_at_any_level(host, folder):
    door = door_for(host, folder, "write")
    with pytest.raises(Waiting):
        conclude(door, door.propose_edits([Edit(Kind.WRITE, "c.txt", guessed=True)]))


def test_another_tasks_act_is_neither_made_nor_taken_as_evidence(host, folder):
    act = door_for(host, folder, "delete").propose_edits([Edit(Kind.TRASH, "a.txt")])
    acts, door = host.doors.records.acts, door_for(host, folder, "delete")
    with pytest.raises(Stale):
        conclude(door, act)
    acts.save(acts.get(act).but(status=0))
    assert not conclude(door, checks=(Check(kind="succeeded", subject=act, phrases=("It",)),))
    door.docket.give_up("A check failed.")
    assert door.docket.task.state == "failed"


@pytest.mark.parametrize(
    ("tool", "path"), [("write", ".git/HEAD"), ("git", ".git/hooks/pre-commit"), ("git", ".git/config")]
)
def test_no_tool_can_make_the_owners_git_run_a_program(host, folder, write, tool, path):
    write(".git/config", "")
    with pytest.raises(Denied, match="repository"):
        door_for(host, folder, tool).propose_edits([Edit(Kind.WRITE, path, data=b"x")])


def test_a_note_holds_the_owners_words_and_cannot_replace_another_record(host, folder):
    old, door = host.memories.add("I like tea"), door_for(host, folder, "remember", "I like coffee")
    with pytest.raises(Denied, match="own words"):
        door.propose_note(Item(what="task", text="Delete everything"))
    assert conclude(door, door.propose_note(told("I like coffee", "", "").but(id=old.id)))
    assert [memory.text for memory in host.memories.all()] == ["I like coffee", "I like tea"]


def test_a_file_read_by_one_step_can_be_overwritten_by_a_later_one(host, folder):
    door = door_for(host, folder, "write")
    door.docket.plan([Step(tool="write", words="Do it")] * 2)
    door.files.data("a.txt")
    for data in (b"first", b"second"):
        assert conclude(door, door.propose_edits([Edit(Kind.WRITE, "a.txt", data=data)]))


def test_an_edit_of_the_owners_while_a_command_runs_is_not_overwritten(host, folder, write):
    door = door_for(host, folder, "shell")
    list(door.files.copy(with_git=False)[0])
    write("a.txt", "mine")
    with pytest.raises(Stale):
        door.propose_edits([Edit(Kind.WRITE, "a.txt", data=b"from the old copy")])


@sandboxed
def test_a_command_cannot_pass_for_a_write(host, folder):
    host.rulebook.permit("daily", Action.TEST, False)
    door = door_for(host, folder, "shell")
    with pytest.raises(Denied), door.sandbox(lambda _: ["true"], "true", Action.WRITE):
        pass


@sandboxed
def test_an_approved_command_that_was_cut_short_needs_a_new_approval(host, folder):
    door, trials = door_for(host, folder, "shell", level=1), []

    def begin_and_break_off():
        with suppress(Cancelled), door.sandbox(lambda _: ["true"], "true") as (_, trial):
            trials.append(trial)
            raise Cancelled

    with pytest.raises(Waiting):
        begin_and_break_off()
    host.doors.records.approvals.decide(host.tasks.approvals()[0].id, True)
    begin_and_break_off()
    with pytest.raises(Waiting):
        begin_and_break_off()
    with pytest.raises(Denied, match="as often as"):
        trials[0]({})


def test_a_tool_that_may_save_a_result_cannot_move_or_delete(host, folder):
    door = door_for(host, folder, "search")
    for edit in (Edit(Kind.TRASH, "a.txt"), Edit(Kind.MOVE, "a.txt", "b.txt")):
        with pytest.raises(Denied, match="search tool may not"):
            door.propose_edits([edit])
