import pytest

from psos.core.governance import budgets
from tests.core.tasks.rigs import CREATE

TWO_STEPS = f"{CREATE}, then calculate 2 + 2"


def test_a_step_beyond_the_tasks_budget_is_not_taken(do, amend):
    amend(per_task={"steps": 1})
    task = do(TWO_STEPS)
    assert [step.state for step in task.steps] == ["done", "failed"]
    assert (task.state, task.spent.steps) == ("blocked", 1)
    assert "This task's budget for steps" in task.summary


def test_the_days_budget_counts_every_task_and_starts_afresh_the_next_day(host, do, amend, monkeypatch):
    amend(per_day={"steps": 2})
    assert [do("Calculate 2 + 2").state for _ in range(2)] == ["done", "done"]
    assert "Today's budget for steps" in do("Calculate 2 + 2").summary
    monkeypatch.setattr(budgets, "_today", lambda: "another day")
    assert do("Calculate 2 + 2").state == "done"


@pytest.mark.parametrize(("budget", "name"), [("storage_mb", "stored"), ("minutes", "minutes")])
def test_a_used_up_budget_is_named_and_nothing_changes(host, do, amend, folder, budget, name):
    amend(per_task={budget: 0.000001})
    task = do("Delete a.txt", level=3)
    assert (task.state, name in task.summary, (folder / "a.txt").exists()) == ("blocked", True, True)


def test_the_same_failure_twice_ends_the_task(do, engine):
    engine.replies["write_python"] = "print(1 / 0)"
    task = do("Use Python to print the first ten primes")
    assert (task.state, len(engine.prompts("write_python"))) == ("blocked", 2)
    assert "I tried 2 times" in task.summary


def test_a_repair_that_works_ends_as_done_and_its_tokens_are_counted(do, engine, amend):
    engine.replies["write_python"] = ["print(1 / 0)", "print(7)", "print(1 / 0)"]
    task = do("Use Python to print the first ten primes")
    assert (task.state, task.steps[0].outcome.result) == ("done", "7")
    amend(per_task={"tokens": task.spent.tokens / 3})
    assert "budget for tokens" in do("Use Python to print the first ten primes").summary
