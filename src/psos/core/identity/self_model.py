"""An agent's model of itself. Code writes it from the records, and each line links to them.

It is kept outside the domains, so it holds identifiers and counts, and none of the owner's text.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from psos.core.governance.guard import Governance
from psos.core.governance.policy import Deed, Law, Verdict, rule
from psos.core.identity.competence import Competence, competence
from psos.core.identity.profile import Action
from psos.core.inference.models import Installed
from psos.core.links import Link
from psos.core.memory.memory import Episode
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.records import Records
from psos.core.tasks.task import Gate, Task
from psos.records import Record
from psos.text.counting import counted
from psos.vault.entries import Entries

RECENT = 500  # tasks and episodes that are looked at
LINKED = 5
CHANGES_KEPT = 20


class Line(Record):
    text: str
    links: tuple[Link, ...] = ()


class SelfModel(Record):
    agent: str
    version: int
    written: float
    parts: dict[str, tuple[Line, ...]]
    basis: dict[str, str]  # what it ran on, so that the next version can say what changed
    changes: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Footing:
    """What an agent runs on now."""

    model: Installed | None
    release: str
    lacking: dict[Action, str]  # why this machine cannot do an action
    versions: tuple[str, ...] = ()  # that have been approved on top of the release


def task_links(tasks: Sequence[str]) -> tuple[Link, ...]:
    return tuple(Link(kind="task", id=task, label=f"task {task}") for task in tasks[-LINKED:])


def hindrance(tool: Manifest, law: Law, footing: Footing) -> str:
    """Why a tool cannot be used at present, if it cannot."""
    now = datetime.now().astimezone().time()
    for action in tool.actions[:1] if tool.result else tool.actions:
        if (ruling := rule(law, Deed(action, tool=tool.name), now)).verdict is Verdict.DENY:
            return ruling.why
    return footing.lacking.get(tool.actions[0], "") if tool.cost in ("sandbox", "network") else ""


class SelfModels:
    def __init__(self, governance: Governance, records: Records) -> None:
        self._governance, self._records = governance, records
        self._entries = Entries(records.vault.system, "self-model", SelfModel)

    def competences(self, agent: str, footing: Footing) -> dict[str, Competence]:
        episodes = [e for e in self._records.episodes.all(limit=RECENT) if e.agent == agent]
        model, today = footing.model.fingerprint if footing.model else "", time.time() // 86400 * 86400
        return {name: competence(episodes, tool, model, today) for name, tool in self._records.tools.items()}

    def current(self, agent: str, footing: Footing) -> SelfModel:
        """A new version is stored whenever the records say something new."""
        law, last = self._governance.law(agent), self._entries.get(agent)
        tasks = [task for task in self._records.tasks.all(limit=RECENT) if task.is_work_of(agent)]
        episodes = [e for e in self._records.episodes.all(limit=RECENT) if e.agent == agent]
        basis, skills = self._basis(law, footing), self.competences(agent, footing)
        changes = (*last.changes, *_changes(last.basis, basis))[-CHANGES_KEPT:] if last else ()
        parts = {
            "Identity and lineage": _identity(law, footing),
            "Goals": _goals(law),
            "Scope": _scope(law),
            "Competence": _competence(skills),
            "Limits of knowledge": self._limits(law, footing, skills),
            "Uncertainty": _uncertainty(tasks),
            "Task state": self._task_state(tasks),
            "Tools and authority": self._authority(law, footing),
            "Relationships": self._relationships(law),
            "History": iter((*_history(episodes), *changes)),
            "Improvement": self._improvement(law, footing),
        }
        written = {name: tuple(lines) for name, lines in parts.items()}
        if last and (last.parts, last.basis) == (written, basis):
            return last
        version = last.version + 1 if last else 1
        model = SelfModel(
            agent=agent, version=version, written=time.time(), parts=written, basis=basis, changes=changes
        )
        self._entries.put(agent, model)
        return model

    def _basis(self, law: Law, footing: Footing) -> dict[str, str]:
        tools = self._records.tools
        return {
            "model": footing.model.name if footing.model else "none",
            "release": ", ".join((footing.release or "none", *footing.versions)),
            "permissions": ", ".join(law.agent.scope.permissions),
            "level": str(law.autonomy.level),
            **{
                f"{name} tool": f"version {tools[name].version}"
                for name in law.agent.scope.tools
                if name in tools
            },
        }

    def _limits(self, law: Law, footing: Footing, skills: dict[str, Competence]) -> Iterator[Line]:
        yield Line(
            text="I know only your library, the folder that you hand me, and my memories.", links=_agent(law)
        )
        if untried := [name for name in law.agent.scope.tools if name in skills and not skills[name].tasks]:
            yield Line(
                text=f"I have no checked outcome yet for: {', '.join(untried)}.",
                links=_tools(untried[:LINKED]),
            )
        if stale := [name for name, skill in skills.items() if skill.stale]:
            yield Line(
                text=f"My record predates a change of model or tool for: {', '.join(stale)}.",
                links=_tools(stale),
            )
        for name, tool in self._records.tools.items():
            if why := hindrance(tool, law, footing):
                yield Line(text=f"I cannot use {name} now. {why}", links=_tools([name]))

    def _task_state(self, tasks: list[Task]) -> Iterator[Line]:
        for task in (unfinished := [task for task in tasks if task.is_open]):
            yield Line(text=f"A task is {task.state}, at step {task.at + 1}.", links=task_links([task.id]))
        if scheduled := [item for item in self._records.agenda.open() if item.what == "task"]:
            links = tuple(Link(kind="item", id=item.id, label="schedule") for item in scheduled[:LINKED])
            yield Line(text=f"Scheduled: {counted(len(scheduled), 'task')}.", links=links)
        if not unfinished:
            yield Line(text="No task is open.", links=(AUDIT,))

    def _authority(self, law: Law, footing: Footing) -> Iterator[Line]:
        version = self._governance.charter.current().version
        ready = [name for name, tool in self._records.tools.items() if not hindrance(tool, law, footing)]
        cells = "; ".join(f"{action}: {cell}" for action, cell in law.autonomy.cells.items())
        yield Line(text=f"Ready: {', '.join(ready) or 'no tool'}.", links=_tools(ready[:LINKED]))
        yield Line(text=f"Level {law.autonomy.level}, {law.autonomy.name}. {cells}.", links=_agent(law))
        link = Link(kind="constitution", id=str(version), label=f"version {version}")
        yield Line(text="I act under your constitution, which I cannot change.", links=(link,))
        if self._governance.stop.halted:
            yield Line(text="I am stopped until you resume.", links=(AUDIT,))

    def _relationships(self, law: Law) -> Iterator[Line]:
        others = [name for name in self._governance.profiles.names() if name != law.agent.name]
        yield Line(
            text=f"I answer to you alone. Other agents: {', '.join(others) or 'none'}.", links=_agent(law)
        )

    def _improvement(self, law: Law, footing: Footing) -> Iterator[Line]:
        habits = [memory for memory in self._records.memories.all() if memory.habit]
        links = tuple(Link(kind="memory", id=memory.id, label="habit") for memory in habits[-LINKED:])
        text = f"I learn by tested versions, and by habits that you accept. I have proposed {len(habits)}."
        yield Line(text=text, links=links or _agent(law))
        if footing.model and (
            good := self._governance.known_good.of(law.agent.name, footing.model.fingerprint)
        ):
            yield Line(
                text="A verified task has confirmed a release to go back to.", links=(_release(good.release),)
            )


AUDIT = Link(kind="audit", id="", label="audit log")


def _agent(law: Law) -> tuple[Link, ...]:
    return (Link(kind="agent", id=law.agent.name, label=f"profile, version {law.agent.version}"),)


def _tools(names: Sequence[str]) -> tuple[Link, ...]:
    return tuple(Link(kind="tool", id=name, label=name) for name in names)


def _release(release: str) -> Link:
    return Link(kind="release", id=release, label=f"release {release[:8]}")


def _identity(law: Law, footing: Footing) -> Iterator[Line]:
    agent = law.agent
    text = f"I am the {agent.title}, made from the {agent.template} template and signed by you."
    yield Line(text=text, links=_agent(law))
    if footing.model:
        learned = f", with {' and '.join(footing.versions)}" if footing.versions else ""
        yield Line(text=f"I run on {footing.model.name}{learned}.", links=(_release(footing.release),))


def _goals(law: Law) -> Iterator[Line]:
    goals = law.agent.goals
    for layer, text in (
        ("Safety", " ".join(goals.safety)),
        ("Mission", goals.mission),
        ("Yours", "I follow the goal that you set in my profile." if goals.owner else ""),
        ("Improvement", goals.improvement),
        ("Not for", ", ".join(goals.not_for)),
        ("I stop when", ", ".join(goals.stop_when)),
        ("Never changes", ", ".join(goals.never_changes)),
    ):
        if text:
            yield Line(text=f"{layer}: {text}", links=_agent(law))


def _scope(law: Law) -> Iterator[Line]:
    scope = law.agent.scope
    domains = "any that you include" if "*" in scope.domains else ", ".join(scope.domains)
    but = f", but not {', '.join(scope.domains_out)}" if scope.domains_out else ""
    yield Line(text=f"Domains: {domains}{but}. Work: {', '.join(scope.task_kinds)}.", links=_agent(law))
    yield Line(text=f"Permissions: {', '.join(scope.permissions)}.", links=_agent(law))


def _competence(skills: dict[str, Competence]) -> Iterator[Line]:
    tried = {name: skill for name, skill in skills.items() if skill.tasks}
    for name, skill in tried.items():
        text = f"{name}: {skill.chance:.0%} ± {skill.spread:.0%}, from {counted(len(skill.tasks), 'task')}."
        yield Line(text=text, links=task_links(skill.tasks))
    if not tried:
        yield Line(text="Unknown: no task has been checked yet.", links=(AUDIT,))


def _uncertainty(tasks: list[Task]) -> Iterator[Line]:
    gates = Counter(step.gate for task in tasks for step in task.steps if step.gate)
    declined = [task.id for task in tasks if any(step.gate is Gate.ABSTAIN for step in task.steps)]
    taken = sum(gates.values()) - gates[Gate.ABSTAIN] - gates[Gate.ASK]
    asked, abstained = gates[Gate.ASK], gates[Gate.ABSTAIN]
    text = f"I took on {counted(taken, 'step')}, asked about {asked} and declined {abstained}."
    yield Line(text=text, links=task_links(declined) or (AUDIT,))
    for status in ("assumed", "conflicting"):
        if found := [task.id for task in tasks if any(claim.status == status for claim in task.claims)]:
            yield Line(
                text=f"Something was {status} in {counted(len(found), 'task')}.", links=task_links(found)
            )


def _history(episodes: list[Episode]) -> Iterator[Line]:
    last = {episode.parent or "": episode.state for episode in episodes}
    for state, count in Counter(last.values()).items():
        tasks = [task for task in last if last[task] == state]
        yield Line(text=f"{state.capitalize()}: {counted(count, 'task')}.", links=task_links(tasks))
    if not last:
        yield Line(text="I have not ended a task yet.", links=(AUDIT,))


def _changes(old: dict[str, str], new: dict[str, str]) -> Iterator[Line]:
    today = datetime.now().astimezone().date()
    for name in old | new:
        if old.get(name) != new.get(name):
            text = (
                f"Noted on {today}: my {name} went from {old.get(name, 'none')} to {new.get(name, 'none')}."
            )
            yield Line(text=text, links=(AUDIT,))
