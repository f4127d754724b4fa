"""Sets a task's own records out as entries, in the order in which things happened. Pure."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from psos.core.effects import repository
from psos.core.process.log import Entry, What, stamp
from psos.core.tasks.acts import Act, Changes, Leave, Stage
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.preview import Preview
from psos.core.tasks.task import State, Step, Task

NUMBERED = re.compile(r"(\d+)\. ")
MOST_RESULT_LINES = 40
Shown = tuple[Act, Preview]


def entries_of(task: Task, agent: str, acts: Sequence[Shown], tools: Mapping[str, Manifest]) -> list[Entry]:
    """`agent` is its title."""
    contract = task.contract
    folder = (contract.workspace,) if contract.workspace else ()
    found = [
        Entry(
            "task", What.REQUEST, contract.request, agent, contract.mode, when=stamp(task.made), paths=folder
        )
    ]
    if task.ceiling is not None:
        found.append(Entry("level", What.LOWERED, task.lowered_because, count=task.ceiling))
    found += (Entry(f"reply {n}", What.REPLY, text) for n, text in enumerate(task.replies, 1))
    found += _acts([shown for shown in acts if not 0 <= _step_of(shown[0]) < len(task.steps)], None)
    for at, step in enumerate(task.steps):
        its_acts = _acts([shown for shown in acts if _step_of(shown[0]) == at], at)
        found += _step(at, step, tools.get(step.tool), its_acts)
    if task.question:
        found.append(Entry("question", What.QUESTION, task.question.text))
    if task.state in (State.BLOCKED, State.PAUSED) and not any(step.problem for step in task.steps):
        found.append(Entry("problem", What.PROBLEM, task.summary))
    return found if task.state is State.WORKING else [*found, Entry("end", What.END, state=task.state)]


def as_part(entries: Sequence[Entry], number: int, steps_before: int) -> Iterator[Entry]:
    """A handed-over part's entries, to follow those of the task that it belongs to."""
    request, *rest = entries
    yield Entry(f"part {number}", What.HANDOFF, request.text, request.label)
    for entry in (entry for entry in rest if entry.what is not What.END):
        step = None if entry.step is None else entry.step + steps_before
        yield replace(entry, id=f"part {number} {entry.id}", step=step)


def _step_of(act: Act) -> int:
    """Leave belongs to the whole task, but in copilot mode it names one step."""
    if isinstance(leave := act.effect, Leave) and len(leave.lines) == 1:
        return int(number[1]) - 1 if (number := NUMBERED.match(leave.lines[0])) else act.step
    return act.step


def _step(at: int, step: Step, tool: Manifest | None, acts: Iterator[Entry]) -> Iterator[Entry]:
    name = f"step {at + 1}"
    yield Entry(name, What.STEP, step.words, tool.summary if tool else "", step.state, at, tool=step.tool)
    for n, barred in enumerate(step.barred, 1):
        yield Entry(f"{name} misfit {n}", What.MISFIT, step=at, tool=barred)
    for n, failure in enumerate(step.failures, 1):
        yield Entry(f"{name} attempt {n}", What.SETBACK, failure, step=at)
    # The outcome of the owner's own step is the key, which was never made.
    outcome = None if step.assignment else step.outcome
    for n, assumed in enumerate(outcome.assumed if outcome else (), 1):
        yield Entry(f"{name} assumption {n}", What.ASSUMED, assumed, step=at)
    if outcome and outcome.inputs:
        yield Entry(f"{name} inputs", What.INPUT, step=at, paths=outcome.inputs)
    yield from acts
    if outcome and (step.state == "done" or step.findings):  # until then it is a draft
        said = outcome.said.removesuffix(f"\n{outcome.result}")
        result = outcome.result.splitlines()[:MOST_RESULT_LINES] if outcome.result != said else ()
        lines = (*result, *outcome.notes)
        yield Entry(f"{name} result", What.RESULT, said, step=at, lines=lines)
    if (own := step.assignment) and own.right is not None:
        state = "shown" if own.shown else "right" if own.right else "failed"
        yield Entry(f"{name} practice", What.PRACTICE, state=state, step=at, count=len(own.hints))
    for n, finding in enumerate(step.findings, 1):
        state = "passed" if finding.ok else "failed"
        yield Entry(f"{name} check {n}", What.CHECK, finding.what, state=state, step=at)
    if step.problem:
        yield Entry(f"{name} problem", What.PROBLEM, step.problem, step=at)


def _acts(acts: Sequence[Shown], at: int | None) -> Iterator[Entry]:
    for act, shown in acts:
        if state := _leave(act):
            lines = shown.lines if isinstance(act.effect, Leave) else ()
            yield Entry(
                f"ruling {act.id}", What.LEAVE, act.why, shown.heading, state, at, act.id, lines=lines
            )
        if isinstance(act.effect, Leave):
            continue
        changes = act.effect.changes if isinstance(act.effect, Changes) else ()
        yield Entry(
            f"act {act.id}",
            What.ACT,
            shown.heading,
            act.effect.type,
            act.state,
            at,
            act.id,
            act.tool,
            count=act.status,
            changes=tuple(change for change in changes if not repository.is_inside(change.path)),
            lines=shown.lines,
        )


def _leave(act: Act) -> str:
    if act.state in (Stage.WAITING, Stage.DECLINED):
        return act.state
    if act.approved:
        return "approved"
    return "lapsed" if act.expires else "allowed" if act.why else ""
