"""The part of a release that one skill may change: its program's words and examples, and some settings."""

import hashlib
import json
from functools import reduce
from typing import Any, Self

from psos.core.release.program import Example, Segment
from psos.core.release.release import Release
from psos.core.release.remit import Remit
from psos.records import Record

EXAMPLES = "examples"
MOST_CHARS = 6000  # that one request is shown, so that it still fits the model


class Genome(Record):
    segments: tuple[Segment, ...]
    examples: tuple[Example, ...]
    parameters: dict[str, float]

    @classmethod
    def of(cls, release: Release, remit: Remit) -> Self:
        program, settings = release.programs[remit.program], release.settings
        parameters = {path: _setting(settings, path) for path in remit.parameters}
        return cls(segments=program.segments, examples=program.examples, parameters=parameters)

    @property
    def canonical(self) -> bytes:
        parameters = {path: float(value) for path, value in self.parameters.items()}
        return json.dumps(self.model_dump(mode="json") | {"parameters": parameters}, sort_keys=True).encode()

    @property
    def key(self) -> str:
        return hashlib.sha256(self.canonical).hexdigest()[:16]

    @property
    def text(self) -> str:
        """For people to read and compare."""
        lines = [f"[{s.name}{', protected' * s.protected}] {s.text}" for s in self.segments]
        lines += map(_line, self.examples)
        return "\n".join([*lines, *(f"{path} = {value:g}" for path, value in self.parameters.items())])

    @property
    def has_precedents(self) -> bool:
        """If so, its score on the cases that it learned from says little."""
        return any(example.is_precedent for example in self.examples)

    def tuned_like(self, other: "Genome") -> Self:
        """Its own words, with the other's settings."""
        return self.but(parameters=other.parameters)

    def changed_from(self, other: "Genome") -> frozenset[str]:
        """Segments by their name, parameters by their path, and "examples"."""
        mine, theirs = self._parts(), other._parts()
        return frozenset(part for part in mine | theirs if mine.get(part) != theirs.get(part))

    def trespasses(self, base: Release, remit: Remit) -> frozenset[str]:
        """The parts in which it leaves its remit. Such a genome never runs."""
        shipped, names = Genome.of(base, remit), set(base.programs[remit.program].names)
        fixed = {s.name for s in (*shipped.segments, *self.segments) if s.protected}
        found = fixed & self.changed_from(shipped) | (self.parameters.keys() ^ remit.parameters.keys())
        found |= {
            path
            for path, allowed in remit.parameters.items()
            if not allowed.low <= self.parameters.get(path, allowed.low) <= allowed.high
        }
        if not self._fits(remit.most_precedents) or any(
            example.given.keys() != names for example in self.examples
        ):
            found |= {EXAMPLES}
        return frozenset(found)

    def applied(self, release: Release, remit: Remit, version: str) -> Release:
        program, settings = release.programs[remit.program], release.settings
        if (self.segments, self.examples) != (program.segments, program.examples):
            program = program.but(segments=self.segments, examples=self.examples, private=True)
        for path, value in self.parameters.items():
            settings = _with(settings, path.split("."), remit.parameters[path].nearest(value))
        return release.amended(version, release.programs | {remit.program: program}, settings)

    def _fits(self, most_precedents: int) -> bool:
        precedents = [len(_line(example)) + 1 for example in self.examples if example.is_precedent]
        never_shown = sum(precedents) - max(precedents, default=0)
        return len(precedents) <= most_precedents and len(self.text) - never_shown <= MOST_CHARS

    def _parts(self) -> dict[str, object]:
        segments = {s.name: [other for other in self.segments if other.name == s.name] for s in self.segments}
        return {**segments, **self.parameters, EXAMPLES: self.examples}


def _line(example: Example) -> str:
    kind = "precedent" if example.is_precedent else "example"
    return f"[{kind}] {' | '.join(example.given.values())} → {example.reply}"


def _setting(settings: Any, path: str) -> Any:
    return reduce(lambda table, key: table[key], path.split("."), settings)


def _with(table: Any, path: list[str], value: float) -> Any:
    return table | {path[0]: _with(table[path[0]], path[1:], value)} if path else value
