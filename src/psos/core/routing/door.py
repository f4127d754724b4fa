"""The router's door. It leads to no domain and to no effect, so it rests on no agent's permissions."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from psos.core.door import Value
from psos.core.governance.stop import Stop
from psos.core.inference.jobs import Choice, Role
from psos.core.inference.models import Lineup
from psos.core.release.release import Release
from psos.progress import Watch
from psos.text.chains import Matrix
from psos.vault.dossiers import digest_of


class Senses(Protocol):
    """All that telling what a request is takes. Every door has it."""

    release: Release
    watch: Watch

    def embed(self, texts: Sequence[str]) -> Matrix: ...

    def embedded(self, examples: str, fit: Callable[[], Matrix]) -> Matrix: ...

    def choose(self, program: str, values: dict[str, Value], choices: Sequence[str]) -> Choice: ...


class RoutingDoor:
    """Before there are models, it gives empty vectors and no opinion, and the words alone decide."""

    def __init__(self, release: Release, lineup: Lineup, stop: Stop) -> None:
        self.release, self.watch, self._lineup, self._stop = release, lineup.watch, lineup, stop
        self._embedder = lineup.embedder_if_any()
        self.embedder = self._embedder.name if self._embedder else ""

    def embed(self, texts: Sequence[str]) -> Matrix:
        self._stop.check()
        return self._embedder.embed(texts) if self._embedder else np.zeros((len(texts), 0), np.float32)

    def embedded(self, examples: str, fit: Callable[[], Matrix]) -> Matrix:
        named = f"{self.embedder} {examples}"
        return self._lineup.engine.fits.matrix(digest_of(named.encode())[:16], fit)

    def choose(self, program: str, values: dict[str, Value], choices: Sequence[str]) -> Choice:
        self._stop.check()
        if Role.CHAT not in self._lineup.models:
            return Choice(dict.fromkeys(choices, 1 / len(choices)), 0)
        texts = {name: value for name, value in values.items() if isinstance(value, str)}
        return self._lineup.choose(self.release.programs[program].render(program, texts), tuple(choices))
