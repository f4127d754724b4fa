"""An act: one exact effect that a task wants, from its proposal, through approval, to its undo."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from psos.core.development.habit import HabitChange
from psos.core.effects.changes import Change
from psos.core.identity.profile import Action
from psos.core.memory.memory import Memory
from psos.core.schedule.agenda import Item
from psos.records import Record
from psos.vault.dossiers import Dossier, digest_of


class Leave(Record):
    """To plan, read, repair or take a step. It changes nothing by itself."""

    type: Literal["leave"] = "leave"
    action: Action
    heading: str
    lines: tuple[str, ...] = ()


class Changes(Record):
    type: Literal["changes"] = "changes"
    changes: tuple[Change, ...]
    guessed: str = ""
    described: str = ""  # for changes that say little by themselves, as Git's do


class Run(Record):
    type: Literal["run"] = "run"
    action: Action = Action.TEST
    command: str = ""
    code: str = ""  # for the Python interpreter, in place of a command
    times: int = 1


class Fetch(Record):
    type: Literal["fetch"] = "fetch"
    url: str


class Letter(Record):
    type: Literal["letter"] = "letter"
    to: tuple[str, ...]
    subject: str
    body: str
    attachments: tuple[tuple[str, str], ...] = ()  # each file's name and digest
    size: int = 0


class Call(Record):
    """To a tool of one of the owner's servers."""

    type: Literal["call"] = "call"
    tool: str  # as the server names it
    pin: str
    arguments: dict[str, JsonValue]
    where: str  # the server's command or address
    host: str
    is_remote: bool


class Note(Record):
    """Something to keep in the vault."""

    type: Literal["note"] = "note"
    item: Item | None = None
    memory: Memory | None = None
    habits: tuple[HabitChange, ...] = Field(default=(), exclude_if=lambda habits: not habits)


class HealthNote(Note):
    """Only the core makes one, from the owner's words or a record's."""

    type: Literal["health"] = "health"  # type: ignore[assignment]
    must_ask: str = ""  # why it waits for the owner, whatever the level


Effect = Leave | Changes | Run | Fetch | Letter | Call | Note | HealthNote


class Stage(StrEnum):
    PROPOSED = "proposed"
    WAITING = "waiting"
    APPROVED = "approved"
    DECLINED = "declined"
    LAPSED = "lapsed"  # it expired, went stale or was withdrawn, and nothing of it was made
    BEGUN = "begun"  # after a crash, any part of it may have been made
    MADE = "made"
    UNDONE = "undone"


class Act(Dossier):
    """Its parent is the task. While it waits, it is an approval."""

    kind = "approval"
    is_sequel = True
    state: Stage = Stage.PROPOSED
    step: int
    tool: str
    effect: Annotated[Effect, Field(discriminator="type")]
    why: str = ""  # the rule that asked for approval, or that allowed it
    expires: float = 0.0
    approved: str = ""  # the digest that the owner agreed to
    status: int | None = None  # of its command
    answer: str | None = None  # to its call, which is never made twice
    repository: str = ""  # for changes to a Git repository, the state of the rest of it
    left: tuple[Change, ...] = ()  # what an undo could not take back, once it has taken back the rest

    @property
    def digest(self) -> str:
        return digest_of(self.effect.model_dump_json().encode())

    @property
    def undoable(self) -> bool:
        if isinstance(self.effect, Call):
            return not self.effect.is_remote
        return not isinstance(self.effect, Letter | Fetch)

    @property
    def leaves_a_trace(self) -> bool:
        """Whether there is something here for an undo to take back."""
        return isinstance(self.effect, Changes | Note) and self.state in (Stage.BEGUN, Stage.MADE)
