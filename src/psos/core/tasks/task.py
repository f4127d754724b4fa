"""A task: its contract, its steps, and how far it has come. All of it is stored, so it survives a restart."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal, Self

from pydantic import Field

from psos.core.governance.budgets import Amounts
from psos.core.identity.profile import Action
from psos.core.links import Link
from psos.core.routing.route import Route
from psos.core.tasks.assignment import Assignment
from psos.core.tasks.checks import Check, Finding
from psos.core.tasks.manifest import Manifest
from psos.records import Record
from psos.vault.dossiers import Dossier
from psos.vault.library.library import Scope


class Mode(StrEnum):
    DELEGATE = "delegate"
    COPILOT = "copilot"  # the owner agrees to each step, or skips it
    TUTOR = "tutor"  # the owner works, with questions and hints
    COACH = "coach"  # the owner works, with a plan before and feedback after
    EXAMINER = "examiner"  # the owner works, once and with no help

    @property
    def is_owners_work(self) -> bool:
        """In such a mode the agent changes nothing."""
        return self not in (Mode.DELEGATE, Mode.COPILOT)


class State(StrEnum):
    WORKING = "working"
    WAITING = "waiting"  # for an approval or a reply
    PAUSED = "paused"  # stopped, or cut off by a crash
    DONE = "done"
    BLOCKED = "blocked"
    FAILED = "failed"  # it acted, and a check did not pass
    UNDONE = "undone"


class Gate(StrEnum):
    ACT = "act"  # the model writes the result
    TOOL = "use a tool"
    ASK = "ask"
    DELEGATE = "delegate"
    ABSTAIN = "abstain"


class Claim(Record):
    text: str
    status: Literal["observed", "retrieved", "computed", "inferred", "assumed", "unknown", "conflicting"]
    confidence: float = 1.0
    evidence: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    next_check: str = ""


class Grid(Record):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    figures: tuple[int, ...] = ()  # the columns that hold numbers


class Outcome(Record):
    """What a step made. It may hold words from files, so no plan is ever made from it."""

    said: str
    result: str = ""  # for a later step to save or send
    grid: Grid | None = None
    detail: Grid | None = None  # for a write-up
    title: str = ""  # of the result
    notes: tuple[str, ...] = ()  # how the result was reached, or its sources
    paths: tuple[str, ...] = ()  # what "it" or "them" means in the next step
    inputs: tuple[str, ...] = ()  # what "the originals" means
    folder: str = ""  # what "there" means
    assumed: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    act: str = ""  # its effect on the world
    links: tuple[Link, ...] = ()  # to what it made in the vault


class Step(Record):
    tool: str  # "" if no tool can serve these words
    words: str  # the owner's
    arguments: dict[str, str] = Field(default_factory=dict)
    recalled: dict[str, str] = Field(default_factory=dict)  # by slot: the memory that filled it
    sure: float = 1.0  # that this is the tool meant
    state: Literal["planned", "doing", "done", "failed", "skipped"] = "planned"
    gate: Gate | None = None
    outcome: Outcome | None = None
    findings: tuple[Finding, ...] = ()
    failures: tuple[str, ...] = ()  # of earlier attempts
    barred: tuple[str, ...] = ()  # tools that did not fit
    problem: str = ""
    assignment: Assignment | None = None  # if the owner does it


class Contract(Record):
    request: str
    workspace: str = ""
    mode: Mode = Mode.DELEGATE
    scope: Scope = Scope()
    budget: Amounts = Amounts()
    # These three are fixed with the plan.
    deliverables: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()

    def promising(self, tools: Sequence[Manifest]) -> Self:
        return self.but(
            deliverables=tuple(dict.fromkeys(tool.effects for tool in tools)),
            checks=tuple(dict.fromkeys(tool.check for tool in tools)),
            actions=tuple(dict.fromkeys(action for tool in tools for action in tool.actions)),
        )


class Question(Record):
    text: str
    slot: str


class Practice(Record):
    """How the owner did at a step that they finished themselves."""

    tool: str  # "" for work that no tool could have done
    right: bool
    alone: bool  # right at once, with no hint, plan or showing
    hints: int = 0
    shown: bool = False
    confidence: float | None = None
    self_marked: bool = False
    at: float


class Task(Dossier):
    kind = "task"
    state: State = State.WORKING
    agent: str
    contract: Contract
    follows: str = ""  # an earlier task of the same chat, which "it" may point back to
    route: Route | None = None  # why this agent has it
    primary: str = ""  # for a handoff: the other agent's task that it is a part of
    given: Step | None = None  # and the step that it builds on
    replies: tuple[str, ...] = ()  # all else that the owner has said about it
    unplanned: str = ""  # words that have yet to be made into steps
    steps: tuple[Step, ...] = ()
    summary: str = ""
    question: Question | None = None
    asked: int = 0  # approvals and questions
    ceiling: int | None = None  # a level that the agent lowered itself to
    lowered_because: str = ""
    spent: Amounts = Amounts()
    release: str = ""
    practice: tuple[Practice, ...] = ()

    @property
    def title(self) -> str:
        return self.contract.request

    @property
    def said(self) -> str:
        """All of the owner's own words."""
        return " ".join((self.contract.request, *self.replies))

    @property
    def at(self) -> int:
        """The step in hand. It is past the last when none is left."""
        left = (at for at, step in enumerate(self.steps) if step.state not in ("done", "skipped"))
        return next(left, len(self.steps))

    @property
    def is_open(self) -> bool:
        return self.state in (State.WORKING, State.WAITING, State.PAUSED)

    @property
    def assignment(self) -> Assignment | None:
        """What it waits for the owner to do."""
        return self.steps[self.at].assignment if self.question and self.at < len(self.steps) else None

    def is_work_of(self, agent: str) -> bool:
        return self.agent == agent and not self.contract.mode.is_owners_work

    def with_step(self, **changes: object) -> "Task":
        at = self.at
        return self.but(steps=(*self.steps[:at], self.steps[at].but(**changes), *self.steps[at + 1 :]))

    @property
    def claims(self) -> list[Claim]:
        found = []
        for step in self.steps:
            if (outcome := step.outcome) and not step.assignment:
                passed, failed = ([f.what for f in step.findings if f.ok is ok] for ok in (True, False))
                usual = {Gate.ACT: "inferred", Gate.DELEGATE: "retrieved"}.get(step.gate or Gate.TOOL)
                status = "conflicting" if failed else usual or ("observed" if passed else "computed")
                found.append(
                    Claim.model_validate(
                        {
                            "text": outcome.said,
                            "status": status if step.state != "doing" else "unknown",
                            "confidence": 0.0 if failed else step.sure,
                            "evidence": (*passed, *outcome.notes),
                            "against": failed,
                            "next_check": f"Open {outcome.paths[0]}." if outcome.paths else "",
                        }
                    )
                )
                found += [Claim(text=text, status="assumed", confidence=0.5) for text in outcome.assumed]
        return found
