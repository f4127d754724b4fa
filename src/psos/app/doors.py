"""Hands out doors: the one place where an agent, the owner's scope, a release and models come together."""

from collections.abc import Mapping
from dataclasses import dataclass

from psos.app.preferences import Preferences
from psos.core.door import Door
from psos.core.governance.audit import Audit
from psos.core.governance.policy import Policy
from psos.core.identity.profile import DEFAULT_AGENT, Profiles
from psos.core.inference.client import Engine
from psos.core.inference.jobs import Priority, Role
from psos.core.inference.models import Installed, Lineup, Models
from psos.core.release.release import Release, Releases
from psos.progress import Watch
from psos.vault.library.library import Library, Scope


@dataclass(frozen=True)
class Doors:
    profiles: Profiles
    releases: Releases
    policy: Policy
    audit: Audit
    library: Library
    engine: Engine
    models: Models
    preferences: Preferences

    def lineup(self, watch: Watch, priority: Priority = Priority.OWNER) -> Lineup:
        return Lineup(self.engine, self.models.active(), self.preferences.current.gpu, watch, priority)

    def open(self, scope: Scope, watch: Watch, agent: str = DEFAULT_AGENT) -> Door:
        lineup = self.lineup(watch)
        return self._door(
            agent, self.releases.active(agent, lineup.model(Role.CHAT).fingerprint), scope, lineup
        )

    def trial(self, models: Mapping[Role, Installed], watch: Watch) -> Door:
        """For testing models that are not active yet, on the base release."""
        lineup = Lineup(self.engine, models, self.preferences.current.gpu, watch)
        return self._door(DEFAULT_AGENT, self.releases.base, Scope(), lineup)

    def _door(self, agent: str, release: Release, scope: Scope, lineup: Lineup) -> Door:
        return Door(self.profiles.get(agent), release, self.policy, self.audit, self.library, scope, lineup)
