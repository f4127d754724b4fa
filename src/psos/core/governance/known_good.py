"""Last known good: the release under which an agent last finished a verified task, and the way back."""

import time

from psos.core.governance.audit import OWNER, Audit
from psos.core.release.release import Overlay, Releases, base_of
from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store


class Good(Record):
    release: str
    overlay: Overlay  # the part of a release that can change without an upgrade
    since: float


class KnownGood:
    def __init__(self, system: Store, releases: Releases, audit: Audit) -> None:
        self._entries, self._releases, self._audit = Entries(system, "known good", Good), releases, audit

    def of(self, agent: str, model: str) -> Good | None:
        return self._entries.get(f"{agent} {model}")

    def confirm(self, agent: str, model: str, release: str) -> None:
        known, release = self.of(agent, model), base_of(release)
        if release == self._releases.active(agent, model).id and not (known and known.release == release):
            good = Good(release=release, overlay=self._releases.overlay(agent, model), since=time.time())
            self._entries.put(f"{agent} {model}", good)

    def restore(self, agent: str, model: str) -> str:
        if not (good := self.of(agent, model)):
            raise PsosError("This agent has not yet finished a verified task with this model.")
        self._audit.record(OWNER, "restore", agent=agent, release=good.release)
        self._releases.fit(agent, model, good.overlay)
        return self._releases.active(agent, model).id
