"""What a tool is: its schema, its permissions, its side effects and its cost. The door holds it to them."""

import re
from typing import Literal

from pydantic import Field

from psos import resources
from psos.core.effects.changes import Kind
from psos.core.identity.profile import Action
from psos.records import Record


class Slot(Record):
    holds: str
    question: str = ""  # put to the owner if it is needed and the request does not say


class Manifest(Record):
    name: str
    version: int
    family: str
    summary: str
    example: str
    slots: dict[str, Slot] = Field(default_factory=dict)
    program: str = ""  # fills the slots
    actions: tuple[Action, ...]
    may_also: tuple[Kind, ...] = ()  # leave to write covers only writing files and making folders
    effects: str
    check: str
    cost: Literal["code", "model", "sandbox", "network"]
    strength: float  # how far its check shows that the result is right, from 0 to 1
    result: bool = False  # it has one, which can go `into` a file
    cues: re.Pattern[str]  # words that make it likelier
    needs_cue: bool = False  # without one, it is never chosen
    habits: dict[str, str] = Field(default_factory=dict)  # by slot: how a habit is put to the owner


def shipped_tools() -> dict[str, Manifest]:
    return {
        name: Manifest(name=name, family=family, **manifest)
        for family, manifests in resources.load_all("tools").items()
        for name, manifest in manifests.items()
    }
