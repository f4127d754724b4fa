"""A server and its tools: as it last listed them, and as the owner pinned them."""

import difflib
import json
import re
import shlex
import unicodedata
from enum import StrEnum

from pydantic import Field, JsonValue

from psos.core.effects import web
from psos.errors import PsosError
from psos.records import Record
from psos.vault.dossiers import digest_of

THIS_COMPUTER = "localhost"  # a local server's host, for an allowlist
JOINERS = "\u200c\u200d"  # which some scripts and emoji need


class Failed(PsosError):
    """The server did not do as it was asked."""


class Tool(Record):
    name: str
    description: str = ""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    annotations: dict[str, JsonValue] = Field(default_factory=dict)  # shown and pinned, and never believed

    @property
    def digest(self) -> str:
        return digest_of(json.dumps(self.model_dump(), sort_keys=True).encode())

    @property
    def lines(self) -> list[str]:
        """All that the digest covers."""
        parts = [self.description, f"Arguments: {_spelled(self.parameters)}"]
        parts += [f"The server's own hints: {_spelled(self.annotations)}"] * bool(self.annotations)
        return visible("\n".join(parts)).strip().split("\n")


class Standing(StrEnum):
    PINNED = "pinned"
    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


class Server(Record):
    name: str
    command: tuple[str, ...] = ()
    url: str = ""
    has_token: bool = False
    pinned: dict[str, Tool] = Field(default_factory=dict)
    offered: dict[str, Tool] = Field(default_factory=dict)

    @property
    def where(self) -> str:
        return self.url or shlex.join(self.command)

    @property
    def host(self) -> str:
        return web.host_of(self.url) if self.url else THIS_COMPUTER

    @property
    def account(self) -> str:
        """With a space, so that it is no web host's."""
        return f"server {self.name}"

    @property
    def tools(self) -> list[str]:
        return sorted(self.pinned | self.offered)

    def full_name(self, tool: str) -> str:
        """As profiles and the constitution know it."""
        return f"{self.name}.{tool.lower()}"

    def standing(self, tool: str) -> Standing:
        if tool not in self.offered:
            return Standing.GONE
        if tool not in self.pinned:
            return Standing.NEW
        return Standing.PINNED if self.pinned[tool].digest == self.offered[tool].digest else Standing.CHANGED

    def difference(self, tool: str) -> list[str]:
        """Every line of it, marked as a diff marks them."""
        old, new = (tools[tool].lines if tool in tools else [] for tools in (self.pinned, self.offered))
        return list(difflib.unified_diff(old, new, lineterm="", n=len(old) + len(new)))[3:]


def visible(text: str) -> str:
    """With an escape for each character that would hide text, or reorder it."""

    def spelled(found: re.Match[str]) -> str:
        is_hidden = (
            unicodedata.category(found[0]) in ("Cc", "Cf", "Cs", "Zl", "Zp") and found[0] not in JOINERS
        )
        return found[0].encode("unicode_escape").decode() if is_hidden else found[0]

    return re.sub(r"[^\n\t -~]", spelled, text.replace("\r\n", "\n"))


def _spelled(value: JsonValue) -> str:
    return json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False)
