"""A genome that has yet to be tried, and what it was made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.core.evaluation.case import Case
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate
from psos.core.release.genome import Genome
from psos.core.release.program import Segment


@dataclass(frozen=True)
class Variant:
    genome: Genome
    operator: str
    parents: Sequence[Candidate]
    shown: Sequence[Case] = ()  # whose text went into it

    @property
    def sources(self) -> frozenset[str]:
        return frozenset[str]().union(*(each.sources for each in (*self.parents, *self.shown)))

    @property
    def taught(self) -> frozenset[str]:
        return frozenset(case.id for case in self.shown).union(*(parent.taught for parent in self.parents))


def free_segments(genome: Genome) -> list[Segment]:
    return [segment for segment in genome.segments if not segment.protected]


def instructions(genome: Genome) -> str:
    return " ".join(segment.text for segment in free_segments(genome))


def with_segment(genome: Genome, name: str, text: str) -> Genome:
    """A new one goes last, where it leaves most of a cached prompt as it was."""
    if any(segment.name == name for segment in genome.segments):
        return genome.but(segments=tuple(s.but(text=text) if s.name == name else s for s in genome.segments))
    return genome.but(segments=(*genome.segments, Segment(name=name, text=text)))


def failures(lab: Laboratory, candidate: Candidate) -> list[Case]:
    marks = lab.mark_all(candidate.genome, lab.batch)
    return [case for case, mark in zip(lab.batch, marks, strict=True) if mark.right < 1]
