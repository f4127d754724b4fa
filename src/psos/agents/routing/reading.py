"""Tells what a request is: how likely it is to be of each sort."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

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

METHOD = 1  # raised when the features or the fitting change, so that no old fit is used
HEAD, TAIL = 240, 120  # characters of a long message: what is wanted is said first or last
PIECE = 4  # letters, so that a mistyped word still counts
EMBEDDED_AT_ONCE = 256
FILE_NAME = re.compile(r"\b(?:file|new)\d+\.(\w+)")


@dataclass(frozen=True)
class Reading:
    chances: dict[str, float]  # by label
    demands: Mapping[str, Demand]
    vector: Matrix
    terms: frozenset[str]
    rarity: Callable[[str], float]  # of a term, among the examples

    def lines(self) -> dict[str, float]:
        """The lines of work, likeliest first."""
        found = Counter[str]()
        for label, chance in self.chances.items():
            found[self.demands[label].line] += chance  # type: ignore[assignment]
        return dict(found.most_common())

    def within(self, line: str) -> dict[str, float]:
        return {label: chance for label, chance in self.chances.items() if self.demands[label].line == line}

    def best(self, among: Collection[str]) -> str:
        return max(among, key=self.chances.__getitem__)


class Reader:
    def __init__(self, door: Senses, tools: Mapping[str, Manifest]) -> None:
        self._door, self._lexicon, self.settings = door, Lexicon.of(door.release), Settings.of(door.release)
        self._demands, planners = self.settings.demands(tools), str(door.release.settings["examples"])
        self._labels = sorted(examples.labels() & self._demands.keys())
        shape = tuple(
            (label, self._demands[label].line, self._demands[label].tools) for label in self._labels
        )
        self._classifier = Classifier(door.embedded(_digest(planners, shape), lambda: self._fit(planners)))

    def read(self, request: str) -> Reading:
        text = request if len(request) <= HEAD + TAIL else f"{request[:HEAD]} … {request[-TAIL:]}"
        (vector,) = self._door.embed([text])
        odds = dict(zip(self._labels, self._classifier.chances(self._features(text), vector), strict=True))
        leans = {label: self.settings.lean * (self._demands[label].line == EVERYDAY) for label in odds}
        chances = _shares({label: odds[label] * math.exp(leans[label]) for label in odds})
        chances = self._with_second_opinion(text, chances, vector)
        return Reading(chances, self._demands, vector, frozenset(terms(text)), self._classifier.rarity)

    def _with_second_opinion(self, text: str, chances: dict[str, float], vector: Matrix) -> dict[str, float]:
        return chances

    def _features(self, text: str) -> Features:
        """Names and quotations are masked, so that a file called booking.txt suggests no booking."""
        masked = re.sub(r"\d+", "0", FILE_NAME.sub(r"filename \1", Request.parse(text, ()).text))
        bare = terms(self._lexicon.bare(masked))
        pairs = map(" ".join, pairwise(["<", *bare, ">"]))
        spelt = (f"<{word}>" for word in words(masked))
        pieces = (f"#{word[at : at + PIECE]}" for word in spelt for at in range(len(word) - PIECE + 1))
        return {*terms(masked), *pairs, " ".join(["<<", *bare[:2]])}, set(pieces)

    def _fit(self, planners: str) -> Matrix:
        """An example counts for less in a line of work that has many."""
        texts, labels = zip(*examples.labelled(planners, self._demands), strict=True)
        vectors = []
        for at in range(0, len(texts), EMBEDDED_AT_ONCE):
            self._door.watch.report("Learning who does what", at, len(texts))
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
def _digest(planners: str, shape: tuple[object, ...]) -> str:
    return hashlib.sha256(repr((METHOD, examples.written(), planners, shape)).encode()).hexdigest()


def _shares(odds: dict[str, float]) -> dict[str, float]:
    total = sum(odds.values())
    return {label: own / total for label, own in odds.items()}
