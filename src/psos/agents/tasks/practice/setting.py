"""Works a step out without taking it, and says what the owner is to hand in."""

from psos.agents.tasks.gate import choose_gate
from psos.agents.tasks.planner import plan
from psos.agents.tasks.practice.answers import NAMING, figures_of
from psos.agents.tasks.practice.assessment import named
from psos.agents.tasks.practice.case import Case
from psos.agents.tasks.practice.contents import is_named
from psos.agents.tasks.practice.methods import Methods
from psos.agents.tasks.practice.observing import tested
from psos.agents.tools.delivery import CUT_SHORT
from psos.agents.tools.destinations import format_asked
from psos.agents.tools.job import Job, Unclear
from psos.agents.tools.registry import use_tool
from psos.agents.tools.running import tests_of
from psos.core.effects.changes import Kind
from psos.core.tasks.assignment import Assignment, Way
from psos.core.tasks.key import Key
from psos.core.tasks.practice_door import PracticeDoor
from psos.core.tasks.task import Step
from psos.errors import Cancelled, Halted, PsosError

MOST_SOLUTION_LINES = 30
ONE_AT_A_TIME = "Have this step checked before you begin the next."
ONLY_AGENTS = ("agenda", "outside")  # families of tools


def steps_for(door: PracticeDoor, words: str) -> list[Step]:
    """A request that is not understood throughout stays in one piece, as a project."""
    steps = plan(door, words)
    if not all(_is_understood(door, step) for step in steps):
        return [Step(tool="", words=words)]
    checkable = Methods.of(door.release).tools.keys() - {"save"}
    return steps if any(step.tool in checkable for step in steps) else [Step(tool=steps[0].tool, words=words)]


def set_step(door: PracticeDoor) -> tuple[Case, Assignment]:
    key, why = _worked_out(door)
    case = Case(door, key)
    brief = " ".join(filter(None, (why, _brief(case), ONE_AT_A_TIME * bool(case.job.later_steps))))
    return case, Assignment(way=key.way, brief=brief, has_solution=key.outcome is not None)


def solution(key: Key) -> tuple[str, ...]:
    if not (outcome := key.outcome):
        return ()
    if (outcome.result and key.tool != "filter") or key.way is Way.ANSWER:
        lines = [line for line in outcome.said.splitlines() if not line.startswith(("Saved as", "Wrote it"))]
        lines += [line for line in outcome.result.splitlines() if line not in outcome.said]
    else:
        lines = [f"What I would have done: {outcome.said.splitlines()[0]}"]
        lines += map(str, key.changes) if len(key.changes) > 1 else ()
    left = len(lines) - MOST_SOLUTION_LINES
    more = [f"… and {left:,} more."] if left > 0 else []
    return (*lines[:MOST_SOLUTION_LINES], *more, *outcome.notes, *(f"Assumed: {a}" for a in outcome.assumed))


def _is_understood(door: PracticeDoor, step: Step) -> bool:
    return bool(step.tool) and (
        step.sure >= Methods.of(door.release).sure or Job(door, step).is_cued(step.tool)
    )


def _worked_out(door: PracticeDoor) -> tuple[Key, str]:
    """With the reason why the owner must judge the result, if they must."""
    step, methods = door.docket.step, Methods.of(door.release)
    if step.tool not in methods.tools:
        is_agents = step.tool and door.tools[step.tool].family in ONLY_AGENTS
        why = "In this mode I change and send nothing. Choose Delegate if I am to do it." if is_agents else ""
        return door.keep_key(Way.JUDGED, step.tool, None), why
    if step.tool == "test" and door.files.given and tests_of(Job(door, step)):
        return door.keep_key(Way.TESTS, step.tool, None), ""
    try:
        door.docket.begin(choose_gate(door.tools[step.tool]))
        outcome = use_tool(door)
    except (Cancelled, Halted):
        raise
    except PsosError as error:
        if isinstance(error, Unclear) and step.sure >= methods.sure:
            raise
        return _without_an_answer(door, error)
    if any(check.kind == "succeeded" for check in outcome.checks):
        return door.keep_key(Way.TESTS, step.tool, outcome), ""
    if door.has_changes:
        return door.keep_key(Way.FILES, step.tool, outcome), ""
    if outcome.paths or not (outcome.result or step.tool in NAMING) or CUT_SHORT.search(outcome.result):
        why = (
            "That is too long to type."
            if not outcome.paths and outcome.result
            else "It seems to be so already."
        )
        return door.keep_key(Way.JUDGED, step.tool, None), why
    return door.keep_key(Way.ANSWER, step.tool, outcome), ""


def _without_an_answer(door: PracticeDoor, error: PsosError) -> tuple[Key, str]:
    """A bug that the agent cannot mend can still be checked, if a test shows it."""
    key = door.keep_key(Way.JUDGED, "", None)
    if door.docket.step.tool == "fix" and door.files.given and tested(Case(door, key)).passed is False:
        return door.keep_key(Way.TESTS, "fix", None), ""
    is_telling = door.docket.step.sure >= Methods.of(door.release).sure and not isinstance(error, Unclear)
    return key, f"I could not work this out myself. {str(error).splitlines()[0]}" if is_telling else ""


def _brief(case: Case) -> str:
    key, files = case.key, case.door.files
    if key.way is Way.JUDGED:
        seen = (
            f"I will say what I see in “{files.name}”" if files.given else "Type your work if I am to read it"
        )
        return f"I have no answer to compare this with. {seen}, and you judge the result."
    if key.way is Way.TESTS:
        return f"Work in “{files.name}”. I will run the tests on a copy, and they must pass."
    assert key.outcome
    if key.way is Way.ANSWER:
        return f"{_to_type(key)} I will compare it with my own result."
    writes = [change for change in key.changes if change.kind is Kind.WRITE]
    if unnamed := [change.path for change in writes if not is_named(case, change)]:
        kind = f"{format_asked(case.job)} file".strip() if len(unnamed) == 1 else "files"
        what = (
            "state the right result, in your own words"
            if figures_of(key.outcome)
            else "hold the right things"
        )
        return f"Save your work in “{files.name}”, under any name. The {kind} must {what}."
    where = f" I will look at {named([change.path for change in writes])}." if writes else ""
    return f"Do it in “{files.name}”.{where or ' I will look at what is where.'}"


def _to_type(key: Key) -> str:
    assert key.outcome
    if key.tool in NAMING:
        return "Type the files' names, or “none”."
    if key.tool == "filter":
        return "Type how many rows that leaves."
    return "Type each figure with its name." if len(figures_of(key.outcome)) > 1 else "Type your answer."
