import json

import pytest

from psos.app.chatting.talk import Setup
from psos.core.effects import sandbox
from psos.core.tasks.task import Mode, State
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import answer, snapshot
from tests.figures import holds

FOOD = "Total the expenses for food"
sandboxed = pytest.mark.skipif(bool(sandbox.unavailable()), reason="there is no sandbox here")


def test_a_tutor_climbs_its_hints_and_never_holds_the_answer_where_it_could_be_seen(host, do, say, expenses):
    task = do(FOOD, mode=Mode.TUTOR)
    assert task.assignment.question and not task.assignment.hints
    task = say(task, "hint", "Could I have another hint, please?", "19.75", "hint")
    _, where, slip = task.assignment.hints
    assert "where Category is food" in where
    assert "a row that you counted twice" in slip
    assert "no further hint" in task.assignment.remark
    assert not holds(task.model_dump_json() + repr(host.tasks.acts(task.id)), "7.75")
    (practice,) = say(task, "7,75").practice
    assert (practice.tool, practice.right, practice.alone, practice.hints) == ("total", True, False, 3)


def test_being_shown_is_recorded_as_help(do, say, expenses):
    task = say(do(FOOD, mode=Mode.TUTOR), "show me")
    assert "Total Cost: 7.75" in task.steps[0].assignment.solution
    assert [(p.right, p.shown) for p in task.practice] == [(False, True)]


def test_the_owner_can_overrule_a_miss_but_not_skip_the_check(do, say, expenses):
    task = do(FOOD, mode=Mode.TUTOR)
    with pytest.raises(PsosError, match="checked first"):
        say(task, "I was right")
    assert [(p.right, p.self_marked) for p in say(task, "8", "I was right").practice] == [(True, True)]


def test_an_examiner_gives_no_help_and_takes_a_confidence_before_it_marks(do, say, expenses, reopen):
    task = do(FOOD, mode=Mode.EXAMINER)
    for wish in ("hint", "show me"):
        with pytest.raises(PsosError, match="no help"):
            say(task, wish)
    task = say(task, "8")
    assert (task.assignment.awaits, task.assignment.feedback) == ("confidence", ())
    with pytest.raises(PsosError, match="0 to 100"):
        say(task, "180")
    task = reopen().tasks.reply(task.id, "80", Watch())
    assert task.state is State.DONE
    assert [(p.right, p.confidence) for p in task.practice] == [(False, 0.8)]
    assert "Total Cost: 7.75" in task.steps[0].assignment.solution


def test_the_owners_work_is_not_on_the_agents_record(host, do, say):
    task = say(do("What is 17% of 1200?", mode=Mode.EXAMINER), "204, 90% sure")
    assert task.practice[0].alone
    assert not task.claims and not host.doors.records.episodes.all() and not host.doors.records.keys.all()
    told = host.conversations.say(None, "What did you do today?", Setup(), Watch())
    assert "no task" in told.answer.text


def test_a_chat_carries_the_owners_moves_to_their_task(host):
    chat, setup = None, Setup(mode=Mode.TUTOR)
    for message in ("What is 17% of 1200?", "Can I have a hint?", "Is it 204?"):
        turn = host.conversations.say(chat, message, setup, Watch())
        chat = turn.chat
    (task,) = host.tasks.recent()
    assert [(p.right, p.hints) for p in task.practice] == [(True, 1)]


def test_a_coach_plans_first_and_takes_a_write_up_in_the_owners_words(do, say, folder, expenses, write):
    before = snapshot(folder)
    task = do("Total these expenses and write it up", level=4, mode=Mode.COACH)
    assert snapshot(folder) == before
    assert task.assignment.plan and not holds(task.model_dump_json(), "19.75")
    task = say(task, "check")
    assert "has changed yet" in task.assignment.remark and not task.assignment.misses
    write("mine.txt", "We spent 15.50 in all.")
    task = say(task, "check")
    assert "mine.txt: It does not state the right figure." in task.assignment.feedback
    write("mine.txt", "The trip came to €19,75.")
    assert [(p.right, p.alone) for p in say(task, "check").practice] == [(True, False)]


def test_a_later_step_goes_on_from_the_owners_work(do, say, folder, write):
    task = do("Rename a.txt to b.txt, then count the words in it", mode=Mode.TUTOR)
    (folder / "a.txt").rename(folder / "b.txt")
    task = say(task, "done", "2")
    assert [(p.tool, p.alone) for p in task.practice] == [("rename", True), ("count", True)]


def test_a_coach_reports_what_it_sees_of_a_project_and_marks_the_models_part(do, say, write, engine):
    engine.replies["coach_plan"] = "- Say why bees matter.\n- State the research question.\n- Outline the cha"
    engine.replies["coach_feedback"] = "It names no source. And it"
    write("thesis.md", "# Thesis\nA first line.\n")
    task = do("Write the introduction of my thesis", mode=Mode.COACH)
    assert task.assignment.plan == ("Say why bees matter.", "State the research question.")
    assert task.assignment.plan_is_models
    write("thesis.md", "# Thesis\nA first line.\nBees carry pollen becuase they must eat.\n")
    task = say(task, "check")
    assert task.assignment.feedback == (
        "Changed: thesis.md, with 7 words added.",
        "Perhaps misspelt: “becuase”.",
        "No word of this shows in your changes: State the research question.",
    )
    assert task.assignment.opinion == "It names no source."
    (practice,) = say(task, "not yet", "check", "yes").practice
    assert (practice.tool, practice.right, practice.alone, practice.self_marked) == ("", True, False, True)


def test_a_project_that_only_sounds_like_a_tool_is_left_to_the_owners_judgement(do, say):
    task = say(do("Refactor the parser so that it is easier to read", mode=Mode.EXAMINER), "done, 60% sure")
    assert "has changed" in task.assignment.feedback[0]
    with pytest.raises(PsosError, match="your attempt"):
        say(task, "check")
    assert [(p.tool, p.right, p.self_marked) for p in say(task, "no").practice] == [("", False, True)]


@sandboxed
def test_code_is_checked_by_its_tests_even_if_the_agent_could_not_mend_it(host, do, say, write):
    write("test_sums.py", "from sums import two\ndef test_two():\n    assert two == 2\n")
    write("sums.py", "two = 3\n")
    task = do("Fix the bug in sums.py", mode=Mode.TUTOR)
    host.rulebook.set_level("daily", 1)
    write("sums.py", "two = 1 + 1\n")
    task = answer(host, say(task, "check"))
    assert [(p.tool, p.alone, p.self_marked) for p in task.practice] == [("fix", True, False)]


def test_the_command_line_has_each_move_and_holds_the_answer_back(host, psos, folder, expenses):
    host.close()
    begun = psos("do", FOOD, "--workspace", folder, "--mode", "tutor", "--json")
    task = begun.json["task"]
    hinted, shown = psos("task", "hint", task), psos("task", "show", task, "--json")
    assert (begun.status, hinted.status) == (3, 3)
    assert f"psos task check {task} 'your answer'" in hinted.output[0]
    assert not holds(json.dumps([begun.output, begun.errors, hinted.output, shown.output]), "7.75")
    done = psos("task", "check", task, "7.75", "--confidence", "0.7", "--json")
    assert (done.status, done.json["practice"][0]["confidence"]) == (0, 0.7)
