"""A task's log: each thing that its records hold, as an entry that a sentence can link to."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from psos.core.effects.changes import Change


class What(StrEnum):
    """Each comment says what the entry's `text` is, and then its `label`."""

    REQUEST = "request"  # the owner's words; the agent
    HANDOFF = "handoff"  # the words for a part that another agent took; that agent
    REPLY = "reply"  # the owner's later words
    LOWERED = "lowered"  # why; the level
    STEP = "step"  # the owner's words; what the tool does
    MISFIT = "misfit"  # a tool that was tried first
    SETBACK = "setback"  # why an attempt failed
    ASSUMED = "assumed"
    INPUT = "input"  # files that a step worked from
    LEAVE = "leave"  # the rule that allowed an act, or had the owner asked; the act's heading
    ACT = "act"  # its heading; the type of its effect
    RESULT = "result"  # what the tool reported
    CHECK = "check"  # what the evaluator found
    PROBLEM = "problem"  # why a step or the task went no further
    QUESTION = "question"  # one that is still open
    PRACTICE = "practice"  # a step that the owner did themselves
    METHOD = "method"  # how such a step is done by hand; the question to ask oneself
    END = "end"
    # These come from the audit log.
    EVENT = "event"  # the level and the policy in force; the action
    TALLY = "tally"  # reads or model calls; the action
    GAP = "gap"  # where the task's records and the audit log disagree
    CHAIN = "chain"  # whether the audit log is whole


DECISIONS = (
    What.HANDOFF,
    What.REPLY,
    What.LOWERED,
    What.STEP,
    What.ASSUMED,
    What.LEAVE,
    What.QUESTION,
    What.PRACTICE,
)
FAILURES = (What.MISFIT, What.SETBACK, What.PROBLEM, What.GAP)
CARRIED_OUT = ("made", "undone")


@dataclass(frozen=True)
class Entry:
    id: str  # says where the record is: "step 2", "act 3f9c01aa42", "step 2 check 1"
    what: What
    text: str = ""
    label: str = ""
    state: str = ""
    step: int | None = None
    act: str = ""
    tool: str = ""
    when: str = ""
    count: int | None = None
    paths: tuple[str, ...] = ()  # those that were read
    changes: tuple[Change, ...] = ()
    lines: tuple[str, ...] = ()  # a diff, a command, a message or a result

    @property
    def is_failure(self) -> bool:
        return self.what in FAILURES or self.state in ("failed", "refused", "broken")

    @property
    def must_be_told(self) -> bool:
        """Every decision, every failure, all that was done to the world, and how it ended."""
        is_done = self.what is What.ACT and self.state in ("begun", *CARRIED_OUT)
        is_owners = self.what is What.EVENT and self.state == "owner"
        return self.what in (*DECISIONS, What.END) or self.is_failure or is_done or is_owners


@dataclass(frozen=True)
class Log:
    task: str
    entries: tuple[Entry, ...]

    @property
    def request(self) -> Entry:
        return self.entries[0]

    def all(self, *whats: What) -> list[Entry]:
        return [entry for entry in self.entries if entry.what in whats]

    def of_step(self, step: int | None) -> Iterator[Entry]:
        return (entry for entry in self.entries if entry.step == step)


def stamp(seconds: float) -> str:
    then = datetime.fromtimestamp(seconds).astimezone()
    return f"{then.day} {then:%b %Y at %H:%M}"
