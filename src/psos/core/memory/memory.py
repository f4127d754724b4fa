"""A lasting belief, with all that is needed to judge it, and the episodes that beliefs can come from."""

from enum import StrEnum
from typing import Literal

from psos.core.identity.profile import usual_agent
from psos.records import Record
from psos.vault.dossiers import Dossier


class Standing(StrEnum):
    PROPOSED = "proposed"  # waits for the owner
    BELIEVED = "believed"
    SUPERSEDED = "superseded"
    EXPIRED = "expired"
    DOUBTED = "doubted"  # later episodes disagree
    REJECTED = "rejected"  # kept so that it is not proposed again


class Habit(Record):
    """What a tool is given when a request leaves it open."""

    tool: str
    slot: str
    value: str


class Memory(Dossier):
    kind = "memory"
    state: Standing = Standing.PROPOSED
    text: str
    origin: Literal["owner", "episodes", "document"]
    derivation: str  # how it came to be believed
    events: tuple[str, ...] = ()  # the tasks behind it
    confidence: float = 1.0
    uses: tuple[Literal["chats", "tasks"], ...] = ("chats", "tasks")
    contradicts: tuple[str, ...] = ()  # other memories, or tasks
    expires: float
    habit: Habit | None = None
    seen: bool = True  # False after a change that the owner has yet to be shown
    agent: str = ""  # see `keeper`

    @property
    def keeper(self) -> str:
        """The one agent that may read it."""
        return self.agent or usual_agent(self.domain)

    @property
    def title(self) -> str:
        return self.text


class Use(Record):
    """One tool's part in an episode."""

    tool: str
    version: int
    worked: bool
    strength: float  # of its checks, from 0 to 1
    choices: dict[str, str]  # the slots that can become habits, as the owner filled them


class Episode(Dossier):
    """Only ever added. Its parent is the task."""

    kind = "episode"
    state: Literal["done", "failed", "blocked", "undone"] = "done"
    agent: str
    model: str
    uses: tuple[Use, ...]
