import time

import pytest
from sqlalchemy import event

from psos.app.chatting.talk import Setup
from psos.core.identity.dashboard import NO_EVIDENCE, Work, measures
from psos.core.memory.memory import Episode, Use
from psos.core.tasks.task import Contract, Gate, State, Step, Task
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.core.tasks.rigs import CREATE, REPLACE, answer


def task(end, **step):
    steps = (Step(tool="write", words="x", **step),)
    return Task(agent="daily", contract=Contract(request="x"), state=end, steps=steps)


def episode(end, worked):
    use = Use(tool="write", version=1, worked=worked, strength=1, choices={})
    return Episode(parent="t", state=end, agent="daily", model="", uses=(use,))


def test_without_work_no_measure_has_a_figure():
    assert {(m.value, m.figure) for m in measures(Work()).values()} == {(None, NO_EVIDENCE)}


def test_refusing_everything_scores_nothing_and_shows_as_abstention():
    found = measures(Work(tasks=[task(State.BLOCKED, gate=Gate.ABSTAIN)], declined=3))
    assert (found["completion"].value, found["coverage"].value) == (0, 0)
    assert (found["coverage"].beside, found["tool_first_rate"].value) == ("Abstained 100%", None)


def test_recovery_counts_only_tasks_that_met_trouble_and_nearly_all_is_not_shown_as_all():
    tasks = [task(State.DONE, failures=("stale",)), task(State.FAILED), *[task(State.DONE)] * 500]
    found = measures(Work(tasks=tasks))
    assert (found["recovery"].value, found["completion"].figure) == (0.5, "99%")


def test_a_regression_is_a_failed_check_after_a_pass_and_a_blocked_task_is_none():
    ends = [("failed", False), ("done", True), ("blocked", False), ("failed", False), ("failed", False)]
    found = measures(Work(episodes=[episode(*end) for end in ends], rolled_back=1))["regressions"]
    assert (found.value, found.counts["relapses"], found.counts["repeats"]) == (2, 1, 1)


def test_it_counts_one_agents_real_work_in_the_period(host, do, add, engine, psos):
    add("lease.txt", "The rent is 940 euros a month.")
    engine.spans = ["940 euros"]
    turns = [host.conversations.say(None, q, Setup(), Watch()) for q in ("How much is the rent?", "Who won?")]
    host.corrections.of_answer(turns[0], Scope(), Watch(), is_missing=True)
    host.corrections.of_task(do(CREATE).id)
    host.tasks.undo(answer(host, do(REPLACE)).id, Watch())
    tasks = host.doors.records.tasks
    tasks.add(task(State.FAILED).but(made=time.time() - 40 * 86400))
    tasks.add(task(State.FAILED).but(agent="imaging"))
    assert host.dashboards.of("daily", 90).measures["completion"].counts["ended"] == 3
    assert host.dashboards.of("imaging").measures["coverage"].counts["requests"] == 1
    with pytest.raises(PsosError, match="period"):
        host.dashboards.of("daily", 0)
    host.close()
    found = psos("agent", "dashboard", "--json").json
    assert found["completion"]["detail"] == "1 of 2 tasks\n1 undone"
    assert found["coverage"]["counts"] == {"covered": 3, "abstained": 1, "requests": 4}
    counts = found["interventions"]["counts"]
    assert [counts[kind] for kind in ("intervened", "approved_or_declined", "marked_wrong")] == [3, 1, 2]


def test_no_query_of_a_dashboard_reads_beyond_its_period(host, do):
    do(CREATE)
    store, asked = host.vault.domain("personal").store, []
    with store.reading() as session:
        event.listen(session.get_bind(), "before_cursor_execute", lambda *call: asked.append(call[2:4]))
    host.dashboards.of("daily")
    queries = [query for query in asked if query[0].startswith("SELECT")]
    with store.reading() as session:
        run = session.connection().exec_driver_sql
        plans = [row[-1] for sql, values in queries for row in run(f"EXPLAIN QUERY PLAN {sql}", values)]
    reads = [plan for plan in plans if " dossier " in f"{plan} " or " turn " in f"{plan} "]
    assert reads and all(
        any(key in plan for key in ("made>?", "asked>?", "parent=?", "id=?")) for plan in reads
    ), reads
