"""What an agent says about itself. Every line is read from a record, and no model writes any of it."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime

from psos.app.doors import Doors
from psos.app.wording import shortened
from psos.core.effects import sandbox
from psos.core.governance.credentials import MAIL
from psos.core.identity.profile import Action
from psos.core.identity.self_model import AUDIT, Footing, Line, SelfModel, SelfModels, hindrance, task_links
from psos.core.inference.jobs import Role
from psos.core.links import Link
from psos.core.release.release import base_of, versions_in
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Task
from psos.text.counting import counted
from psos.vault.vault import Domain

MOST_LINES = 30
RESULT_CHARS = 100
LABEL_CHARS = 40


@dataclass(frozen=True)
class ToolState:
    manifest: Manifest
    hindrance: str  # "" if it is ready
    chance: float | None  # None without a checked outcome


class Introspection:
    def __init__(self, doors: Doors) -> None:
        self._doors, self._records, self._governance = doors, doors.records, doors.governance
        self._models = SelfModels(doors.governance, doors.records)

    def model(self, agent: str) -> SelfModel:
        return self._models.current(agent, self._footing(agent))

    def tools(self, agent: str) -> list[ToolState]:
        law, footing = self._governance.law(agent), self._footing(agent)
        skills = self._models.competences(agent, footing)
        return [
            ToolState(
                tool, hindrance(tool, law, footing), skills[name].chance if skills[name].tasks else None
            )
            for name, tool in self._records.tools.items()
        ]

    def report(self, agent: str, about: str = "") -> dict[str, tuple[Line, ...]]:
        """The self-report, on the task named or else the latest outside the compartments."""
        model, usual = self.model(agent), self._records.vault.chosen(())
        recent = [t for t in self._records.tasks.all(domains=usual, limit=20) if t.is_work_of(agent)]
        task = self._records.tasks.get(about) if about else next(reversed(recent), None)
        version = Line(
            text=f"Self-model {model.version}.", links=model.parts["Identity and lineage"][-1].links
        )
        general = {
            "Identity": model.parts["Identity and lineage"],
            "Version": (version,),
            "Goal": tuple(line for line in model.parts["Goals"] if line.text.startswith("Mission")),
            "Scope": model.parts["Scope"],
            "Tools": model.parts["Tools and authority"][:1],
        }
        return general | (self._on_task(task) if task else {"Chance of success": model.parts["Competence"]})

    def abilities(self, agent: str) -> list[Line]:
        ready, closed = defaultdict[str, list[Manifest]](list), defaultdict[str, list[Manifest]](list)
        for state in self.tools(agent):
            (closed[state.hindrance] if state.hindrance else ready[state.manifest.family]).append(
                state.manifest
            )
        law = self._governance.law(agent)
        profile = (Link(kind="agent", id=agent, label="All my tools and limits"),)
        return [
            Line(text="I answer from your documents, with quotes. I can also work for you:", links=profile),
            *(
                Line(text=f"\n• {family.capitalize()}: {'; '.join(_lower(tool.summary) for tool in tools)}.")
                for family, tools in ready.items()
            ),
            *(
                Line(text=f"\nNot now: {', '.join(tool.name for tool in tools)}. {why}")
                for why, tools in closed.items()
            ),
            Line(text=f"\nI am not for {'; '.join(law.agent.goals.not_for)}."),
            Line(text=f"I work at level {law.autonomy.level}, {law.autonomy.name}."),
        ]

    def history(self, agent: str, first: date, last: date, wording: str, domains: list[Domain]) -> list[Line]:
        since = datetime.combine(first, datetime.min.time()).astimezone().timestamp()
        worked_on = {
            e.parent for e in self._records.episodes.all(since=since) if _local(e.made).date() <= last
        }
        tasks = [
            task
            for task in self._records.tasks.all(domains=domains, limit=5000)
            if task.is_work_of(agent) and (task.id in worked_on or first <= _local(task.made).date() <= last)
        ]
        if not tasks:
            return [Line(text=f"My records show no task {wording}.", links=(AUDIT,))]
        latest = f", of which these are the last {MOST_LINES}" if len(tasks) > MOST_LINES else ""
        return [
            Line(text=f"My records show {counted(len(tasks), 'task')} {wording}{latest}:"),
            *(
                Line(
                    text=f"{_local(task.made):%a %H:%M}, {task.state}: “{task.title}”{_result(task)}",
                    links=(Link(kind="task", id=task.id, label=_short(task.title)),),
                )
                for task in tasks[-MOST_LINES:]
            ),
        ]

    def _on_task(self, task: Task) -> dict[str, tuple[Line, ...]]:
        here, skills = task_links([task.id]), self._models.competences(task.agent, self._footing(task.agent))
        used = [skills[step.tool] for step in task.steps if step.tool in skills]
        chance = math.prod(skill.chance for skill in used) if used else 0
        evidence = list(dict.fromkeys(earlier for skill in used for earlier in skill.tasks))
        waiting = [act.why for act in self._records.approvals.pending(task.id)]

        def lines(texts: list[str], otherwise: str) -> tuple[Line, ...]:
            return tuple(Line(text=text, links=here) for text in texts or [otherwise])

        odds = f"{chance:.0%} for a task with these tools, from {counted(len(evidence), 'checked task')}."
        return {
            "Task": lines([f"“{task.title}” is {task.state}."], ""),
            "Chance of success": (Line(text=odds, links=task_links(evidence) or here),),
            "Strategy": lines(
                [f"{step.tool or 'no tool'}: {step.words}" for step in task.steps], "No plan yet."
            ),
            "Evidence": lines([f.what for step in task.steps for f in step.findings], "No check has run."),
            "Assumptions": lines([claim.text for claim in task.claims if claim.status == "assumed"], "None."),
            "Blockers": lines([step.problem for step in task.steps if step.problem], "None."),
            "Why approval is needed": lines(waiting, "None is waiting."),
        }

    def _footing(self, agent: str) -> Footing:
        model = self._doors.models.active().get(Role.CHAT)
        lacking = {Action.TEST: sandbox.unavailable() or ""}
        if MAIL not in self._governance.credentials.accounts():
            lacking[Action.MESSAGE] = "There is no mail account yet."
        if not model:
            return Footing(None, "", lacking)
        lineage = self._doors.lineage
        release = lineage.release(agent, model.fingerprint, self._records.vault.chosen(())).id
        versions = filter(None, map(lineage.versions.find, versions_in(release)))
        named = tuple(f"version {version.id} of the {version.track.skill} skill" for version in versions)
        return Footing(model, base_of(release), lacking, named)


def _local(moment: float) -> datetime:
    return datetime.fromtimestamp(moment).astimezone()


def _lower(summary: str) -> str:
    return summary[:1].lower() + summary[1:]


def _result(task: Task) -> str:
    return f" → {shortened(task.summary.splitlines()[0], RESULT_CHARS)}" if task.summary.strip() else ""


def _short(text: str) -> str:
    return text if len(text) <= LABEL_CHARS else f"{text[: LABEL_CHARS - 1]}…"
