"""What one agent may say to another. A message is data to its receiver, and never an order."""

from enum import StrEnum
from typing import Literal

from psos.core.governance.budgets import Amounts
from psos.core.tasks.task import Step
from psos.records import Record
from psos.vault.dossiers import Dossier


class Fate(StrEnum):
    SENT = "sent"
    DELIVERED = "delivered"
    REFUSED = "refused"


class Terms(Record):
    """Of a handoff, whose goal is the message's text: the owner's own words for that part."""

    primary: str  # the agent that answers for the whole
    kind: str  # of task
    deliverable: str
    check: str
    budget: Amounts  # what the sender has left
    workspace: str = ""


class Message(Dossier):
    """One that belongs to a task has it as its parent."""

    kind = "message"
    is_sequel = True
    state: Fate = Fate.SENT
    type: Literal["note", "handoff", "result", "lesson"] = "note"
    sender: str
    receiver: str
    text: str
    carries: frozenset[str] = frozenset()  # the domains that any of it comes from
    thread: str = ""  # the first message of those that follow from one request
    reason: str = ""  # for a refusal
    step: int = 0  # of its task
    terms: Terms | None = None
    work: Step | None = None  # what a handoff builds on, or what a result brings back
    task: str = ""  # the receiver's, for a handoff and its result
    is_verified: bool = False  # for a result: that task passed its checks

    @property
    def title(self) -> str:
        return self.text
