"""Runs a command line as the owner would type it, and keeps what it prints."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from psos.app.cli import dispatch
from psos.app.places import Places


@dataclass
class Quiet:
    passphrase: str
    lines: list[str] = field(default_factory=list)
    output: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def run(self, argv: Sequence[str], places: Places) -> int:
        return dispatch.run([*argv, "--json"], places, self)

    @property
    def result(self) -> Any:
        return json.loads(self.output[-1]) if self.output else None

    def out(self, text: str) -> None:
        self.output.append(text)

    def err(self, text: str) -> None:
        self.errors.append(text)

    def progress(self, text: str) -> None:
        pass

    def read_line(self) -> str | None:
        return self.lines.pop(0) if self.lines else None

    def secret(self, what: str, variable: str, twice: bool) -> str:
        return self.passphrase
