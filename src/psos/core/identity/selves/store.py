"""Keeps each agent's self-model, and writes a new version whenever the records say something new."""

import threading
import time
from collections.abc import Iterator, Sequence
from datetime import datetime

from psos.core.identity.self_model import AUDIT, Kind, Line, SelfModel, Trait
from psos.core.identity.selves.footing import Footing
from psos.core.identity.selves.parts import parts_of
from psos.core.identity.selves.traits import listed, traits_of
from psos.vault.entries import Entries
from psos.vault.store import Store

CHANGES_KEPT = 20


class SelfModels:
    def __init__(self, system: Store) -> None:
        self.stored, self._lock = Entries(system, "self-model", SelfModel), threading.Lock()

    def current(self, footing: Footing, keeping: int | None = None) -> SelfModel:
        """For a continuity test, it remembers its traits as they are, and as of the last test: `keeping`."""
        agent, traits = footing.law.agent.name, tuple(traits_of(footing))
        with self._lock:
            model = stored = self.stored.get(agent)
            if not model or _is_a_namesake(model, traits):
                model = SelfModel(agent=agent, version=0, written=0, parts={})
            changes = (*model.changes, *_changes(model.traits, traits))[-CHANGES_KEPT:]
            if (model.parts, model.traits) != ((parts := parts_of(footing, changes)), traits):
                model = model.but(version=model.version + 1, written=time.time(), parts=parts)
                model = model.but(traits=traits, changes=changes)
            if keeping is not None:
                model = _marked(model, keeping)
            if model != stored:
                self.stored.put(agent, model)
            return model


def _marked(model: SelfModel, keeping: int) -> SelfModel:
    """A past that is lost or false is never made good from the present, which would pass for a memory."""
    kept = {version: past for version, past in model.past.items() if version == keeping}
    if model.version <= keeping and kept.get(model.version) != model.traits:
        model = model.but(version=keeping + 1)
    return model.but(past=kept | {model.version: model.traits})


def _is_a_namesake(model: SelfModel, traits: Sequence[Trait]) -> bool:
    """Of an earlier agent that had the same name."""
    return any(trait.kind is Kind.IDENTITY and trait not in traits for trait in model.traits)


def _changes(old: Sequence[Trait], new: Sequence[Trait]) -> Iterator[Line]:
    today = datetime.now().astimezone().date()
    for what, these, those in (("No longer holds", old, new), ("New", new, old)) if old else ():
        if changed := [trait for trait in these if trait not in those and trait.kind is not Kind.RECORD]:
            yield Line(text=f"Noted on {today}. {what}: {listed(changed)}.", links=(AUDIT,))
