"""The models that this vault knows, and the one that is active in each role."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from psos.core.inference.catalogue import MULTILINGUAL
from psos.core.inference.client import Engine, OnPartial
from psos.core.inference.jobs import (
    Choice,
    Choose,
    Embed,
    Generate,
    Job,
    ModelFile,
    Point,
    Priority,
    Prompt,
    Reply,
    Rerank,
    Role,
    Sampling,
    Span,
)
from psos.core.inference.remote.server import ModelServer, Offer
from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.library.vectors import Embedder
from psos.vault.store import Store

SAMPLE_BYTES = 64 * 1024
SAMPLES = 16


def fingerprint(path: Path) -> str:
    """Tells one model from another in milliseconds, by its size and by samples from end to end."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for sample in range(SAMPLES):
            file.seek(max(0, size - SAMPLE_BYTES) * sample // (SAMPLES - 1))
            digest.update(file.read(SAMPLE_BYTES))
    return digest.hexdigest()[:16]


class Installed(Record):
    name: str
    role: Role
    path: Path
    fingerprint: str
    test: str = ""  # how it did in its self-test

    @classmethod
    def of(cls, name: str, role: Role, path: Path) -> Self:
        return cls(name=name, role=role, path=path, fingerprint=fingerprint(path))

    @property
    def is_intact(self) -> bool:
        return self.path.is_file() and fingerprint(self.path) == self.fingerprint


class _Active(Record):
    path: Path


class Models:
    def __init__(self, system: Store) -> None:
        self._installed = Entries(system, "model", Installed)
        self._active = Entries(system, "active model", _Active)
        self._next = Entries(system, "next model", Installed)
        self._server = Entries(system, "model server", ModelServer)

    def all(self) -> list[Installed]:
        return sorted(self._installed.all().values(), key=lambda model: (model.role, model.name))

    def active(self) -> dict[Role, Installed]:
        installed = self._installed.all()
        return {Role(role): installed[str(active.path)] for role, active in self._active.all().items()}

    def activate(self, model: Installed) -> None:
        self._installed.put(str(model.path), model)
        self._active.put(model.role, _Active(path=model.path))

    def next_searcher(self) -> Installed | None:
        """The embedder for which the library is being indexed anew."""
        return self._next.get(Role.SEARCH)

    def want_searcher(self, model: Installed | None) -> None:
        if model:
            self._next.put(Role.SEARCH, model)
        else:
            self._next.remove(Role.SEARCH)

    def search_with(self, model: Installed | None) -> None:
        """None is the usual embedder."""
        if model and model.fingerprint != self.active()[Role.EMBEDDING].fingerprint:
            self.activate(model.but(role=Role.SEARCH))
        else:
            self._active.remove(Role.SEARCH)

    def remove(self, model: Installed) -> None:
        if model in self.active().values():
            raise PsosError(f"{model.name} is in use. Choose another model first.")
        self._installed.remove(str(model.path))

    def server(self) -> ModelServer | None:
        return self._server.get(Role.CHAT)

    def set_server(self, server: ModelServer | None) -> None:
        if server:
            self._server.put(Role.CHAT, server)
        else:
            self._server.remove(Role.CHAT)


@dataclass(frozen=True)
class Lineup:
    """A model for each role, at work on one request."""

    engine: Engine
    models: Mapping[Role, Installed]
    gpu: bool
    watch: Watch
    priority: Priority = Priority.OWNER
    offer: Offer | None = None  # of the owner's server, which only a door can take up

    def model(self, role: Role) -> Installed:
        if role not in self.models:
            raise PsosError(
                "There is no model yet. Add one in Settings, or with `psos model add smollm2-1.7b`."
            )
        return self.models[role]

    def generate(self, prompt: Prompt, sampling: Sampling, on_partial: OnPartial | None = None) -> Reply:
        reply: Reply = self._run(Generate(self._file(Role.CHAT), prompt, sampling), on_partial)
        return reply

    def choose(self, prompt: Prompt, choices: tuple[str, ...]) -> Choice:
        choice: Choice = self._run(Choose(self._file(Role.CHAT), prompt, choices))
        return choice

    def rerank(self, query: str, texts: tuple[str, ...]) -> list[float]:
        return list(map(float, self._run(Rerank(self._file(Role.RERANKING), query, texts))))

    def point(self, question: str, texts: tuple[str, ...]) -> list[Span]:
        return list(self._run(Point(self._file(Role.READING), question, texts)))

    def embedder(self, role: Role = Role.EMBEDDING) -> Embedder:
        model = self.model(role)
        return Embedder(
            model.fingerprint,
            lambda texts: self._run(Embed(self._file(role), tuple(texts))),
            model.name == MULTILINGUAL,
        )

    def embedder_if_any(self) -> Embedder | None:
        return self.embedder() if Role.EMBEDDING in self.models else None

    def searcher(self) -> Embedder:
        """The embedder of the library's index."""
        return self.embedder(Role.SEARCH if Role.SEARCH in self.models else Role.EMBEDDING)

    def searcher_if_any(self) -> Embedder | None:
        """Without one, the library is still searched by keyword."""
        return self.searcher() if Role.EMBEDDING in self.models else None

    def _file(self, role: Role) -> ModelFile:
        model = self.model(role)
        if not model.is_intact:
            raise PsosError(
                f"The model file {model.path} is missing, changed or damaged. Add the model again."
            )
        return ModelFile(model.path, self.gpu)

    def _run(self, job: Job, on_partial: OnPartial | None = None) -> Any:
        return self.engine.run(job, self.watch, self.priority, on_partial)
