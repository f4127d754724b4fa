"""What an agent says about itself. Every line is read from a record, and no model writes any of it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from psos.app.continuity import Continuity
from psos.app.doors import Doors
from psos.app.footings import footing_of
from psos.app.wording import shortened
from psos.core.identity.heredity import domains_in_words
from psos.core.identity.profile import Action
from psos.core.identity.self_model import AUDIT, Line, SelfModel, task_links
from psos.core.identity.selves.experience import conflicts
from psos.core.identity.selves.footing import Footing
from psos.core.identity.selves.parts import LIVES, cautions
from psos.core.identity.worklog import work_of
from psos.core.links import Link
from psos.core.memory.memory import Episode
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Task
from psos.errors import PsosError
from psos.text.counting import counted
from psos.vault.vault import Domain

MOST_LINES = 30
MOST_TASKS = 5000
RESULT_CHARS = 100
LABEL_CHARS = 40
QUESTIONS = "questions"  # a kind of task
Sections = dict[str, tuple[Line, ...]]


@dataclass(frozen=True)
class ToolState:
    manifest: Manifest
    hindrance: str  # "" if it is ready
    chance: float | None  # None without a checked outcome


class Introspection:
    def __init__(self, doors: Doors, continuity: Continuity) -> None:
        self._doors, self._records, self._continuity = doors, doors.records, continuity

    def model(self, agent: str) -> SelfModel:
        return self._continuity.models.current(self._footing(agent))

    def tools(self, agent: str) -> list[ToolState]:
        footing = footing_of(self._doors, agent)
        return [
            ToolState(
                footing.tools[name], footing.hindrances.get(name, ""), skill.chance if skill.tasks else None
            )
            for name, skill in footing.skills.items()
        ]

    def report(self, agent: str, about: str = "") -> Sections:
        """The self-report, on the task named or else its latest outside the compartments."""
        model = self._continuity.models.current(footing := self._footing(agent))
        usual = {domain.name for domain in self._records.vault.chosen(())}
        latest = next((task for task in reversed(footing.tasks) if task.domain in usual), None)
        task = self._records.tasks.get(about) if about else latest
        if task and task.agent != model.agent:
            raise PsosError(f"That task is the {task.agent} agent's, and only it can report on it.")
        identity = model.parts["Identity and lineage"]
        general = {
            "Identity": tuple(
                line for line in identity if not line.text.startswith(("Inherited", "Left out"))
            ),
            "Version": (Line(text=f"Self-model {model.version}.", links=identity[-1].links),),
            "Goal": tuple(line for line in model.parts["Goals"] if line.text.startswith("Mission")),
            "Scope": model.parts["Scope"],
            "Tools": model.parts["Tools and authority"][:1],
            "Limits": (*cautions(footing), *conflicts(footing)),
        }
        sections = self._on_task(task, footing) if task else {"Chance of success": model.parts["Competence"]}
        return {name: lines for name, lines in (general | sections).items() if lines}

    def abilities(self, agent: str) -> list[Line]:
        footing = footing_of(self._doors, agent)
        profile, link = footing.law.agent, Link(kind="agent", id=agent, label="All my tools and limits")
        title = f"the {profile.name} agent" if profile.origin else f"the {profile.title or profile.name}"
        opening = Line(text=f"I am {title}. My mission: {profile.goals.mission}", links=(link,))
        return [opening, *(Line(text=text) for text in _abilities(footing))]

    def history(self, agent: str, first: date, last: date, wording: str, domains: list[Domain]) -> list[Line]:
        profile, tasks = (
            self._doors.governance.profiles.get(agent),
            self._tasks_in(agent, first, last, domains),
        )
        closed = [
            Line(text=f"Work in {domain.name} is left out, unless you include that domain.")
            for domain in self._records.vault.domains()
            if domain.compartment and profile.covers(domain.name) and domain not in domains
        ]
        if not tasks:
            return [Line(text=f"My records show no task {wording}.", links=(AUDIT,)), *closed]
        latest = f", of which these are the last {MOST_LINES}" if len(tasks) > MOST_LINES else ""
        return [
            Line(text=f"My records show {counted(len(tasks), 'task')} {wording}{latest}:"),
            *(
                Line(
                    text=f"{_local(task.made):%a %H:%M}, {task.state}: “{task.title}”{_result(task)}",
                    links=(Link(kind="task", id=task.id, label=shortened(task.title, LABEL_CHARS)),),
                )
                for task in tasks[-MOST_LINES:]
            ),
            *closed,
        ]

    def _tasks_in(self, agent: str, first: date, last: date, domains: list[Domain]) -> list[Task]:
        """Begun or ended on those days."""
        since = datetime.combine(first, datetime.min.time()).astimezone().timestamp()
        begun = {task.id: task for task in work_of(agent, Task, domains, since, MOST_TASKS)}
        episodes = work_of(agent, Episode, domains, since, MOST_TASKS)
        ids = {e.parent or "" for e in episodes if _local(e.made).date() <= last}
        ids |= {task.id for task in begun.values() if _local(task.made).date() <= last}
        found = (begun.get(task) or self._records.tasks.find(task) for task in ids)
        return sorted(filter(None, found), key=lambda task: task.made)

    def _footing(self, agent: str) -> Footing:
        self._continuity.results(agent)  # any test that is due comes before the agent speaks of itself
        return footing_of(self._doors, agent)

    def _on_task(self, task: Task, footing: Footing) -> Sections:
        here = task_links([task.id])
        used = [footing.skills[step.tool] for step in task.steps if step.tool in footing.skills]
        evidence = list(dict.fromkeys(earlier for skill in used for earlier in skill.tasks))
        chance, basis = math.prod(skill.chance for skill in used), counted(len(evidence), "checked task")
        odds = f"{chance:.0%} for a task with these tools, from {basis}."
        checks = [f"{'Passed' if f.ok else 'Failed'}: {f.what}" for step in task.steps for f in step.findings]
        checks += ["Against it: you marked it as wrong."] * (task.id in footing.corrected)
        waiting = [act.why for act in self._records.approvals.pending(task.id)]

        def lines(texts: list[str], otherwise: str) -> tuple[Line, ...]:
            return tuple(Line(text=text, links=here) for text in texts or [otherwise])

        return {
            "Task": lines([f"“{task.title}” is {task.state}."], ""),
            "Chance of success": (
                (Line(text=odds, links=task_links(evidence)),)
                if evidence
                else lines([], "Unknown: no such task has been checked yet.")
            ),
            "Strategy": lines([f"{s.tool or 'no tool'}: {s.words}" for s in task.steps], "No plan yet."),
            "Evidence": lines(checks, "No check has run."),
            "Assumptions": lines([claim.text for claim in task.claims if claim.status == "assumed"], "None."),
            "Blockers": lines([step.problem for step in task.steps if step.problem], "None."),
            "Why approval is needed": lines(waiting, "None is waiting."),
        }


def _abilities(footing: Footing) -> Iterator[str]:
    agent, autonomy = footing.law.agent, footing.law.autonomy
    if agent.life in LIVES:
        yield LIVES[agent.life]
        return
    ready, closed = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for name, tool in footing.tools.items():
        if why := footing.hindrances.get(name):
            closed[why].append(name)
        else:
            ready[tool.family].append(tool.summary[:1].lower() + tool.summary[1:])
    if QUESTIONS in agent.scope.task_kinds:
        why = footing.refusal(Action.READ) or footing.refusal(Action.INFER)
        yield (
            f"\nI cannot answer questions now. {why}"
            if why
            else "\n• Questions: I answer with quotes from your documents."
        )
    yield from (f"\n• {family.capitalize()}: {'; '.join(tools)}." for family, tools in ready.items())
    if not footing.tools:
        yield f"\nI have no tools. My work is: {', '.join(agent.scope.task_kinds) or 'none'}."
    yield from (f"\nNot now: {', '.join(tools)}. {why}" for why, tools in closed.items())
    yield f"\nMy domains: {domains_in_words(agent.scope)}."
    if agent.goals.not_for:
        yield f"I am not for {'; '.join(agent.goals.not_for)}."
    yield f"I work at level {autonomy.level}, {autonomy.name}."


def _local(moment: float) -> datetime:
    return datetime.fromtimestamp(moment).astimezone()


def _result(task: Task) -> str:
    return f" → {shortened(task.summary.splitlines()[0], RESULT_CHARS)}" if task.summary.strip() else ""
