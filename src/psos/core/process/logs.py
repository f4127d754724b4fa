"""Task logs, as an agent may read them: in its domains, and where the broker lets the two agents meet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed, Denied, Verdict
from psos.core.identity.profile import HANDOFF, Action
from psos.core.learning.course import Course, Outline
from psos.core.learning.exercise import Exercise
from psos.core.process.account import Account, Section, Way, account_id
from psos.core.process.checker import checked
from psos.core.process.entries import as_part, entries_of
from psos.core.process.lessons import hand_to_learn
from psos.core.process.log import Entry, Log, What
from psos.core.process.trail import trail
from psos.core.release.release import Release
from psos.core.tasks.preview import Preview, heading, preview
from psos.core.tasks.records import Records
from psos.core.tasks.task import State, Task
from psos.core.tasks.traces import barrier, note_trace
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers
from psos.vault.vault import Domain

MOST_TASKS = 500  # that are searched. An older one is named by its id.
FAMILY = "process"


@dataclass(frozen=True)
class Listed:
    """Enough of a task to pick it out. Of one that may not be read, only when it was and how it stands."""

    id: str
    made: float
    state: State
    is_open: bool
    request: str = ""
    gist: str = ""  # its tools, and what they reported
    tells_of: str | None = None  # if it is itself the making of an account: of which task


@dataclass(frozen=True)
class Logs:
    guard: Guard
    records: Records
    release: Release
    domains: Sequence[Domain]
    ask_to_read: Callable[[], None] = lambda: None

    def listed(self) -> list[Listed]:
        """Newest first."""
        self._pass(self.domains, part="tasks")
        tasks = self.records.tasks.all(domains=self.domains, limit=MOST_TASKS)[::-1]
        tasks = [task for task in tasks if not task.primary]  # a part is told with its whole
        closed = {agent for agent in {task.agent for task in tasks} if barrier(self.guard, agent)}
        return [self._listed(task, task.agent in closed) for task in tasks]

    def exists(self, task: str) -> bool:
        return self.records.tasks.find(task) is not None

    def quote(self, tasks: Sequence[Listed]) -> None:
        """Their requests are about to be repeated to the owner."""
        names = {self.records.tasks.get(task.id).domain for task in tasks}
        note_trace(self.guard, [domain for domain in self.domains if domain.name in names])

    def read(self, task_id: str, way: Way) -> Log:
        """With the parts that it handed over, as far as those may be read."""
        task = self._admitted(task_id)
        entries, steps = self._entries(task, way), len(task.steps)
        for number, part in enumerate(self._parts(task), 1):
            try:
                entries += as_part(self._entries(self._admitted(part.id), way), number, steps)
            except Denied as denial:
                entries.append(Entry(f"part {number}", What.HANDOFF, str(denial), state="closed"))
            steps += len(part.steps)
        if way is Way.AUDIT:
            verdict = self.guard.governance.audit.verify()
            state = "whole" if verdict.ok else "broken"
            entries.append(
                Entry("audit log", What.CHAIN, verdict.problem, state=state, count=verdict.records)
            )
        return Log(task.id, tuple(entries))

    def keep(self, log: Log, way: Way, sections: Sequence[Section]) -> Account:
        """Only what the log bears out is kept, and nothing is if a decision or a failure is left out."""
        task, (sound, dropped) = self.records.tasks.get(log.task), checked(sections, log)
        readable = {domain.name for domain in self.domains}
        account = Account(
            id=account_id(task.id, way),
            parent=task.id,
            sources=task.sources.union(
                *(part.sources for part in self._parts(task) if part.domain in readable)
            ),
            way=way,
            agent=self.guard.agent,
            request=task.title,
            sections=sound,
            dropped=dropped,
        )
        self.guard.record("keep account", about=task.id, way=way, dropped=str(dropped))
        kept = Dossiers(self.records.vault, Account)
        return kept.save(account) if kept.find(account.id) else kept.add(account)

    def teach(
        self, log: Log, outline: Outline, text: str, exercises: Sequence[Exercise]
    ) -> tuple[Course, bool]:
        task = self.records.tasks.get(log.task)
        return hand_to_learn(self.guard, self.records.vault, task, outline, text, exercises)

    def _admitted(self, task_id: str) -> Task:
        task = self.records.tasks.get(task_id)
        self._pass([home := self.records.vault.domain(task.domain)], part="task log", about=task.id)
        if home not in self.domains:
            raise self.guard.refusal(Action.READ, "That task is in a domain that this request may not use.")
        if why := barrier(self.guard, task.agent):
            raise self.guard.refusal(Action.READ, f"I may not read that task. {why}")
        if task.is_open and task.contract.mode.is_owners_work:
            raise PsosError("You are doing that task yourself, and its log would give the answer away.")
        note_trace(self.guard, [home])
        return task

    def _pass(self, domains: Sequence[Domain], **facts: str) -> None:
        if self.guard.judge(Deed(Action.READ), domains, None, **facts).verdict is Verdict.ASK:
            self.ask_to_read()

    def _listed(self, task: Task, is_closed: bool) -> Listed:
        tools = [tool for step in task.steps if (tool := self.records.tools.get(step.tool))]
        outcomes = [step.outcome for step in task.steps if step.outcome and not step.assignment]
        tells_of = None
        if tools and all(tool.family == FAMILY for tool in tools):
            links = (link for outcome in outcomes for link in outcome.links if link.kind == "task")
            tells_of = next((link.id for link in links), "")
        if is_closed:
            return Listed(task.id, task.made, task.state, task.is_open, tells_of=tells_of)
        said = (f"{outcome.said[:200]} {' '.join(outcome.paths[:20])}" for outcome in outcomes)
        gist = " ".join((*(tool.name for tool in tools), *said))
        return Listed(task.id, task.made, task.state, task.is_open, task.title, gist, tells_of)

    def _title(self, agent: str) -> str:
        profiles = self.guard.governance.profiles
        return (profiles.get(agent).title if agent in profiles.names() else "") or f"{agent} agent"

    def _parts(self, task: Task) -> Iterator[Task]:
        family, hands_over = {task.id}, any(step.tool == HANDOFF for step in task.steps)
        for later in self.records.tasks.all(since=task.made) if hands_over else ():
            if later.primary in family:
                family.add(later.id)
                yield later

    def _entries(self, task: Task, way: Way) -> list[Entry]:
        """A commentary is read often, so it does without diffs and the audit log."""
        acts, is_live = self.records.acts.all(parent=task.id), way is Way.COMMENTARY
        watch, audit = self.guard.watch, self.guard.governance.audit
        shown = [(a, Preview(heading(a), ()) if is_live else preview(a, self.records, watch)) for a in acts]
        entries = entries_of(task, self._title(task.agent), shown, self.records.tools)
        if not is_live:
            entries += trail(sorted(audit.stating("task", task.id), key=lambda event: event.at), acts)
        return [*entries, *self._methods(task)] if way is Way.TUTORIAL else entries

    def _methods(self, task: Task) -> Iterator[Entry]:
        methods = cast("dict[str, Any]", self.release.settings["practice"])["tools"]
        for at, step in enumerate(task.steps):
            if found := methods.get(step.tool):
                question, lines = found["question"], tuple(found["method"])
                yield Entry(f"method {at + 1}", What.METHOD, "", question, step=at, lines=lines)
