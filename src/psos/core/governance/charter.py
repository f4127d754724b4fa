"""The policy service: the built-in policy and the owner's constitution, each in signed versions."""

import difflib
import threading
import time

from psos import resources
from psos.core.governance.constitution import Constitution
from psos.core.governance.policy import Denied, Policy
from psos.core.identity.signing import SignedEntries, Signer
from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store


class Edition(Record):
    version: int
    signed: float
    constitution: Constitution


class _InForce(Record):
    version: int


class Charter:
    def __init__(self, system: Store, signer: Signer) -> None:
        self._policies = SignedEntries(system, signer, "policy", Policy)
        self._editions = SignedEntries(system, signer, "constitution", Edition)
        # Without this, a lost edition would quietly bring back the one before it.
        self._in_force = Entries(system, "in force", _InForce)
        self._lock = threading.Lock()
        shipped = Policy(**resources.load("policy"))
        if self._version("policy") < shipped.version or str(shipped.version) not in self._policies.names():
            self._policies.put(str(shipped.version), shipped)
            self._in_force.put("policy", _InForce(version=shipped.version))
        if not self._latest():
            self.enact(Constitution())

    def policy(self) -> Policy:
        if policy := self._policies.get(str(self._version("policy"))):
            return policy
        raise Denied("The policy is missing, so agents may do nothing.")

    def current(self) -> Edition:
        if edition := self._editions.get(str(self._latest())):
            return edition
        raise Denied("The constitution is missing, so agents may do nothing until you save one.")

    def versions(self) -> list[int]:
        return sorted(map(int, self._editions.names()))

    def edition(self, version: int) -> Edition:
        if edition := self._editions.get(str(version)):
            return edition
        raise PsosError(f"There is no version {version} of the constitution.")

    def enact(self, constitution: Constitution) -> Edition:
        with self._lock:
            version = self._latest() + 1
            edition = Edition(version=version, signed=time.time(), constitution=constitution)
            self._editions.put(str(version), edition)
            self._in_force.put("constitution", _InForce(version=version))
        return edition

    def _latest(self) -> int:
        """The note of what is in force is not signed, so it can never point back to an earlier edition."""
        return max([self._version("constitution"), *self.versions()])

    def _version(self, of: str) -> int:
        in_force = self._in_force.get(of)
        return in_force.version if in_force else 0


def differences(old: Constitution, new: Constitution) -> list[str]:
    """As a unified diff."""
    sides = old.as_toml().splitlines(), new.as_toml().splitlines()
    return list(difflib.unified_diff(*sides, lineterm="", n=2))[2:]
