"""What a tool is given, what it gives back, and the ways in which it can give up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import Request, unquoted
from psos.core.effects.changes import Edit
from psos.core.effects.workspace import Entry
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Outcome, Step
from psos.errors import PsosError


class Unclear(PsosError):
    """The owner is asked, and their reply fills the slot."""

    def __init__(self, question: str, slot: str) -> None:
        super().__init__(question)
        self.slot = slot


class Misfit(PsosError):
    """These words are not for this tool, and another may be tried."""


class Retry(PsosError):
    """Another attempt may go better."""


@dataclass(frozen=True)
class Work:
    outcome: Outcome
    edits: Sequence[Edit] = ()


@dataclass(frozen=True)
class Job:
    door: TaskDoor
    step: Step

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.door.release)

    @cached_property
    def entries(self) -> list[Entry]:
        return self.door.files.entries()

    @cached_property
    def request(self) -> Request:
        """The step's words, with the names in them told apart."""
        return self.parse(self.step.words)

    @cached_property
    def earlier(self) -> Outcome | None:
        return next((step.outcome for step in reversed(self.door.docket.earlier)), None)

    def parse(self, text: str) -> Request:
        return Request.parse(
            text,
            [entry.path for entry in self.entries if not entry.is_folder] if self.door.files.given else [],
        )

    def given(self, slot: str) -> str:
        return unquoted(self.step.arguments.get(slot, ""))

    def needed(self, slot: str) -> str:
        if not (value := self.given(slot)):
            raise Unclear(self.door.tools[self.step.tool].slots[slot].question, slot)
        return value


Tool = Callable[[Job], Work]
