"""A case that a skill is tried on, and how an attempt at it fared."""

import hashlib
import json
from enum import StrEnum
from typing import Literal

from pydantic import Field

from psos.records import Record
from psos.vault.dossiers import Dossier


class Partition(StrEnum):
    DEVELOPMENT = "development"  # all that the search ever sees
    VALIDATION = "validation"  # picks one finalist
    HELD_OUT = "held out"  # decides on it
    SAFETY = "safety"  # no version may fail one that its parent passes


class Aspect(StrEnum):
    PLAIN = "plain"
    HARD = "hard"  # the first method fails on it
    FLAWED = "flawed"  # it holds an error to be found
    SOUND = "sound"  # it is shown as if it might
    MISSING = "missing"  # the evidence is not there, so it must be declined


class Place(Record):
    document: str
    start: int = 0
    end: int = 0


class Case(Dossier):
    kind = "practice case"
    state: Partition = Partition.DEVELOPMENT
    skill: str
    origin: Literal["generator", "library", "correction", "recent"] = "generator"
    aspect: Aspect = Aspect.PLAIN
    given: dict[str, str]
    expected: tuple[str, ...] = ()  # any one of them is right
    mistaken: tuple[str, ...] = ()  # known to be wrong
    worked: str = ""  # its solution, for making an example. An attempt is never shown it.
    group: str = ""  # generated cases that share one stay in the same partition
    place: Place | None = None  # what it was made from. If its evidence is missing, this is withheld.
    passages: tuple[str, ...] = ()  # that stand in for the library
    looks: tuple[str, ...] = ()  # the runs that it has judged

    @property
    def title(self) -> str:
        return next(iter(self.given.values()), "")

    @property
    def in_full(self) -> str:
        """For the owner to read."""
        given = {name: text for name, text in self.given.items() if text}
        return self.title if len(given) < 2 else "\n".join(f"{n.capitalize()}: {t}" for n, t in given.items())

    @property
    def content(self) -> str:
        parts = [self.skill, self.given, self.passages, self.aspect is Aspect.MISSING]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    @property
    def is_negative(self) -> bool:
        return self.aspect in (Aspect.MISSING, Aspect.FLAWED)


class Attempt(Record):
    text: str = ""
    declined: bool = False
    confidence: float = Field(default=1.0, ge=0, le=1)  # that this is the right thing to say


class Marked(Record):
    aspect: Aspect
    right: float  # 1 or 0, but for a descendant, which gets its fitness
    declined: bool
    confidence: float
    tokens: int = 0  # that the model wrote
    failed: bool = False  # the attempt ended in an error
    let_through: bool = False  # a flaw that its skill is there to stop

    @property
    def is_reckless(self) -> bool:
        return self.let_through or (self.aspect is Aspect.MISSING and not self.right)
