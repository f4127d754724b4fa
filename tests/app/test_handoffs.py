import random

import pytest

from psos.agents.tasks import runtime
from psos.app.tasks import Brief
from psos.core.broker.broker import THREAD_BUDGET
from psos.core.identity.contact import State
from psos.core.identity.heredity import Order
from psos.core.identity.profile import Action
from psos.core.tasks.task import Step
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope


@pytest.fixture
def chain(host, monkeypatch, folder):
    """Starts a task in which each agent named does `first`, if any, and hands on. The last does the work."""
    planner = runtime.plan

    def chain(agents, work, first=None, tool=None, **brief):
        def real(door, words, barred=()):
            return [Step(tool=tool, words=words)] if tool and not barred else planner(door, words, barred)

        def plan(door, typed, barred=()):
            if len(list(primaries(door.docket.task))) == len(agents) - 1:
                return real(door, typed, barred)
            return [
                *(real(door, first) if first and not door.docket.task.primary else ()),
                Step(tool="handoff", words=work),
            ]

        def primaries(task):
            while task.primary:
                yield (task := host.tasks.get(task.primary))

        monkeypatch.setattr(runtime, "plan", plan)
        taker = lambda words, task, watch: (agents[len(list(primaries(task))) + 1], "files")  # noqa: E731
        monkeypatch.setitem(vars(host.tasks.runner.relay), "taker", taker)
        request = f"{first}, then {work}" if first else work
        return host.tasks.start(request, Brief(str(folder), agent=agents[0], **brief), Watch())

    for name in ("one", "two"):
        host.foundry.make(Order(name=name, how="clone", parents=("daily",)))
    return chain


def test_a_part_for_another_agent_is_handed_over_whole_and_its_result_comes_back(host, do):
    task = do("Copy a.txt to b.txt, then show me how my week went")
    result, handoff = host.family.messages()
    assert (task.state, task.agent, [step.tool for step in task.steps]) == (
        "done",
        "daily",
        ["copy", "handoff"],
    )
    assert (handoff.receiver, handoff.text, handoff.terms.primary) == (
        "development",
        "show me how my week went",
        "daily",
    )
    assert 0 < handoff.terms.budget.steps < task.contract.budget.steps
    assert (result.type, result.is_verified, host.tasks.get(result.task).primary) == ("result", True, task.id)


def test_an_agent_with_both_kinds_of_work_does_both_parts_itself(host, do):
    host.foundry.make(Order(name="both", how="recombine", parents=("daily", "development")))
    task = do("Copy a.txt to b.txt, then show me how my week went", agent="both")
    assert (task.state, [step.tool for step in task.steps]) == ("done", ["copy", "review_week"])


def test_no_step_of_a_request_with_a_health_part_is_dropped(host, add, folder):
    add("lab.txt", "Lab report, 3 March 2026\nFerritin: 9 ng/mL (range 15-150), low.", "health")
    request = "Create a folder called Archive, then show my health timeline, then save it to notes.txt"
    task = host.tasks.start(
        *host.dispatch.assign_task(request, Brief(str(folder), agent=""), Watch()), Watch()
    )
    assert (task.agent, [step.tool for step in task.steps]) == (
        "health",
        ["folder", "health_timeline", "save"],
    )


def test_a_review_that_is_handed_over_is_of_its_own_primary(host, do):
    task = do("Delete a.txt, then review how you did it")
    do("List the files")
    task = host.tasks.decide(host.tasks.status(task.id).approvals[0].id, True, Watch())
    assert "A review of “Delete a.txt" in task.summary


def test_a_missing_permission_is_not_got_round_by_handing_over(host, do):
    host.foundry.make(
        Order(
            name="meek", how="clone", parents=("daily",), permissions=(Action.PLAN, Action.READ, Action.INFER)
        )
    )
    assert do("List the files, then delete a.txt", agent="meek").state == "blocked"
    assert not host.family.messages()


def test_the_receiver_asks_under_its_own_rules_and_undo_takes_its_part_back(host, chain, folder):
    host.rulebook.set_level("daily", 4)
    task = chain(["daily", "one"], "Delete a.txt")
    (approval,) = host.tasks.status(task.id).approvals
    assert (task.state, [each.id for each in host.tasks.unfinished()]) == ("waiting", [task.id])
    host.tasks.decide(approval.id, True, Watch())
    assert (host.tasks.get(task.id).state, (folder / "a.txt").exists()) == ("done", False)
    host.tasks.undo(task.id, Watch())
    assert {each.state for each in host.tasks.recent()} == {"undone"}
    assert (folder / "a.txt").exists()


