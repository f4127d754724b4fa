"""One task's record, as an agent may change it. The agent proposes, and only this says "done"."""

import re
from collections.abc import Callable, Sequence

from psos.core.governance.budgets import Amounts, Meter
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.identity.profile import Action
from psos.core.memory.memory import Episode, Use
from psos.core.tasks.assignment import Assignment
from psos.core.tasks.checks import Finding
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.marks import tally
from psos.core.tasks.records import Records
from psos.core.tasks.task import Gate, Outcome, Practice, Question, State, Step, Task
from psos.core.tasks.traces import may_build_on
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.vault import Domain

MAX_STEPS = 20
TOKEN = re.compile(r"\w+")


class Docket:
    def __init__(
        self,
        task: Task,
        records: Records,
        guard: Guard,
        model: str,
        sources: set[str],
        show: Callable[[Task], None],
        carry_through: Callable[[Outcome], Sequence[Finding]],
    ) -> None:
        """`sources` grows as documents are drawn on. `carry_through` makes a step's act, and examines it."""
        self._carry_through = carry_through
        self.task, self._records, self._guard = task, records, guard
        self._model, self.sources, self._show = model, sources, show
        share = task.contract.budget if task.primary else None
        self._meter = guard.meter = Meter(guard.governance.governor, task.spent, share)
        guard.ceiling = task.ceiling

    @property
    def step(self) -> Step:
        return self.task.steps[self.task.at]

    @property
    def tool(self) -> Manifest | None:
        """The one that may act now."""
        return self._records.tools.get(self.step.tool) if self.task.at < len(self.task.steps) else None

    @property
    def home(self) -> Domain:
        return self._records.vault.domain(self.task.domain)

    @property
    def earlier(self) -> list[Step]:
        """The steps before this one that have an outcome, from the task that it follows too."""
        former = self._records.tasks.find(self.task.follows) if self.task.follows else None
        if former and (former.state is not State.DONE or former.domain != self.task.domain):
            former = None
        if (
            former
            and former.agent != self.task.agent
            and not may_build_on(former, self._guard, self._records)
        ):
            former = None
        if former and not self.task.at:
            self.sources |= former.sources
        before = former.steps if former else filter(None, [self.task.given])
        steps = (*(() if self.task.at else before), *self.task.steps[: self.task.at])
        return [step for step in steps if step.outcome and step.state == "done"]

    @property
    def network_mb_left(self) -> float:
        rules = self._guard.law().constitution.rules
        return self._meter.network_mb_left(rules.per_task, rules.per_day)

    def owner_said(self, text: str) -> bool:
        """Whether each of its words is the owner's own."""
        return set(TOKEN.findall(fold(text))) <= set(TOKEN.findall(fold(self.task.said)))

    def plan(self, steps: Sequence[Step]) -> None:
        """In place of the step in hand, if any. Every word in it must be the owner's, or from a memory."""
        self._require_no_failed_check()
        planned = (*self.task.steps[: self.task.at], *steps, *self.task.steps[self.task.at + 1 :])
        if len(planned) > MAX_STEPS:
            raise PsosError(f"A task has up to {MAX_STEPS} steps. Split the request.")
        for step in steps:
            own = [step.words, *(v for slot, v in step.arguments.items() if slot not in step.recalled)]
            if step.outcome or step.state != "planned" or not self.owner_said(" ".join(own)):
                raise self._guard.refusal(Action.PLAN, "A plan may hold only the owner's own words.")
            if step.tool and step.tool not in self._records.tools:
                raise self._guard.refusal(Action.PLAN, "A plan may hold only the tools that there are.")
        tools = [self._records.tools[step.tool] for step in planned if step.tool]
        if self.task.contract.mode.is_owners_work:
            tools = []  # the agent promises nothing, and is permitted nothing
        contract = self.task.contract.promising(tools)
        self._save(self.task.but(steps=planned, contract=contract, unplanned=""))

    def lower(self, level: int, because: str) -> None:
        """An agent may lower its own level for the rest of a task, and never raise it."""
        if level < self._guard.law().autonomy.level:
            self._guard.ceiling = level
            self._guard.record("lower level", level=str(level))
            self._save(self.task.but(ceiling=level, lowered_because=because))

    def begin(self, gate: Gate) -> None:
        if gate not in list(Gate):  # the audit log repeats it
            raise self._guard.refusal(Action.PLAN, "There is no such gate.")
        cost = Amounts(steps=self.step.state != "doing")
        deed = Deed(Action.PLAN, tool=self.step.tool)
        self._guard.judge(deed, [self.home], cost, stage="step", gate=gate)
        self._guard.spend(cost)
        self._save(self.task.with_step(state="doing", gate=gate))

    def hold(self, outcome: Outcome | None) -> None:
        """Stored before its act is made, so that after a crash the act is finished and not drafted again."""
        self._require_no_failed_check()
        self._save(self.task.with_step(outcome=outcome))

    def conclude(self) -> bool:
        """Whether the step passed. The agent has no way to hand in findings of its own."""
        if not self.step.outcome:
            raise self._guard.refusal(Action.PLAN, "A step is concluded only once its outcome is stored.")
        findings = self._carry_through(self.step.outcome)
        passed = all(finding.ok for finding in findings)
        self._guard.record("verify", passed, tool=self.step.tool)
        self._save(self.task.with_step(findings=tuple(findings), state="done" if passed else "doing"))
        return passed

    def retry(self, failure: str) -> None:
        self._require_no_failed_check()
        failures = (*self.step.failures, failure)
        self._save(self.task.with_step(failures=failures, outcome=None, findings=(), state="planned"))

    def skip(self) -> None:
        self._require_no_failed_check()
        self._save(self.task.with_step(state="skipped", outcome=None))

    def wait(self, question: Question | None = None) -> None:
        task = self.task.with_step(gate=Gate.ASK) if question else self.task
        summary = question.text if question else "Waiting for your approval."
        self._save(task.but(state=State.WAITING, question=question, summary=summary, asked=task.asked + 1))

    def assign(self, assignment: Assignment, asking: str) -> None:
        """Waits for the owner's next move."""
        self.task = self.task.with_step(assignment=assignment.but(move=None))
        self.wait(Question(text=asking, slot=""))

    def credit(self, finished: Assignment, practice: Practice, outcome: Outcome | None) -> None:
        if not self.task.contract.mode.is_owners_work:
            raise self._guard.refusal(Action.PLAN, "A step is done only when it has passed its checks.")
        task = self.task.with_step(assignment=finished.but(move=None), outcome=outcome, state="done")
        self._save(task.but(practice=(*task.practice, practice)))

    def pause(self, why: str) -> None:
        self._save(self.task.but(state=State.PAUSED, summary=why))

    def give_up(self, problem: str, gate: Gate | None = None) -> None:
        """Failed, if a check did not pass. Otherwise blocked, by what `problem` names."""
        task, checked = self.task, False
        if task.at < len(task.steps):
            checked = any(not finding.ok for finding in self.step.findings)
            task = task.with_step(state="failed", problem=problem, gate=gate or self.step.gate)
        self._records.approvals.withdraw(task.id)
        self._end(task.but(state=State.FAILED if checked else State.BLOCKED, summary=problem))

    def finish(self) -> None:
        steps = self.task.steps
        if not steps or self.task.at < len(steps):
            raise self._guard.refusal(
                Action.PLAN, "A task is done only when every step has passed its checks."
            )
        if self.task.contract.mode.is_owners_work:
            return self._end(self.task.but(state=State.DONE, summary=tally(self.task)))
        said = [step.outcome.said for step in steps if step.outcome]
        if not said:
            return self._end(self.task.but(state=State.BLOCKED, summary="You skipped every step."))
        said += [f"Skipped: {step.words}" for step in steps if step.state == "skipped"]
        self._guard.governance.known_good.confirm(self.task.agent, self._model, self.task.release)
        return self._end(self.task.but(state=State.DONE, summary="\n".join(said)))

    def _require_no_failed_check(self) -> None:
        """A verdict stands: the step that it failed is neither replaced nor passed over."""
        if self.task.at < len(self.task.steps) and not all(finding.ok for finding in self.step.findings):
            raise self._guard.refusal(Action.PLAN, "A check of this step has failed, so the task must end.")

    def _end(self, task: Task) -> None:
        if self._records.episodes.all(parent=task.id):
            raise self._guard.refusal(Action.PLAN, "A task ends, and is counted, only once.")
        self._guard.record("end task", state=task.state)
        self._save(task)
        if task.contract.mode.is_owners_work:  # it says nothing of the agent's competence or habits
            return
        uses = tuple(
            Use(
                tool=tool.name,
                version=tool.version,
                worked=step.state == "done",
                strength=tool.strength,
                choices=_choices(step, tool),
            )
            for step in task.steps
            if step.state in ("done", "failed") and (tool := self._records.tools.get(step.tool))
            if not _is_idle(step, tool)
        )
        episode = {"parent": task.id, "state": task.state.value, "agent": task.agent, "model": self._model}
        self._records.episodes.add(Episode.model_validate(episode | {"uses": uses}))

    def _save(self, task: Task) -> None:
        sources = task.sources | self.sources
        self.task = self._records.tasks.save(task.but(spent=self._meter.settle(), sources=sources))
        self._show(self.task)


def _is_idle(step: Step, tool: Manifest) -> bool:
    """A step that is there to change something, and gave the evaluator nothing to look at, earns nothing."""
    only_writes = tool.source == "parsed" and Action.WRITE in tool.actions and not tool.result
    return only_writes and step.state == "done" and not step.findings


def _choices(step: Step, tool: Manifest) -> dict[str, str]:
    said = {slot: value for slot, value in step.arguments.items() if slot not in step.recalled}
    if found := re.search(r"\.\w+$", said.get("into", "")):
        said["format"] = found[0]
    return {slot: fold(said[slot]) for slot in tool.habits if said.get(slot)}
