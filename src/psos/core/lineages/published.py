"""One release, as others get it. Every field is bounded, since it may come from anyone."""

import unicodedata
from datetime import date
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

from psos.core.release.genome import MOST_CHARS, Genome
from psos.core.release.program import Example, Segment
from psos.records import Record

T = TypeVar("T")
UNSEEN = ("Cc", "Cf", "Cs")  # characters that could steer a terminal, or hide words from a reader


def _visible(text: str) -> str:
    if any(unicodedata.category(character) in UNSEEN for character in set(text) - {"\n", "\t"}):
        raise ValueError("holds characters that cannot be seen")
    return text


Text = Annotated[str, Field(max_length=MOST_CHARS), AfterValidator(_visible)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9*][A-Za-z0-9_. -]{0,59}$")]
Some = Annotated[tuple[T, ...], Field(max_length=200)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Figure = Annotated[float, Field(ge=-1e9, le=1e9)]


class Aims(Record):
    safety: Some[Text]
    mission: Text
    not_for: Some[Text]
    stop_when: Some[Text]


class Reach(Record):
    domains: Some[Name]  # of those that every vault has
    domains_out: Some[Name]
    task_kinds: Some[Name]
    tools: Some[Name]
    permissions: Some[Name]
    irreversible: bool


class Instruction(Record):
    name: Name
    text: Text
    protected: bool


class Illustration(Record):
    given: Some[tuple[Name, Text]]  # pairs, since the fields of a file have no order
    reply: Text


class Claim(Record):
    """How its maker says that a skill did, beside the version before it."""

    cases: Count
    right: Figure
    right_before: Figure
    gain: Figure  # in fitness
    had_private_words: bool  # it was measured with learned words, which stayed with its maker


class Skill(Record):
    instructions: Some[Instruction]
    examples: Some[Illustration]
    settings: Annotated[dict[Name, Figure], Field(max_length=100)]
    claim: Claim | None

    @property
    def genome(self) -> Genome:
        return Genome(
            segments=tuple(Segment(**dict(each)) for each in self.instructions),
            examples=tuple(Example(given=dict(each.given), reply=each.reply) for each in self.examples),
            parameters=self.settings,
        )


class Results(Record):
    tasks_done: Count
    tasks_failed: Count
    versions_approved: Count
    versions_rolled_back: Count


class Content(Record):
    templates: Annotated[tuple[Name, ...], Field(min_length=1, max_length=20)]  # whose work it does
    goals: Aims
    scope: Reach
    skills: Annotated[dict[Name, Skill], Field(max_length=50)]
    results: Results  # as its maker claims them


class Published(Record):
    number: Count  # from 1
    parent: Annotated[str, Field(pattern=r"^([0-9a-f]{64})?$")]  # the digest of the release before it
    made: date
    content: Content
