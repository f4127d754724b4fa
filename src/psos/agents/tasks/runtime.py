"""Carries a task out: plan, then for each step gate, act, verify and, if need be, repair."""

from psos.agents.tasks.gate import choose_gate, lower_if_unsure
from psos.agents.tasks.planner import plan
from psos.agents.tasks.practice import turns
from psos.agents.tasks.request import unquoted
from psos.agents.tools.job import Misfit, Retry, Unclear
from psos.agents.tools.registry import use_tool
from psos.core.effects.journal import Stale
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.interruptions import Declined, HandedOver, Waiting
from psos.core.tasks.practice_door import PracticeDoor
from psos.core.tasks.task import Gate, Mode, Question
from psos.errors import Cancelled, Halted, PsosError, explain

MOST_REPAIRS = 2  # of one step


def carry_out(door: TaskDoor) -> None:
    """Goes on from the stored state, until the task ends, must wait or hands a step over.

    Raises only if it is stopped.
    """
    docket = door.docket
    try:
        while docket.task.state == "working":
            if isinstance(door, PracticeDoor):
                turns.advance(door)
            else:
                _advance(door)
    except HandedOver:
        return
    except Waiting:
        docket.wait()
    except Unclear as unclear:
        docket.wait(Question(text=str(unclear), slot=unclear.slot))
    except (Cancelled, Halted):
        docket.pause("Stopped. Resume it, or undo what it has done.")
        raise
    except Exception as error:
        docket.give_up(explain(error))


def _advance(door: TaskDoor) -> None:
    docket = door.docket
    if docket.task.unplanned:
        door.watch.report("Planning")
        docket.plan(plan(door, docket.task.unplanned))
    elif docket.task.at == len(docket.task.steps):
        docket.finish()
    elif hopeless := next((step for step in docket.task.steps if not step.tool), None):
        # Before any step is taken: half of a request is seldom what the owner wants.
        docket.give_up(
            f"I have no tool for “{unquoted(hopeless.words)}”, or did not understand it.", Gate.ABSTAIN
        )
    else:
        try:
            _take_step(door)
        except Declined:
            if docket.task.contract.mode is not Mode.COPILOT:
                raise
            docket.skip()
        except Misfit as misfit:
            _replan(door, str(misfit))
        except (Stale, Retry) as failure:
            _repair(door, str(failure))


def _take_step(door: TaskDoor) -> None:
    docket = door.docket
    if not docket.step.outcome:
        door.require_tools()
        lower_if_unsure(door)
        door.ask_to_follow_plan()
        if docket.step.failures:
            door.ask_to_repair()
        tool = door.tools[docket.step.tool]
        docket.begin(choose_gate(tool))
        door.watch.report(tool.summary)
        docket.hold(use_tool(door))
    if not door.conclude_step():
        outcome, failed = docket.step.outcome, [f.what for f in docket.step.findings if not f.ok]
        assert outcome
        problem = f"A check failed: {failed[0]}."
        # Another attempt would make its effect a second time, or run the same command to the same end.
        docket.give_up(problem if outcome.act else f"{outcome.said}\n{problem}")


def _repair(door: TaskDoor, failure: str) -> None:
    """The same failure twice is a loop."""
    failures = door.docket.step.failures
    if failure in failures or len(failures) >= MOST_REPAIRS:
        raise PsosError(f"{failure} I tried {len(failures) + 1} times.")
    door.docket.retry(failure)


def _replan(door: TaskDoor, failure: str) -> None:
    """From the owner's words and the names of the tools that did not fit. No file's text has a say."""
    step = door.docket.step
    barred, first = (*step.barred, step.tool), (*step.failures, failure)[0]
    steps = plan(door, step.words, barred) if len(barred) <= MOST_REPAIRS else []
    if len(steps) != 1 or not steps[0].tool:
        raise PsosError(first)
    door.docket.plan([steps[0].but(barred=barred, failures=(*step.failures, failure))])
