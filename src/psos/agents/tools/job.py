"""What a tool is given, what it gives back, and the ways in which it can give up."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import Request, unquoted
from psos.core.effects.changes import Edit
from psos.core.effects.workspace import Entry
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Outcome, Step
from psos.errors import PsosError

# "Replace something in a.txt"
VAGUE = re.compile(r"(?i)something( else)?|some (text|words?|stuff)|(a|one) (word|line|phrase|bit of text)")
# Around a name in a reply: "Call it notes.txt, please."
AROUND_A_REPLY = re.compile(
    r"(?i)^(please )?((call|name|rename|save|put|move|copy) (it|them|the \w+) )?((as|to|in|into) )?"
    r"|,? please\W*$|[.!]$"
)
NAMING_SLOTS = ("into", "to")


class Unclear(PsosError):
    """The owner is asked, and their reply fills the slot."""

    def __init__(self, question: str, slot: str) -> None:
        super().__init__(question)
        self.slot = slot


class Misfit(PsosError):
    """These words are not for this tool, and another may be tried."""


class Retry(PsosError):
    """Another attempt may go better."""


class NoneFit(PsosError):
    """The words are understood, and no file is as they say."""


@dataclass(frozen=True)
class Work:
    outcome: Outcome
    edits: Sequence[Edit] = ()


@dataclass(frozen=True)
class Job:
    door: TaskDoor
    step: Step
    _parsed: dict[str, Request] = field(default_factory=dict)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.door.release)

    @cached_property
    def entries(self) -> list[Entry]:
        return self.door.files.entries()

    @cached_property
    def files(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.is_folder]

    @cached_property
    def folders(self) -> list[Entry]:
        """The shallowest first."""
        return sorted((e for e in self.entries if e.is_folder), key=lambda e: e.path.count("/"))

    @cached_property
    def taken(self) -> set[str]:
        """Every path, without letter case."""
        return {entry.path.casefold() for entry in self.entries}

    @cached_property
    def earlier_steps(self) -> list[Step]:
        return self.door.docket.earlier

    @property
    def earlier(self) -> Outcome | None:
        return self.earlier_steps[-1].outcome if self.earlier_steps else None

    @property
    def later_steps(self) -> Sequence[Step]:
        task = self.door.docket.task
        return task.steps[task.at + 1 :]

    @property
    def request(self) -> Request:
        """The step's words, with the names in them told apart."""
        return self.parse(self.step.words)

    @property
    def whole_request(self) -> Request:
        return self.parse(self.door.docket.task.contract.request)

    def parse(self, text: str) -> Request:
        if text not in self._parsed:
            paths = [entry.path for entry in self.files] if self.door.files.given else []
            self._parsed[text] = Request.parse(text, paths)
        return self._parsed[text]

    def phrase(self, slot: str) -> Request:
        return self.parse(self.step.arguments.get(slot, ""))

    def without(self, *slots: str) -> Request:
        """The step's words less what these slots hold, so that a text to be written gives no order."""
        words = self.step.words
        for value in filter(None, map(self.step.arguments.get, slots)):
            words = re.sub(rf"(?<![\w.]){re.escape(value)}(?!\.?\w)", " ", words)
        return self.parse(words)

    def says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.request.text))

    def is_cued(self, tool: str) -> bool:
        return bool(self.door.tools[tool].cues.search(self.request.text.lower()))

    def is_reply(self, slot: str) -> bool:
        """Whether the slot holds the owner's answer to a question."""
        return self.step.arguments.get(slot) in [reply.strip() for reply in self.door.docket.task.replies]

    def is_quoted(self, slot: str) -> bool:
        return unquoted(typed := self.typed(slot)) != typed

    def typed(self, slot: str) -> str:
        """With any quotation marks."""
        typed = self.step.arguments.get(slot, "").strip()
        return AROUND_A_REPLY.sub("", typed) if slot in NAMING_SLOTS and self.is_reply(slot) else typed

    def given(self, slot: str) -> str:
        return unquoted(self.typed(slot))

    def needed(self, slot: str) -> str:
        is_vague = VAGUE.fullmatch(self.typed(slot)) and not self.is_reply(slot)
        if is_vague or not self.given(slot):
            raise self.question(slot)
        return self.given(slot)

    def question(self, slot: str) -> Unclear:
        return Unclear(self.door.tools[self.step.tool].slots[slot].question or "Which files?", slot)


Tool = Callable[[Job], Work]
