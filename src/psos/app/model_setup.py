"""Adding a model: fetch it and its helpers, test them together, and only then make them active."""

import threading
from collections.abc import Callable, Mapping

from psos.agents.answering.self_test import Result, self_test
from psos.app.doors import Doors
from psos.app.model_server import ServerSetup
from psos.core.governance.audit import OWNER
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.catalogue import catalogue
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.core.inference.shelf import Shelf
from psos.core.release.release import Overlay
from psos.errors import PsosError
from psos.progress import Watch


class ModelSetup:
    def __init__(self, shelf: Shelf, doors: Doors) -> None:
        self.on_activated: Callable[[Watch], None] = lambda watch: None
        self._shelf, self._doors, self._models = shelf, doors, doors.models
        self.server = ServerSetup(doors)
        self._one_at_a_time = threading.Lock()

    def all(self) -> list[Installed]:
        return self._models.all()

    def active(self) -> dict[Role, Installed]:
        return self._models.active()

    def shelved(self) -> set[str]:
        """Those of the catalogue that need no download."""
        return {name for name, entry in catalogue().items() if self._shelf.holds(entry)}

    def add(
        self, source: str, watch: Watch, role: Role = Role.CHAT, quantisation: str | None = None
    ) -> Installed:
        """`source` is a name, from the catalogue or added before, a GGUF file or a checkpoint folder."""
        if not self._one_at_a_time.acquire(blocking=False):
            raise PsosError("Another model is being added. Try again when that has ended.")
        try:
            return self._add(source, role, quantisation, watch)
        finally:
            self._one_at_a_time.release()

    def remove(self, name: str) -> Installed:
        """Takes it off the list. Its file stays, since other vaults may use it."""
        model = self._known(name)
        if not model:
            raise PsosError(f"There is no model named “{name}”.")
        self._models.remove(model)
        return model

    def test(self, watch: Watch) -> Installed:
        return self.add(str(self._doors.lineup(watch).model(Role.CHAT).path), watch)

    def _add(self, source: str, role: Role, quantisation: str | None, watch: Watch) -> Installed:
        known = None if source in catalogue() else self._known(source)
        shelved = self._shelf.obtain(str(known.path) if known else source, watch, quantisation)
        if shelved.role is Role.SEARCH or (role is Role.SEARCH and shelved.role is Role.EMBEDDING):
            return self._want(
                Installed.of(known.name if known else shelved.name, Role.SEARCH, shelved.path), watch
            )
        if shelved.role is not role:
            raise PsosError(
                f"{shelved.name} is a model for {shelved.role}, and cannot be used for {role}. "
                f"To use it for {shelved.role}, run `psos model add --role {shelved.role}` with it."
            )
        candidate = Installed.of(known.name if known else shelved.name, role, shelved.path)
        lineup = self._with_helpers(self.active() | {role: candidate}, watch)
        result = self._tested(candidate, lineup, watch)
        self._keep_the_index_serving(lineup)
        lineup[Role.CHAT] = lineup[Role.CHAT].model_copy(update={"test": str(result)})
        self._doors.governance.audit.record(OWNER, "activate model", model=candidate.fingerprint)
        self._doors.releases.fit(
            DEFAULT_AGENT, lineup[Role.CHAT].fingerprint, Overlay(settings=result.settings)
        )
        for model in sorted(lineup.values(), key=lambda model: model.role is Role.CHAT):
            self._models.activate(model)  # chat last, so that an active chat model always has its helpers
        self.on_activated(watch)
        return lineup[role]

    def _want(self, searcher: Installed, watch: Watch) -> Installed:
        """It takes over only when the library has been indexed with it."""
        self._tested(searcher, self.active() | {Role.EMBEDDING: searcher}, watch)
        self._models.want_searcher(searcher)
        return searcher

    def _tested(self, candidate: Installed, lineup: Mapping[Role, Installed], watch: Watch) -> Result:
        if Role.CHAT not in lineup:
            raise PsosError("Add a chat model first: the other models are tested together with it.")
        result = self_test(self._doors.trial(lineup, watch))
        if not result.passed:
            raise PsosError(f"{candidate.name} failed its test ({result}), so it is not used.")
        return result

    def _keep_the_index_serving(self, lineup: Mapping[Role, Installed]) -> None:
        """A new embedder takes over the library last, when its own index is whole."""
        if Role.SEARCH in lineup:
            return
        old, new = self.active().get(Role.EMBEDDING), lineup[Role.EMBEDDING]
        if old and old.is_intact and old.fingerprint != new.fingerprint:
            self._models.want_searcher(new)
            self._models.activate(old.but(role=Role.SEARCH))
        else:
            self._models.search_with(None)  # if there was one, its file is gone

    def _known(self, name_or_path: str) -> Installed | None:
        return next((model for model in self.all() if name_or_path in (model.name, str(model.path))), None)

    def _with_helpers(self, chosen: Mapping[Role, Installed], watch: Watch) -> dict[Role, Installed]:
        lineup = {role: model for role, model in chosen.items() if model.is_intact}
        for entry in catalogue().values():
            is_wanted = entry.role is not Role.SEARCH or entry.name in (m.name for m in chosen.values())
            if entry.role is not Role.CHAT and entry.role not in lineup and is_wanted:
                lineup[entry.role] = Installed.of(
                    entry.name, entry.role, self._shelf.obtain(entry.name, watch).path
                )
        return lineup
