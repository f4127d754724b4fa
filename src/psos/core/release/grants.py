"""The owner's grants of capabilities above a skill's ceiling."""

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.signing import SignedEntries, Signer
from psos.core.release.kernel import Grant
from psos.vault.store import Store


class Grants:
    def __init__(self, system: Store, signer: Signer, audit: Audit) -> None:
        self._entries, self._audit = SignedEntries(system, signer, "grant", Grant), audit

    def give(self, grant: Grant) -> None:
        """In place of any earlier one for the same artefact."""
        self._audit.record(OWNER, "grant", digest=grant.artefact, to=" ".join(sorted(grant.capabilities)))
        self._entries.put(grant.artefact, grant)

    def of(self, artefact: str) -> tuple[Grant, ...]:
        return (grant,) if (grant := self._entries.get(artefact)) else ()
