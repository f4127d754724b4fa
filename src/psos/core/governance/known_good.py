"""Last known good: the release under which an agent last finished a verified task, and the way back."""

import time

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.profile import Profile
from psos.core.release.ledger import Ledger
from psos.core.release.receipts import Decision
from psos.core.release.release import Overlay, Releases, base_of, versions_in
from psos.core.release.version import Track
from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store


class Good(Record):
    release: str
    overlay: Overlay  # the part of a release that can change without an upgrade
    since: float
    versions: frozenset[str] = frozenset()  # that a verified task has run on

    def excludes(self, approval: Decision, agent: Profile, model: str) -> bool:
        """Whether it activated a version for this agent since, which no verified task has run on."""
        track = Track.named(approval.track)
        is_its = track.model == model and track.is_of(agent)
        return is_its and approval.at >= self.since and approval.version not in self.versions


class KnownGood:
    def __init__(self, system: Store, releases: Releases, audit: Audit) -> None:
        self._entries, self._releases, self._audit = Entries(system, "known good", Good), releases, audit

    def of(self, agent: str, model: str) -> Good | None:
        return self._entries.get(f"{agent} {model}")

    def confirm(self, agent: str, model: str, release: str) -> None:
        good = known = self.of(agent, model)
        if (base := base_of(release)) != self._releases.active(agent, model).id:
            return
        if not good or good.release != base:
            good = Good(release=base, overlay=self._releases.overlay(agent, model), since=time.time())
        if (good := good.but(versions=good.versions.union(versions_in(release)))) != known:
            self._entries.put(f"{agent} {model}", good)

    def restore(self, agent: str, model: str, ledger: Ledger) -> str:
        if not (good := self.of(agent, model)):
            raise PsosError("This agent has not yet finished a verified task with this model.")
        self._audit.record(OWNER, "restore", agent=agent, release=good.release)
        profile = ledger.lineage.profiles.get(agent)
        ledger.take_back(lambda d: good.excludes(d, profile, model), "You went back to the last known good.")
        self._releases.fit(agent, model, good.overlay)
        return self._releases.active(agent, model).id
