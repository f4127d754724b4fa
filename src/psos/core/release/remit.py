"""What a skill may change about itself, and how it is judged. This ships, and never evolves."""

from functools import cache
from typing import Literal

from psos import resources
from psos.core.identity.profile import Profile
from psos.errors import PsosError
from psos.records import Record

MOST_PRECEDENTS = 100


class Range(Record):
    low: float
    high: float
    whole: bool = False
    says: str  # what it is, in the owner's words

    def nearest(self, value: float) -> float:
        inside = min(self.high, max(self.low, value))
        return round(inside) if self.whole else round(inside, 3)


class Remit(Record):
    name: str
    title: str
    agent: str  # the built-in one whose skill it is
    task_kinds: frozenset[str] = frozenset()  # any other agent that takes one of these has it too
    program: str
    judge: Literal["phrase", "label", "number", "descendant"]
    capabilities: frozenset[str]  # the actions that it takes, as shipped
    workflow: tuple[str, ...]
    parameters: dict[str, Range] = {}  # by their dotted path in the release's settings  # noqa: RUF012
    preset: str = "general"
    is_a_gate: bool = False  # letting a flaw through is as bad as answering what has no answer
    has_precedents: bool = False  # requests that are worded alike call for a like reply

    @property
    def most_precedents(self) -> int:
        return MOST_PRECEDENTS if self.has_precedents else 0


@cache
def remits() -> dict[str, Remit]:
    return {name: Remit(name=name, **data) for name, data in resources.load_all("skills").items()}


def skills_of(agent: Profile) -> list[Remit]:
    kinds = agent.scope.task_kinds
    return [r for r in remits().values() if r.agent == agent.name or not r.task_kinds.isdisjoint(kinds)]


def remit_of(skill: str) -> Remit:
    if skill not in remits():
        raise PsosError(f"There is no skill “{skill}”. There are: {', '.join(remits())}.")
    return remits()[skill]
