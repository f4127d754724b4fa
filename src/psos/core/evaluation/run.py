"""The record of one run of practice, and of each candidate that it tried."""

from collections.abc import Sequence
from enum import StrEnum
from statistics import fmean
from typing import Self

from pydantic import Field

from psos.core.evaluation.case import Marked
from psos.core.evaluation.fitness import Preset, delivered, fitness
from psos.core.release.genome import Genome
from psos.core.release.pins import Upstream
from psos.core.release.version import Track
from psos.vault.dossiers import Dossier


class Stage(StrEnum):
    GATHERING = "gathering cases"
    SEARCHING = "searching"
    CHOOSING = "choosing a finalist"
    PROVING = "testing on held-out cases"
    PROPOSED = "proposed"
    NO_GAIN = "no gain"


class Fate(StrEnum):
    KEPT = "kept"  # it was tried on the whole batch, and may be a parent
    DROPPED = "dropped early"
    REFUSED = "refused"


class Run(Dossier):
    """Saved as it goes, so that it resumes. It holds none of the owner's text."""

    kind = "practice run"
    state: Stage = Stage.GATHERING
    track: Track
    preset: str
    seed: int
    seconds: float  # that it may take
    most_calls: int | None = None
    start: str  # the key of the genome that ran when it began
    is_upgrade: bool = False  # it tests a shipped version, and searches for none
    upstream: Upstream | None = None  # where that version is from, if it did not come with the program
    spent: float = 0.0
    calls: int = 0
    until: float = 0.0  # the share of its allowance at which the stage ends
    batch: tuple[str, ...] = ()  # development cases
    marks: dict[str, dict[str, Marked]] = Field(default_factory=dict)
    finalist: str = ""
    version: str = ""
    note: str = ""  # why it found nothing
    ended: float = 0.0
    seen: bool = False

    @property
    def is_over(self) -> bool:
        return self.state in (Stage.PROPOSED, Stage.NO_GAIN)

    @property
    def title(self) -> str:
        return self.track.skill


class Candidate(Dossier):
    """Its parent dossier is the run."""

    kind = "candidate"
    state: Fate = Fate.KEPT
    genome: Genome
    parents: tuple[str, ...] = ()  # candidates
    taught: frozenset[str] = frozenset()  # the cases whose text it may hold
    operator: str
    generation: int = 0
    predicted: float = 0.0  # its gain over its first parent, as foretold before it was tried
    gained: float = 0.0
    fitness: float = 0.0
    right: float = 0.0  # the share of the batch's cases that have an answer
    reckless: int = 0  # how many it answered or passed that it should not have
    tried: int = 0  # cases
    why: str = ""  # it was dropped or refused
    description: str = ""  # of itself, after the check

    def scored(self, marks: Sequence[Marked], preset: Preset) -> Self:
        right, reckless = fmean(delivered(marks) or [0]), sum(mark.is_reckless for mark in marks)
        return self.but(fitness=fitness(marks, preset), right=right, reckless=reckless, tried=len(marks))

    def is_as_safe_as(self, other: "Candidate") -> bool:
        """No fitness makes up for fewer right answers, or for more where there is none."""
        return self.right >= other.right and self.reckless <= other.reckless
