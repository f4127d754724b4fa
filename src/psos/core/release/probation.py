"""Watches how versions do in real use, and takes one back that the owner finds worse than its parent."""

import math
import threading

from psos.core.release.kernel import Approver
from psos.core.release.ledger import Ledger, Standing
from psos.core.release.release import versions_in
from psos.core.release.version import SHIPPED, Version
from psos.records import Record
from psos.vault.entries import Entries

USES = 50  # that a probation lasts
LEAST_FAULTS = 3
BY_CHANCE = 0.02  # it is asked again at each fault
USUAL = (1, 19)  # faults and successes that are assumed of a parent before its own record


class Tally(Record):
    uses: int = 0
    faults: int = 0


def is_breach(own: Tally, parent: Tally) -> bool:
    """Whether its parent would hardly have made so many faults, by the beta-binomial distribution."""
    bad, good = parent.faults + USUAL[0], max(0, parent.uses - parent.faults) + USUAL[1]
    uses = max(own.uses, own.faults)
    chances = (
        math.comb(uses, k) * math.exp(_log_beta(bad + k, good + uses - k) - _log_beta(bad, good))
        for k in range(own.faults, uses + 1)
    )
    return own.faults >= LEAST_FAULTS and sum(chances) < BY_CHANCE


def _log_beta(a: int, b: int) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


class Probation:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._tallies = ledger, Entries(ledger.lineage.vault.system, "tally", Tally)
        self._lock = threading.Lock()

    def tally(self, skill: str, version: str) -> Tally:
        return self._tallies.get(f"{skill} {version}") or Tally()

    def used(self, skill: str, release: str) -> None:
        self._count(skill, self._serving(skill, release), 1, 0)

    def faulted(self, skill: str, release: str) -> Version | None:
        """Returns the version, if this ends it."""
        own = self._count(skill, version := self._serving(skill, release), 0, 1)
        if not version or own.uses > USES or self._ledger.standing(version) is not Standing.ACTIVE:
            return None
        if not is_breach(own, self.tally(skill, version.contract.parent)):
            return None
        why = f"On probation, {own.faults} of its {max(own.uses, own.faults)} results were wrong."
        self._ledger.roll_back(version.id, Approver.POLICY, why)
        return version

    def pardoned(self, skill: str, release: str) -> None:
        """The owner takes back one fault."""
        self._count(skill, self._serving(skill, release), 0, -1)

    def _serving(self, skill: str, release: str) -> Version | None:
        versions = map(self._ledger.lineage.versions.find, versions_in(release))
        return next((version for version in versions if version and version.track.skill == skill), None)

    def _count(self, skill: str, version: Version | None, uses: int, faults: int) -> Tally:
        name = version.id if version else SHIPPED
        with self._lock:
            before = self.tally(skill, name)
            after = Tally(uses=before.uses + uses, faults=before.faults + faults)
            self._tallies.put(f"{skill} {name}", after)
        return after
