"""What a tool is: its schema, its permissions, its side effects and its cost. The door holds it to them."""

import re
from functools import cache
from typing import Literal

from pydantic import Field, JsonValue

from psos import resources
from psos.core.effects.changes import Kind
from psos.core.identity.profile import Action
from psos.records import Record

NEVER = re.compile(r"(?!)")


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
    cues: re.Pattern[str] = NEVER  # words that make it likelier
    needs_cue: bool = False  # without one, it is never chosen
    habits: dict[str, str] = Field(default_factory=dict)  # by slot: how a habit is put to the owner
    source: Literal["parsed", "specialist", "family", "server", "written"] = "parsed"
    kind: str = ""  # of task, as scopes name them
    called: str = ""  # by the owner, where its name must hold no word of theirs
    pin: str = ""  # for an added tool, the digest of what the owner approved
    description: str = ""  # of an added tool, in its maker's words, which are not trusted
    parameters: dict[str, JsonValue] = Field(default_factory=dict)  # an added tool's JSON schema


def shipped_tools() -> dict[str, Manifest]:
    return dict(_manifests("tools", "parsed"))


def specialists_tools() -> dict[str, Manifest]:
    return dict(_manifests("specialists", "specialist"))


@cache
def _manifests(folder: str, source: str) -> dict[str, Manifest]:
    return {
        name: Manifest.model_validate({"name": name, "family": family, "source": source} | manifest)
        for family, manifests in resources.load_all(folder).items()
        for name, manifest in manifests.items()
    }
