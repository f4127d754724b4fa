"""Finds a request's steps and their arguments, with two small models fitted to the release's examples.

A chat model of laptop size is a poor judge of both, and slow. It is asked only where these are in doubt.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import groupby

from psos.agents.tasks.examples import NO_SLOT, Example, combinations
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.wording import Features, Span, clauses, tokens
from psos.core.door import Door
from psos.core.tasks.manifest import Manifest
from psos.text.chains import Chain

VERSION = 3  # raise it whenever the features or the fitting change, so that a kept fit is not used
COMBINATIONS = 700
AFTER_THE_FIT = ("settled", "model_weight", "cue_weight")  # these may evolve without a new one


@dataclass(frozen=True)
class Clause:
    span: Span
    chances: dict[str, float]  # of each tool

    @property
    def tool(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)


@dataclass(frozen=True)
class Mark:
    slot: str
    text: str
    sure: float


class Parser:
    def __init__(self, door: Door, lexicon: Lexicon, tools: Mapping[str, Manifest]) -> None:
        self.tools, wording = tools, door.release.settings["tasks"]
        assert isinstance(wording, dict)
        self._features = Features(lexicon, {name: tool.cues for name, tool in tools.items()})
        self._learning = lambda: door.watch.report("Learning from my examples, which I do only once")
        self._lines = [line for line in str(door.release.settings["examples"]).splitlines() if line.strip()]
        basis = [
            VERSION,
            self._lines,
            {name: value for name, value in wording.items() if name not in AFTER_THE_FIT},
            door.release.settings["language"],
            [tool.cues.pattern for tool in tools.values()],
        ]
        digest = hashlib.sha256(json.dumps(basis).encode()).hexdigest()[:24]
        self._steps = door.fitted(f"steps-{digest}", self._fit_steps)
        self._slots = door.fitted(f"slots-{digest}", self._fit_slots)

    def clauses(self, text: str) -> list[Clause]:
        parts = clauses(text)
        return list(map(Clause, parts, self._steps.chances(self._features.of_clauses(parts))))

    def chances(self, text: str) -> dict[str, float]:
        """Of each tool, if all of a text is one step."""
        return self._steps.chances(self._features.of_clauses([Span(0, len(text), text)]))[0]

    def marks(self, text: str, tool: str, slots: Collection[str]) -> list[Mark]:
        """In the order in which they stand."""
        if not (parts := tokens(text)):
            return []
        chances = self._slots.chances(self._features.of_tokens(parts, tool))
        best = [max((NO_SLOT, *slots), key=lambda slot: own.get(slot, 0)) for own in chances]
        found = []
        for slot, group in groupby(range(len(parts)), best.__getitem__):
            if slot != NO_SLOT and (run := list(group)):
                words = text[parts[run[0]].start : parts[run[-1]].end].rstrip(",.;:!? ")
                found.append(Mark(slot, words, min(chances[at][slot] for at in run)))
        return [mark for mark in found if mark.text]

    def _fit_steps(self) -> Chain:
        examples = [
            (e, clauses(e.text))
            for e in map(Example.of, [*self._lines, *combinations(self._lines, COMBINATIONS)])
        ]
        by_clause = [(self._features.of_clauses(parts), list(map(e.tool_of, parts))) for e, parts in examples]
        whole = [
            (self._features.of_clauses([Span(0, 0, step.text.strip())]), [tool])
            for example, parts in examples[: len(self._lines)]
            for tool, step in example.steps()
            if len(parts) > 1 and step.text.strip()
        ]
        return Chain.fitted([*by_clause, *whole], self._learning)

    def _fit_slots(self) -> Chain:
        steps = [(tool, e, tokens(e.text)) for line in self._lines for tool, e in Example.of(line).steps()]
        return Chain.fitted(
            (
                (self._features.of_tokens(parts, tool), [e.slots[part.start] for part in parts])
                for tool, e, parts in steps
                if parts and tool != "other"
            ),
            self._learning,
        )
