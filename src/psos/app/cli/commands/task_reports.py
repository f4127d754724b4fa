"""How a task, its progress and its approvals are printed."""

import shlex
from collections.abc import Iterable, Iterator

from psos.app.cli.command import DONE, FAILED, WAITING, Call, moment
from psos.app.cli.commands import practice_reports
from psos.app.cli.terminal import Console
from psos.app.host import Host
from psos.app.tasks import Status
from psos.core.links import Link
from psos.core.tasks.acts import Act
from psos.core.tasks.preview import Preview
from psos.core.tasks.task import State, Step, Task


def exit_status(status: Status) -> int:
    return {State.DONE: DONE, State.WAITING: WAITING}.get(status.task.state, FAILED)


def as_json(status: Status) -> dict[str, object]:
    task = status.task
    return {
        "task": task.id,
        "agent": task.agent,
        "why": task.route.why if task.route else None,
        "status": State.BLOCKED if task.state is State.PAUSED else task.state,
        "summary": task.summary,
        "steps": list(map(_step, task.steps)),
        "approvals": [act.id for act in status.approvals],
        "question": task.question.text if task.question else None,
        "state": task.state,
        "request": task.contract.request,
        "workspace": task.contract.workspace or None,
        "can_undo": status.can_undo,
        "mode": task.contract.mode,
        "practice": task.practice,
    }


def refusal(request: str, agent: str, why: str) -> dict[str, object]:
    """In the shape of a task, for a request that did not become one."""
    return {
        "task": None,
        "agent": agent,
        "status": State.BLOCKED,
        "summary": why,
        "steps": [],
        "approvals": [],
        "question": None,
        "request": request,
    }


def _step(step: Step) -> dict[str, object]:
    # Until the step ends it is only a draft, and for the owner's own step it is never made.
    outcome = step.outcome if step.state in ("done", "failed") and not step.assignment else None
    return {
        "tool": step.tool or None,
        "words": step.words,
        "state": step.state,
        "gate": step.gate,
        "said": outcome.said if outcome else "",
        "paths": outcome.paths if outcome else (),
        "assumed": outcome.assumed if outcome else (),
        "checks": step.findings,
        "problem": step.problem,
        "assignment": step.assignment,
    }


def as_text(host: Host, call: Call, status: Status) -> str:
    return "\n".join(_lines(host, call, status))


def _lines(host: Host, call: Call, status: Status) -> Iterator[str]:
    task = status.task
    yield from practice_reports.lines(task)
    yield task.summary
    for step in task.steps:
        if step.outcome and step.state == "done" and not step.assignment:
            yield from (f"Assumed: {assumed}" for assumed in step.outcome.assumed)
    if task.lowered_because and task.is_open:
        yield f"The agent lowered its level to {task.ceiling}. {task.lowered_because}"
    for act in status.approvals:
        yield f"\n{approval_as_text(act, host.tasks.preview(act, call.watch))}"
    asks = task.question and not task.assignment
    ways = [
        *practice_reports.ways(task),
        *([f"psos task reply {task.id} {shlex.quote('your answer')}"] if asks else []),
        *([f"psos task resume {task.id}"] if task.state is State.PAUSED else []),
        *([f"psos undo {task.id}"] if status.can_undo else []),
    ]
    yield f"\nTask {task.id} is {task.state}." + "".join(f"\n  {way}" for way in ways)


def approval_as_json(act: Act, shown: Preview) -> dict[str, object]:
    return {
        "id": act.id,
        "task": act.parent,
        "tool": act.tool,
        "heading": shown.heading,
        "lines": shown.lines,
        "why": act.why,
        "undoable": act.undoable,
        "expires": moment(act.expires),
        "digest": act.digest,
    }


def approval_as_text(act: Act, shown: Preview) -> str:
    # Indented, so that no line of a file can pass for one of the program's.
    lines = [f"    {part}" for line in shown.lines if line != shown.heading for part in line.split("\n")]
    undoable = "It can be undone." if act.undoable else "It cannot be undone."
    return "\n".join(
        (
            shown.heading,
            *lines,
            f"{act.why} {undoable} Decide by {moment(act.expires):%a %d %b %H:%M}:",
            f"  psos approve {act.id}",
            f"  psos deny {act.id}",
        )
    )


def brief(task: Task) -> str:
    return f"{task.id}  {moment(task.made):%Y-%m-%d %H:%M}  {task.state:<8} {' '.join(task.title.split())}"


def linked(links: Iterable[Link]) -> str:
    named = ", ".join(f"{link.kind} {link.id}".strip() for link in links)
    return f"[{named}]" if named else ""


class Narrator:
    """Tells the plan whenever it changes, and each step as it begins."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._told: set[str] = set()

    def __call__(self, task: Task) -> None:
        if task.contract.mode.is_owners_work:  # the tools' names would be hints
            return
        steps = [
            f"{n}. {step.words} ({step.tool or 'no tool'})" for n, step in enumerate(task.steps, start=1)
        ]
        news = ["\n  ".join(("Plan:", *steps))] if steps else []
        news += [
            f"Step {n} of {len(steps)}{', once more' if step.failures else ''}: {step.words}"
            for n, step in enumerate(task.steps, start=1)
            if step.state == "doing"
        ]
        for text in news:
            if text not in self._told:
                self._told.add(text)
                self._console.err(text)
