"""What is known of one version and of one run, gathered for the owner."""

from dataclasses import dataclass

from psos.app.improving.changes import Changes
from psos.core.evaluation.run import Candidate, Fate, Run
from psos.core.release.kernel import Kind, Observation
from psos.core.release.ledger import Standing
from psos.core.release.pins import Upstream
from psos.core.release.probation import Tally
from psos.core.release.receipts import Decision, Receipt
from psos.core.release.remit import Remit
from psos.core.release.version import Sample, Track, Version


@dataclass(frozen=True)
class Brief:
    """Enough to say in a line what a version is."""

    version: Version
    remit: Remit
    kind: Kind
    standing: Standing
    gains: frozenset[str]  # the capabilities that its parent lacks
    asks_for: frozenset[str]  # those of them that still need the owner's grant
    objections: tuple[str, ...]  # why the kernel refused it, or would now
    receipts: tuple[Receipt, ...]
    agent: str
    upstream: Upstream | None

    @property
    def waits(self) -> bool:
        return self.standing is Standing.PROPOSED and not self.objections

    @property
    def reasons(self) -> list[str]:
        """Why it was refused or rolled back."""
        return [*self.objections, *(decision.why for decision in self.decisions if decision.why)]

    @property
    def decisions(self) -> list[Decision]:
        return [receipt for receipt in self.receipts if isinstance(receipt, Decision)]


@dataclass(frozen=True)
class Report(Brief):
    seen: Observation | None  # None if the evaluator did not sign it
    changes: Changes | None  # None while an exam closes a document that it learned from
    samples: tuple[Sample, ...]
    hidden_samples: int
    touches: tuple[str, ...]
    tally: Tally
    is_for_this_model: bool


@dataclass(frozen=True)
class Root:
    """The shipped version, from which a track's others descend."""

    track: Track
    remit: Remit
    domain: str
    is_active: bool
    receipts: tuple[Receipt, ...]  # of the rollbacks that led to it
    agent: str


@dataclass(frozen=True)
class RunReport:
    run: Run
    remit: Remit
    candidates: tuple[Candidate, ...]  # oldest first
    closed: frozenset[str]  # the candidates whose words an exam hides
    proposal: Brief | None
    agent: str

    @property
    def kept(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.state is Fate.KEPT]

    @property
    def start(self) -> Candidate | None:
        return next((c for c in self.candidates if c.genome.key == self.run.start and c.tried), None)

    def parent_of(self, candidate: Candidate) -> Candidate | None:
        return next((c for c in self.candidates if c.id in candidate.parents[:1]), None)

    def best_with_forebears(self, most: int) -> list[Candidate]:
        """Parents come before their children."""
        wanted = {c.id for c in sorted(self.kept, key=lambda c: -c.fitness)[:most]} | {self.run.finalist}
        for candidate in reversed(self.candidates):
            if candidate.id in wanted:
                wanted.update(candidate.parents[:1])
        return [candidate for candidate in self.kept if candidate.id in wanted]

    def generations(self) -> list[tuple[int, float, float]]:
        """Each with the best fitness so far, and the mean of its own candidates."""
        by_number: dict[int, list[float]] = {}
        for candidate in self.kept:
            if candidate.tried:
                by_number.setdefault(candidate.generation, []).append(candidate.fitness)
        found: list[tuple[int, float, float]] = []
        for number, own in sorted(by_number.items()):
            found.append((number, max(own + [best for _, best, _ in found[-1:]]), sum(own) / len(own)))
        return found