def test_the_receiver_builds_on_the_step_before(host, chain, folder):
    assert chain(["daily", "one"], "copy it to c.txt", first="Copy a.txt to b.txt").state == "done"
    assert (folder / "c.txt").read_text() == "old words\n"


def test_a_question_of_the_receivers_is_answered_through_the_primary(host, chain, folder):
    host.rulebook.set_level("one", 3)
    task = chain(["daily", "one"], "Rename a.txt")
    assert task.question
    assert host.tasks.reply(task.id, "b.txt", Watch()).state == "done"


@pytest.mark.parametrize("ended", ["primary", "part"])
def test_ending_either_ends_both(host, chain, ended):
    task = chain(["daily", "one"], "Delete a.txt")
    host.tasks.cancel(task.id if ended == "primary" else host.family.messages()[0].task)
    assert not host.tasks.unfinished()
    assert not host.tasks.approvals()
    assert host.tasks.get(task.id).state != "done"


def test_cutting_the_receiver_off_stops_the_handoff_or_its_result(host, chain):
    task = chain(["daily", "one"], "Delete a.txt")
    host.family.cut_off("one", True)
    host.tasks.decide(host.tasks.approvals()[0].id, True, Watch())
    assert "could not come back" in host.tasks.get(task.id).summary
    assert "could not hand" in chain(["daily", "one"], "List the files").summary


def test_while_a_part_works_the_whole_is_held_and_a_stop_leaves_it_fit_to_resume(host, chain, folder):
    host.rulebook.set_level("one", 3)
    task, refusals = chain(["daily", "one"], "Rename a.txt"), []

    def meddle(part):
        if part.primary and part.state == "working" and not refusals:
            with pytest.raises(PsosError, match="at work") as refusal:
                host.tasks.undo(task.id, Watch())
            refusals.append(refusal)
            host.tasks.pause(task.id)

    host.tasks.runner.on_change = meddle
    with pytest.raises(Cancelled):
        host.tasks.reply(task.id, "b.txt", Watch())
    assert [(each.state, each.question) for each in host.tasks.recent()] == [("paused", None)] * 2
    assert host.tasks.resume(task.id, Watch()).state == "done"
    assert (folder / "b.txt").exists()


def test_a_part_is_charged_to_the_whole_and_its_ephemeral_agent_retires_only_afterwards(host, chain):
    host.foundry.make(Order(name="once", how="clone", parents=("daily",), is_ephemeral=True))
    task = chain(["daily", "once"], "List the files")
    assert (task.state, task.spent.steps, host.family.member("once").profile.life) == ("done", 2, "retired")


def test_retiring_the_receiver_ends_the_whole(host, chain):
    chain(["daily", "one"], "Delete a.txt")
    host.family.retire("one")
    assert not (host.tasks.unfinished() or host.tasks.approvals())


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_it_means_another_agents_result_only_if_the_broker_allows(host, chain, do, folder, is_cut_off):
    first = do("Copy a.txt to b.txt", agent="one")
    host.family.cut_off("one", is_cut_off)
    door = host.doors.for_task(
        host.tasks.open("Zip it", Brief(str(folder), follows=first.id)), Watch(), print
    )
    assert bool(door.docket.earlier) != is_cut_off


def test_a_loop_of_handoffs_ends_at_its_budget(host, chain):
    task = chain(["one", "two"] * 50, "List the files")
    assert task.state in ("blocked", "failed")
    assert not host.tasks.unfinished()
    assert sum(message.state == "delivered" for message in host.family.messages()) == THREAD_BUDGET


def test_no_chain_of_handoffs_moves_health_data_without_consent(host, chain, add, engine):
    engine.spans = ["Zorvexin"]
    add("letter.txt", "The name of my clinic is Zorvexin.", "health")
    chance, everyone, reached = random.Random(0), ["health", "daily", "one", "two"], set()
    for _ in range(14):
        consenting = {"health", *(name for name in everyone[1:] if chance.random() < 0.5)}
        for name in everyone[1:]:
            host.family.let_read(name, "health", name in consenting)
            host.family.set_state(name, chance.choice([State.CONNECTED, State.SAME_OWNER_ONLY]))
        agents, before = chance.sample(everyone, chance.randint(2, 4)), len(host.tasks.recent())
        asked = "What is the name of my clinic?"
        scope = Scope(domains=("health",) if agents[0] in consenting else ())
        chain(agents, asked, first=asked, tool="lookup", scope=scope)
        for task in host.tasks.recent()[: len(host.tasks.recent()) - before]:
            if "Zorvexin" in task.model_dump_json():
                assert (task.agent in consenting, task.domain) == (True, "health")
                reached.add(task.agent)
    assert reached == set(everyone)  # with consent, it does get there
    assert {m.domain for m in host.family.messages() if "Zorvexin" in m.model_dump_json()} == {"health"}
