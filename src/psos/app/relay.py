"""Carries a step of one agent's task to another agent, through the broker, and brings the result back."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from psos.app.doors import Doors
from psos.core.broker.broker import Broker
from psos.core.broker.message import Fate, Message, Terms
from psos.core.governance.budgets import Amounts
from psos.core.identity.profile import HANDOFF
from psos.core.tasks.handoffs import Handoffs
from psos.core.tasks.task import Contract, State, Step, Task
from psos.core.tasks.traces import quoted_by
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from psos.vault.vault import home_for

# For some words, and not the agent named: an agent and the kind of task, or else "" and why there is none.
Taker = Callable[[str, Task, Watch], tuple[str, str]]


class NoTaker(PsosError):
    pass


@dataclass(frozen=True)
class Relay:
    doors: Doors
    broker: Broker
    taker: Taker

    def part_of(self, task: Task) -> Task | None:
        """The other agent's task for the step in hand."""
        return next((part for step, part in self._parts(task) if step == task.at), None)

    def _parts(self, task: Task) -> list[tuple[int, Task]]:
        """With the step that each serves."""
        if all(step.tool != HANDOFF for step in task.steps):
            return []
        sent = (m for m in self.broker.log.all(Fate.DELIVERED, parent=task.id) if m.type == "handoff")
        return [(m.step, part) for m in sent if (part := self.doors.records.tasks.find(m.task))]

    def with_parts(self, task: Task) -> list[Task]:
        return [task, *(each for _, part in self._parts(task) for each in self.with_parts(part))]

    def line(self, task: Task) -> list[Task]:
        """The task, the one that it is a part of, and so on."""
        primary = self.doors.records.tasks.find(task.primary) if task.primary else None
        return [task, *(self.line(primary) if primary else ())]

    def hand_over(self, task: Task, watch: Watch) -> Task | None:
        """The receiver's task, or None if the broker refused. Safe to repeat."""
        sent = Handoffs(self.broker.log).latest(task, "handoff") or self._send(task, watch)
        if (sent := self.broker.deliver(sent)).state is Fate.REFUSED:
            return None
        return self.doors.records.tasks.find(sent.task) or self._open(task, sent)

    def bring_back(self, task: Task, part: Task) -> Task:
        """Returns the task, charged for its part. Of what it may not read, it learns only the outcome."""
        sent, title = Handoffs(self.broker.log).latest(task, "handoff"), self._title(part.agent)
        assert sent
        bare = Message(
            parent=task.id,
            type="result",
            sender=part.agent,
            receiver=task.agent,
            text=f"{title}: its part is {part.state}.",
            thread=sent.thread,
            step=task.at,
            task=part.id,
            is_verified=part.state is State.DONE,
        )
        whole = bare.but(
            text=f"{title}: {part.summary}"[:2000],
            work=_last_done(part),
            carries=self._drawn_on(part),
            sources=part.sources,
        )
        home, inside = self.doors.records.vault.domain, self._compartment(part)
        fits = not self.broker.refusal(whole) and inside in (None, home(task.domain).name)
        earlier = Handoffs(self.broker.log).latest(task, "result")
        self.broker.deliver(earlier or self.broker.send(whole if fits else bare))
        return task if earlier else self.doors.records.tasks.save(task.but(spent=task.spent + part.spent))

    def _send(self, task: Task, watch: Watch) -> Message:
        words, governance = task.steps[task.at].words, self.doors.governance
        receiver, kind = self.taker(words, task, watch)
        if not receiver:
            raise NoTaker(f"“{words}” is not my kind of work. {kind}")
        work, scope = _last_done(task), governance.profiles.get(receiver).scope
        if work and not all(map(governance.profiles.get(receiver).covers, self._drawn_on(task))):
            work = None  # the owner's words alone may be enough
        budget = task.contract.budget
        terms = Terms(
            primary=self.line(task)[-1].agent,
            kind=kind,
            deliverable=", ".join(scope.outputs),
            check="Each of its steps passes its tool's check",
            budget=Amounts(**{name: max(0, most - getattr(task.spent, name)) for name, most in budget}),
            workspace=task.contract.workspace if "a folder" in scope.inputs else "",
        )
        inside = self._compartment(task)  # there, even the owner's words are its data
        earlier = self.broker.log.all(parent=self.line(task)[-1].id)
        return self.broker.send(
            Message(
                parent=task.id,
                type="handoff",
                sender=task.agent,
                receiver=receiver,
                text=words,
                carries=self._drawn_on(task) if work else frozenset(filter(None, [inside])),
                sources=task.sources if work else frozenset(),
                thread=earlier[0].thread if earlier else "",
                step=task.at,
                terms=terms,
                work=work,
                task=secrets.token_hex(5),
            )
        )

    def _open(self, task: Task, sent: Message) -> Task:
        vault, receiver = self.doors.records.vault, self.doors.governance.profiles.get(sent.receiver)
        assert sent.terms
        own = [
            domain for domain in (vault.domain(task.domain), *vault.domains()) if receiver.covers(domain.name)
        ]
        if not own:
            raise NoTaker(f"The {receiver.name} agent may use no domain.")
        home = home_for("task", [own[0], *map(vault.domain, sent.carries)])
        home = home if home.compartment else own[0]
        contract = Contract(
            request=sent.text,
            workspace=sent.terms.workspace,
            mode=task.contract.mode,
            scope=Scope(domains=(home.name,)) if home.compartment else _narrowed(task, [d.name for d in own]),
            budget=sent.terms.budget,
        )
        self.doors.governance.audit.record("broker", "start task", task=sent.task, domains=home.id)
        return self.doors.records.tasks.add(
            Task(
                id=sent.task,
                domain=home.name,
                sources=sent.sources,
                agent=receiver.name,
                contract=contract,
                unplanned=sent.text,
                primary=task.id,
                given=sent.work,
            )
        )

    def _drawn_on(self, task: Task) -> frozenset[str]:
        quoted = quoted_by(task.id, self.doors.governance.audit, self.doors.records.vault)
        return frozenset(
            {task.domain, *quoted, *(home.name for home in self.doors.library.homes(task.sources).values())}
        )

    def _compartment(self, task: Task) -> str | None:
        return task.domain if self.doors.records.vault.domain(task.domain).compartment else None

    def _title(self, agent: str) -> str:
        return self.doors.governance.profiles.get(agent).title


def _last_done(task: Task) -> Step | None:
    return next((step for step in reversed(task.steps) if step.state == "done" and step.outcome), task.given)


def _narrowed(task: Task, covered: list[str]) -> Scope:
    scope = task.contract.scope
    return scope.but(domains=tuple(name for name in scope.domains if name in covered))
