"""A step that the owner does themselves, as far as they may see it. What is held back is in its `Key`."""

from enum import StrEnum
from typing import Literal

from psos.records import Record


class Way(StrEnum):
    """How the owner's work is checked."""

    ANSWER = "answer"  # they type it
    FILES = "files"
    TESTS = "tests"
    JUDGED = "judged"  # by the owner, as code has nothing to compare it with


class Call(StrEnum):
    CHECK = "check"
    HINT = "hint"
    SHOW = "show"
    GIVE_UP = "give up"
    RIGHT = "right"  # by the owner's own judgement
    WRONG = "wrong"


class Move(Record):
    call: Call
    answer: str = ""
    confidence: float | None = None


class Assignment(Record):
    way: Way
    brief: str  # what to hand in, and how it will be checked
    question: str = ""  # to guide them
    plan: tuple[str, ...] = ()
    plan_is_models: bool = False
    hints: tuple[str, ...] = ()  # those given so far
    has_solution: bool = False
    solution: tuple[str, ...] = ()  # once they may see it
    shown: bool = False  # before they had done it
    feedback: tuple[str, ...] = ()  # what code saw at the last check
    opinion: str = ""  # the model's, unverified
    remark: str = ""  # why the last move came to nothing
    answer: str = ""  # the last that they typed
    confidence: float | None = None
    misses: int = 0
    awaits: Literal["work", "confidence", "verdict"] = "work"
    move: Move | None = None  # stored before it is dealt with, so that a restart loses none
    right: bool | None = None  # once it is finished
    self_marked: bool = False

    @property
    def is_begun(self) -> bool:
        return bool(self.hints or self.feedback or self.answer or self.solution or self.remark)
