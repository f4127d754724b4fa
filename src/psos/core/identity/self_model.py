"""An agent's model of itself. Code writes it from the records, and each line links to them.

It is kept outside the domains, so it holds identifiers and counts, and none of the owner's text.
"""

from collections.abc import Sequence
from enum import StrEnum

from pydantic import Field

from psos.core.links import Link
from psos.records import Record

LINKED = 5
AUDIT = Link(kind="audit", id="", label="audit log")


class Line(Record):
    text: str
    links: tuple[Link, ...] = ()


class Kind(StrEnum):
    IDENTITY = "identity"
    GOALS = "goals"
    LIFE = "life"
    MODEL = "model"
    PROGRAM = "program"
    VERSION = "version"
    LEVEL = "level"
    CONTACT = "contact"
    PERMISSION = "permission"
    DOMAIN = "domain"
    ACCOUNT = "account"
    TOOL = "tool"
    RECORD = "record"  # checked outcomes with a tool, under the model and the version of it that are in use
    HABIT = "habit"
    INHERITED = "inherited"
    LEFT_OUT = "left out"


class Trait(Record):
    """One fact about an agent, which either still holds or does not."""

    kind: Kind
    name: str = ""
    value: str = ""
    mark: str = ""  # a digest, which tells apart two that go by the same name


class SelfModel(Record):
    agent: str
    version: int
    written: float
    parts: dict[str, tuple[Line, ...]]
    traits: tuple[Trait, ...] = ()
    past: dict[int, tuple[Trait, ...]] = Field(default_factory=dict)  # by the versions that a test has seen
    changes: tuple[Line, ...] = ()
    basis: dict[str, str] = Field(default_factory=dict)  # what older ones kept in place of traits


def task_links(tasks: Sequence[str]) -> tuple[Link, ...]:
    return tuple(Link(kind="task", id=task, label=f"task {task}") for task in tasks[-LINKED:])


def tool_links(tools: Sequence[str]) -> tuple[Link, ...]:
    return tuple(Link(kind="tool", id=tool, label=tool) for tool in tools[:LINKED])
