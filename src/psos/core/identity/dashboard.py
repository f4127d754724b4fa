"""Seven measures of one agent's work in a period. Pure: each is counted from the records that it is given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from psos.core.governance.budgets import Amounts
from psos.core.identity.self_model import task_links
from psos.core.links import Link
from psos.core.memory.memory import Episode
from psos.core.tasks.task import Gate, State, Task
from psos.records import Record
from psos.text.counting import counted

NO_EVIDENCE = "No evidence yet"


@dataclass(frozen=True)
class Work:
    tasks: Sequence[Task] = ()
    episodes: Sequence[Episode] = ()
    ruled_on: frozenset[str] = frozenset()  # tasks in which the owner approved or declined an act
    corrected: frozenset[str] = frozenset()  # tasks that they marked as wrong
    answered: int = 0  # questions in chats
    declined: int = 0
    answers_corrected: int = 0
    activated: int = 0  # versions of its skills
    rolled_back: int = 0

    @property
    def ended(self) -> list[Task]:
        return [task for task in self.tasks if not task.is_open]


class Measure(Record):
    name: str
    definition: str
    value: float | None = None  # None without evidence
    figure: str = NO_EVIDENCE
    beside: str = ""  # what it is never shown without
    detail: str = ""  # the counts, in words
    counts: dict[str, float]
    links: tuple[Link, ...] = ()  # the latest tasks that count against it


def measures(work: Work) -> dict[str, Measure]:
    every = (completion, recovery, tool_first_rate, interventions, cost, regressions, coverage)
    return {measure.__name__: measure(work) for measure in every}


def completion(work: Work) -> Measure:
    ended = work.ended
    states = Counter(task.state for task in ended)
    counts = {state.value: states[state] for state in (State.DONE, State.FAILED, State.BLOCKED, State.UNDONE)}
    measure = Measure(
        name="Completion",
        definition="Tasks that ended as done and that you did not undo, of all that ended.",
        counts=counts | {"ended": len(ended), "open": len(work.tasks) - len(ended)},
        links=task_links([task.id for task in ended if task.state is not State.DONE]),
    )
    return _share(measure, counts.pop(State.DONE), len(ended), "task", counts)


def recovery(work: Work) -> Measure:
    troubled = [t for t in work.ended if t.state is State.FAILED or any(step.failures for step in t.steps)]
    lost = [task.id for task in troubled if task.state is not State.DONE]
    measure = Measure(
        name="Recovery",
        definition="Tasks that still ended as done, of those in which an attempt or a check failed.",
        counts={"recovered": len(troubled) - len(lost), "troubled": len(troubled)},
        links=task_links(lost),
    )
    return _share(measure, len(troubled) - len(lost), len(troubled), "task", {})


def tool_first_rate(work: Work) -> Measure:
    gates = Counter(step.gate for task in work.tasks for step in task.steps if step.state == "done")
    tool, written, delegated = gates[Gate.TOOL], gates[Gate.ACT], gates[Gate.DELEGATE]
    measure = Measure(
        name="Tool-first rate",
        definition="Finished steps that a tool did, and that the model did not write or hand on.",
        counts={"by_tool": tool, "by_model": written, "delegated": delegated},
    )
    others = {"written by the model": written, "handed on": delegated}
    return _share(measure, tool, tool + written + delegated, "step", others)


def interventions(work: Work) -> Measure:
    kinds = {
        "approved or declined": work.ruled_on,
        "answered or steered": {task.id for task in work.tasks if task.replies},
        "undone": {task.id for task in work.tasks if task.state is State.UNDONE},
        "marked wrong": work.corrected,
    }
    touched = [task.id for task in work.tasks if any(task.id in tasks for tasks in kinds.values())]
    each = {kind: len(tasks) for kind, tasks in kinds.items()}
    each["marked wrong"] += work.answers_corrected
    hits, of = len(touched) + work.answers_corrected, len(work.tasks) + work.answered + work.declined
    measure = Measure(
        name="Interventions",
        definition="Tasks and questions in which you stepped in, of all that it was given.",
        counts={"intervened": hits, "requests": of} | {k.replace(" ", "_"): n for k, n in each.items()},
        links=task_links(touched),
    )
    return _share(measure, hits, of, "request", each)


def cost(work: Work) -> Measure:
    spent, tasks = sum((task.spent for task in work.tasks), Amounts()), len(work.tasks)
    measure = Measure(
        name="Cost",
        definition="Working time for each task. Waiting for you is left out, and so are answers in chats.",
        counts={"tasks": tasks, **dict(spent)},
    )
    if not tasks:
        return measure
    detail = f"{_duration(spent.minutes)} and {spent.tokens:,.0f} tokens for {counted(tasks, 'task')}"
    return measure.but(value=spent.minutes / tasks, figure=_duration(spent.minutes / tasks), detail=detail)


def regressions(work: Work) -> Measure:
    """A task that was blocked, as by a missing file, failed no check."""
    worked, retried, relapsed = dict[str, bool](), 0, list[str]()
    for episode in work.episodes:
        for use in (use for use in episode.uses if use.worked or episode.state == "failed"):
            retried += worked.get(use.tool, False)
            relapsed += [episode.parent or ""] * (worked.get(use.tool, False) and not use.worked)
            worked[use.tool] = use.worked
    total, versions = len(relapsed) + work.rolled_back, {"activated": work.activated}
    measure = Measure(
        name="Regressions",
        definition="Failed checks of a tool that had passed the time before, and versions rolled back.",
        counts={"relapses": len(relapsed), "repeats": retried, "rolled_back": work.rolled_back, **versions},
        links=task_links(relapsed),
    )
    if not (retried or work.activated or work.rolled_back):
        return measure
    relapses, back = (
        f"{len(relapsed)} of {counted(retried, 'later use')} failed",
        counted(work.rolled_back, "version"),
    )
    return measure.but(value=total, figure=str(total), detail=f"{relapses}\n{back} rolled back")


def coverage(work: Work) -> Measure:
    planned = [task for task in work.tasks if task.steps or not task.is_open]
    refused = [t.id for t in planned if not t.steps or any(step.gate is Gate.ABSTAIN for step in t.steps)]
    abstained, of = len(refused) + work.declined, len(planned) + work.answered + work.declined
    measure = Measure(
        name="Coverage",
        definition="Tasks that it took on and questions that it answered. From the rest it abstained.",
        counts={"covered": of - abstained, "abstained": abstained, "requests": of},
        beside=f"Abstained {_percent(abstained, of)}" if of else "",
        links=task_links(refused),
    )
    return _share(measure, of - abstained, of, "request", {"declined": abstained})


def _share(measure: Measure, hits: int, of: int, noun: str, others: dict[str, int]) -> Measure:
    if not of:
        return measure
    rest = ", ".join(f"{count:,} {what}" for what, count in others.items() if count)
    detail = f"{hits:,} of {counted(of, noun)}\n{rest}".rstrip()
    return measure.but(value=hits / of, figure=_percent(hits, of), detail=detail)


def _percent(hits: int, of: int) -> str:
    """Never rounded to none or to all."""
    return f"{min(max(hits / of, 0.01), 0.99) if 0 < hits < of else hits / of:.0%}"


def _duration(minutes: float) -> str:
    return f"{minutes * 60:.1f} s" if minutes < 1 else f"{minutes:,.1f} min"
