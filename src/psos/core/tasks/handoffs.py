"""A task's side of its handoffs. Its agent can only plan one and wait, and reads nothing but the result."""

from dataclasses import dataclass

from psos.core.broker.message import Fate, Message
from psos.core.links import Link
from psos.core.tasks.checks import Finding
from psos.core.tasks.interruptions import HandedOver
from psos.core.tasks.task import Outcome, Task
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers


@dataclass(frozen=True)
class Handoffs:
    log: Dossiers[Message]

    def latest(self, task: Task, type: str) -> Message | None:
        """For the step in hand."""
        own = (m for m in reversed(self.log.all(parent=task.id)) if (m.step, m.type) == (task.at, type))
        return next(own, None)

    def result(self, task: Task) -> Outcome:
        """Raises `HandedOver` until it has come."""
        sent, result = self.latest(task, "handoff"), self.latest(task, "result")
        if sent and sent.state is Fate.REFUSED:
            raise PsosError(f"I could not hand “{sent.text}” over. {sent.reason}")
        if not result or result.state is Fate.SENT:
            raise HandedOver
        if result.state is Fate.REFUSED:
            raise PsosError(f"The {result.sender} agent's result could not come back. {result.reason}")
        brought = result.work.outcome if result.work and result.work.outcome else Outcome(said="")
        link = Link(kind="task", id=result.task, label=f"The {result.sender} agent's part")
        return brought.but(said=result.text, act="", checks=(), links=(*brought.links, link))

    def finding(self, task: Task) -> Finding:
        result = self.latest(task, "result")
        passed = bool(result and result.state is Fate.DELIVERED and result.is_verified)
        return Finding(
            what=f"The other agent's part {'passed' if passed else 'did not pass'} its checks", ok=passed
        )
