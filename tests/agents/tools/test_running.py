import pytest

from psos.core.effects import sandbox
from tests.agents.tools.desk import step

needs_sandbox = pytest.mark.skipif(bool(sandbox.unavailable()), reason="there is no sandbox here")


def shell(desk, command, more="", **arguments):
    return desk.do("shell", f"Run `{command}` {more}", text=f"`{command}`", **arguments)


def test_sums_units_and_dates_are_calculated(desk):
    expected = {"What is 17% of 1200?": "204", "Convert 2 km to m": "2000", "Work out 0.1 + 0.2": "0.3"}
    results = {words: desk.do("calculate", words).steps[0].outcome.result for words in expected}
    assert {words: result.split()[0].replace(",", "") for words, result in results.items()} == expected


def test_the_model_may_set_up_a_sum_but_not_leave_a_number_out(desk, engine):
    engine.replies["set_up_sum"] = ["3 * 4.50 + 2", "3 * 4.50"]
    words = "I bought 3 pens at 4.50 each and a card for 2, save the cost"
    desk.do("calculate", f"{words} to c.txt", into="c.txt")
    assert desk.changes() == {"c.txt": b"15.5\n"}
    desk.do("calculate", words)
    assert "all those numbers" in desk.refusal()


def test_a_sum_is_not_cut_off_before_a_sentence_that_goes_on_with_it(desk):
    desk.do("calculate", "What is 2 + 3. Then double it")
    assert "Write it as a sum" in desk.refusal()


def test_code_by_the_model_reads_a_file_and_is_repaired_once_it_fails(desk, engine):
    engine.replies["write_python"] = ["print(nothing)", "print(len(text))"]
    desk.put({"a.txt": "four"}).do("python", "Use Python to measure a.txt")
    assert (desk.outcome.result, desk.changes()) == ("4", {})
    assert "nothing checked" in desk.outcome.assumed[0]


def test_code_that_prints_nothing_or_lacks_a_file_is_not_done(desk):
    desk.do("python", "Run `x = 1` in Python")
    assert "printed nothing" in desk.refusal()
    desk.put("a.txt b.txt").do("python", "Use Python to compare a.txt and b.txt")
    assert "one file" in desk.refusal()


@needs_sandbox
@pytest.mark.parametrize(("holds", "state"), [("True", "done"), ("False", "failed")])
def test_a_test_run_gives_its_verdict_and_changes_nothing(desk, holds, state):
    desk.put({"test_a.py": f"def test_a():\n    open('left.txt', 'w').close()\n    assert {holds}\n"})
    assert (desk.do("test", "Run the tests").state, desk.differences()) == (state, {})


def test_a_folder_without_tests_has_none_that_pass(desk):
    desk.put("a.py").do("test", "Run the tests")
    assert "no tests" in desk.refusal()


@needs_sandbox
def test_what_a_command_changes_comes_back_only_if_it_succeeds(desk):
    assert shell(desk.put("a.txt"), "mv a.txt b.txt; false").state == "failed"
    assert desk.differences() == {}
    desk.put({"go.sh": "mv a.txt b.txt"}).do("shell", "Run go.sh")
    assert desk.changes() == {"a.txt": None, "b.txt": b"a.txt"}


@needs_sandbox
def test_a_commands_output_is_saved_beside_its_changes_or_missed(desk):
    shell(desk, "touch made; echo hi", "into out.txt", into="out.txt")
    assert desk.changes() == {"made": b"", "out.txt": b"hi\n"}
    shell(desk, "true", "into none.txt", into="none.txt")
    assert "nothing to save" in desk.refusal()


@needs_sandbox
def test_a_commit_after_an_edit_leaves_other_work_out(desk):
    desk.put({"a.txt": "b\na\n"}).do("git", "Start a git repository")
    desk.do("git", "Commit everything as initial merge", text="initial merge")
    desk.put("unfinished.txt").run(step("lines", "Sort a.txt", files="a.txt"), step("git", "Commit that"))
    assert desk.do("git", "Show the git status").summary.endswith("## main\n?? unfinished.txt")
    log = desk.do("git", "Show the git log").summary
    assert "Rewrote a.txt" in log and "initial merge" in log


@pytest.mark.parametrize("words", ["Push my commits", "Undo the last commit"])
def test_what_git_may_not_do_here_is_refused(desk, words):
    desk.do("git", words)
    assert "With Git I can" in desk.refusal()
