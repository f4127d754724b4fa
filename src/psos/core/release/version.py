"""A candidate for release. It may hold the owner's text, so it lives in the domain that it learned from."""

import secrets
from typing import Self

from pydantic import Field

from psos.core.identity.profile import Profile
from psos.core.identity.signing import Signed
from psos.core.release.genome import Genome
from psos.core.release.kernel import Contract, digest
from psos.core.release.remit import Remit, remits
from psos.records import Record
from psos.vault.dossiers import Dossier

SHIPPED = "shipped"  # the version at the root of every track


class Track(Record):
    """One line of versions, of which exactly one is active."""

    skill: str
    model: str
    home: str  # the id of a domain
    # An agent's identity. The tracks of the skill's built-in agent have none, and do not mention it.
    holder: str = Field(default="", exclude_if=lambda holder: not holder)

    @classmethod
    def of(cls, agent: Profile, remit: Remit, model: str, home: str) -> Self:
        holder = "" if agent.name == remit.agent else agent.identity
        return cls(skill=remit.name, model=model, home=home, holder=holder)

    @classmethod
    def named(cls, name: str) -> Self:
        skill, model, home, *holder = name.split(" ")
        return cls(skill=skill, model=model, home=home, holder="".join(holder))

    def is_of(self, agent: Profile) -> bool:
        if self.holder:
            return self.holder == agent.identity
        return self.skill in remits() and remits()[self.skill].agent == agent.name

    def __str__(self) -> str:
        return f"{self.skill} {self.model} {self.home} {self.holder}".removesuffix(" ")


class Artefact(Record):
    genome: Genome
    # It is kept with the genome, so that a digest on a receipt says nothing once the domain is shredded.
    salt: str = Field(default_factory=lambda: secrets.token_hex(16))

    @property
    def canonical(self) -> bytes:
        return self.salt.encode() + self.genome.canonical

    @property
    def digest(self) -> str:
        return digest(self.canonical)


class Figures(Record):
    """Of a version and its parent, on the same held-out cases."""

    cases: int
    parent_fitness: float
    fitness: float
    parent_right: float
    right: float
    parent_scores: dict[str, float] = Field(default_factory=dict)  # the parts of fitness, by their letters
    scores: dict[str, float] = Field(default_factory=dict)


class Version(Dossier):
    """Never changed once stored. Its standing follows from the receipts."""

    kind = "version"
    track: Track
    artefact: Artefact
    contract: Contract
    observation: Signed  # by the evaluator
    figures: Figures
    predicted: float = 0.0  # the gain, as foretold before any held-out case was tried
    run: str = ""
    taught: frozenset[str] = frozenset()  # the cases whose text it may hold
    inherited: str = ""  # the version of another agent that it is a copy of

    @property
    def title(self) -> str:
        return f"{self.track.skill} {self.id}"


class Sample(Dossier):
    """One held-out case on which a version and its parent differ. An empty reply is a refusal."""

    kind = "sample"
    asked: str
    expected: str
    before: str
    after: str
    better: bool
