"""The keys that the owner trusts to sign lineages, and which artefact came under which."""

import hashlib
import re
import time

from pydantic import Field

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.profile import Profiles
from psos.core.identity.signing import SignedEntries, Signer
from psos.errors import PsosError
from psos.records import Record
from psos.vault.store import Store

DIGITS = 32
MOST_LABEL_CHARS = 60


class Pin(Record):
    label: str = ""
    at: float = Field(default_factory=time.time)


class Upstream(Record):
    """One release of a lineage."""

    key: str  # a fingerprint
    number: int


def fingerprint(public_key: str) -> str:
    digits = hashlib.sha256(bytes.fromhex(public_key)).hexdigest()[:DIGITS]
    return as_fingerprint(digits)


def as_fingerprint(typed: str) -> str:
    """In any letter case, and however its groups are set apart."""
    if not re.fullmatch(f"[0-9a-f]{{{DIGITS}}}", digits := re.sub(r"[\W_]", "", typed.lower())):
        raise PsosError(f"A fingerprint has {DIGITS} characters, from 0 to 9 and a to f. Give all of them.")
    return "-".join(re.findall("....", digits))


class Pins:
    def __init__(self, system: Store, signer: Signer, audit: Audit, profiles: Profiles) -> None:
        self._pins = SignedEntries(system, signer, "pinned key", Pin)
        self._origins = SignedEntries(system, signer, "upstream artefact", Upstream)
        self._audit, self._profiles = audit, profiles

    def all(self) -> dict[str, Pin]:
        return {key: pin for key in self._pins.names() if (pin := self._pins.get(key))}

    def own(self) -> dict[str, str]:
        """The name of each of this vault's agents, by its key."""
        return {fingerprint(agent.public_key): agent.name for agent in self._profiles.all()}

    def trusts(self, key: str) -> bool:
        return bool(self._pins.get(key)) or key in self.own()

    def pin(self, typed: str, label: str = "") -> str:
        key, label = as_fingerprint(typed), " ".join(label.split())
        if len(label) > MOST_LABEL_CHARS or not label.isprintable():
            raise PsosError(f"A key's label is plain text of up to {MOST_LABEL_CHARS} characters.")
        self._audit.record(OWNER, "trust key", key=key)
        earlier = self._pins.get(key) or Pin()
        self._pins.put(key, earlier.but(label=label or earlier.label))
        return key

    def unpin(self, typed: str) -> str:
        if (key := as_fingerprint(typed)) not in self._pins.names():
            raise PsosError(f"You have not pinned the key {key}.")
        self._audit.record(OWNER, "distrust key", key=key)
        self._pins.remove(key)
        return key

    def note_origin(self, artefact: str, upstream: Upstream) -> None:
        """Signed, so that no candidate can pass itself off as an upstream's, of which no gain is asked."""
        self._origins.put(artefact, upstream)

    def origin(self, artefact: str) -> Upstream | None:
        return self._origins.get(artefact)
