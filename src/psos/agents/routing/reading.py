"""Tells what a request is: how likely it is to be of each sort."""

import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from psos.agents.routing import examples
from psos.agents.routing.classifier import Classifier, Features
from psos.agents.routing.settings import EVERYDAY, Settings
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import Request
from psos.core.routing.door import Senses
from psos.core.routing.gates import Demand
from psos.core.tasks.manifest import Manifest
from psos.text.chains import Matrix
from psos.text.terms import terms, words

METHOD = 2  # raised when the features or the fitting change, so that no old fit is used
HEAD, TAIL = 240, 120  # characters of a long message: what is wanted is said first or last
PIECE = 4  # letters, so that a mistyped word still counts
SHORT = 7  # words
EMBEDDED_AT_ONCE = 256
FILE_NAME = re.compile(r"\b(?:file|new)\d+\.(\w+)")
OWNER, ASSISTANT = {"i", "im", "me", "my", "mine", "we", "our"}, {"you", "your"}


@dataclass(frozen=True)
class Reading:
    text: str
    chances: dict[str, float]  # by label
    demands: Mapping[str, Demand]
    vector: Matrix
    rarity: Callable[[str], float]  # of a term, among the examples

    def lines(self) -> dict[str, float]:
        """The lines of work, likeliest first."""
        found = defaultdict[str, float](float)
        for label, chance in self.chances.items():
            found[self.demands[label].line] += chance
        return dict(sorted(found.items(), key=lambda line: -line[1]))

    def within(self, line: str) -> dict[str, float]:
        return {label: chance for label, chance in self.chances.items() if self.demands[label].line == line}

    def best(self, among: Collection[str]) -> str:
        return max(among, key=self.chances.__getitem__)

    def only(self, demand: Demand) -> Self:
        return replace(self, chances={demand.kind: 1.0}, demands={demand.kind: demand})

    def leaning(self, line: str, log_odds: float) -> Self:
        odds = self.chances | {label: own * math.exp(log_odds) for label, own in self.within(line).items()}
        total = sum(odds.values())
        return replace(self, chances={label: own / total for label, own in odds.items()})


class Reader:
    def __init__(self, door: Senses, tools: Mapping[str, Manifest]) -> None:
        self._door, self._lexicon, self.settings = door, Lexicon.of(door.release), Settings.of(door.release)
        self._demands, planners = self.settings.demands(tools), str(door.release.settings["examples"])
        self._labels = sorted(examples.labels() & self._demands.keys())
        sorts = tuple((name, self._demands[name].line, self._demands[name].tools) for name in self._labels)
        self._classifier = Classifier(door.embedded(_digest(planners, sorts), lambda: self._fit(planners)))

    def read(self, request: str) -> Reading:
        text = request if len(request) <= HEAD + TAIL else f"{request[:HEAD]} … {request[-TAIL:]}"
        (vector,) = self._door.embed([text])
        chances = dict(zip(self._labels, self._classifier.chances(self._features(text), vector), strict=True))
        reading = Reading(text, chances, self._demands, vector, self._classifier.rarity)
        return self._with_second_opinion(reading.leaning(EVERYDAY, self.settings.lean))

    def _with_second_opinion(self, reading: Reading) -> Reading:
        (first, most), (second, next_most), *_ = reading.lines().items()
        if next_most <= most * math.exp(-self.settings.tie):
            return reading
        said = self._door.choose("choose_agent", {"request": reading.text}, (first, second)).probabilities
        log_odds = math.log((said[second] + 1e-3) / (said[first] + 1e-3))
        return reading.leaning(second, self.settings.model_weight * log_odds)

    def _features(self, text: str) -> Features:
        """Its words, their pieces, and its form. Names and quotations are masked, so they suggest nothing."""
        masked = re.sub(r"\d+", "0", FILE_NAME.sub(r"filename \1", Request.parse(text, ()).text))
        bare = self._lexicon.bare(masked)
        said, spelt = terms(bare), [f"<{word}>" for word in words(masked)]
        pairs = map(" ".join, pairwise(["<", *said, ">"]))
        pieces = {f"#{word[at : at + PIECE]}" for word in spelt for at in range(len(word) - PIECE + 1)}
        asks, has_name = (
            bool(self._lexicon.question.match(bare.lower())),
            bool(re.search(" [A-Z][a-z]", text)),
        )
        form = f"={asks} {OWNER.isdisjoint(said)} {ASSISTANT.isdisjoint(said)}"
        wording = {*terms(masked), *pairs, " ".join(["<<", *said[:2]])}
        return wording, pieces, {form, f"{form} {len(said) > SHORT} {has_name}"}

    def _fit(self, planners: str) -> Matrix:
        """An example counts for less in a line of work that has many."""
        texts, labels = zip(*examples.labelled(planners, self._demands), strict=True)
        vectors = []
        for at in range(0, len(texts), EMBEDDED_AT_ONCE):
            self._door.watch.report("Learning which agent does what", at, len(texts))
            vectors.append(self._door.embed(texts[at : at + EMBEDDED_AT_ONCE]))
        sizes = Counter(lines := [self._demands[label].line for label in labels])
        weights = np.array([sizes[line] for line in lines]) ** -0.5
        return Classifier.fitted(
            list(map(self._features, texts)),
            np.vstack(vectors),
            list(map(self._labels.index, labels)),
            (weights / weights.mean()).tolist(),
            self._door.watch.check,
        ).matrix


@lru_cache(4)
def _digest(planners: str, sorts: tuple[object, ...]) -> str:
    return hashlib.sha256(repr((METHOD, examples.written(), planners, sorts)).encode()).hexdigest()
