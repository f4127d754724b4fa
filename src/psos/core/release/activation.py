"""Puts a decision into effect: one signed row for each track, written at once and then read back."""

from collections.abc import Callable

from psos.core.identity.signing import SignedEntries, Signer
from psos.core.release.receipts import Decision, Effect, Outcome, Receipts
from psos.core.release.version import SHIPPED
from psos.errors import PsosError
from psos.records import Record
from psos.vault.store import Store

Observer = Callable[[str], str]  # the digest of what really runs on a track, or "" for what was shipped


class Unsettled(PsosError):
    def __init__(self) -> None:
        super().__init__("It is not known whether the last change took effect, so nothing else may change.")


class Pointer(Record):
    version: str = SHIPPED
    digest: str = ""
    key: str = ""  # of the decision that set it


class Activation:
    """The caller lets one thread in at a time."""

    def __init__(self, system: Store, signer: Signer, receipts: Receipts, observe: Observer) -> None:
        self._pointers = SignedEntries(system, signer, "active version", Pointer)
        self._receipts, self.observe = receipts, observe

    def tracks(self) -> list[str]:
        return self._pointers.names()

    def pointer(self, track: str) -> Pointer:
        return self._pointers.get(track) or Pointer()

    def enact(self, decision: Decision) -> Outcome:
        """Safe to repeat with the same decision."""
        self.require_settled()
        if made := [outcome for earlier, outcome in self._receipts.outcomes() if earlier.key == decision.key]:
            return made[0]
        self._receipts.add(decision)
        try:
            pointer = Pointer(version=decision.version, digest=decision.digest, key=decision.key)
            self._pointers.put(decision.track, pointer)
        except PsosError:
            self._read_back(decision)
            raise
        return self._read_back(decision)

    def reconcile(self) -> bool:
        """After a crash, or while the observer fails. Returns whether all is now known."""
        unknown = [d for d, outcome in self._receipts.outcomes() if outcome is Outcome.UNKNOWN]
        return Outcome.UNKNOWN not in [self._read_back(decision) for decision in unknown]

    def require_settled(self) -> None:
        if not self.reconcile():
            raise Unsettled

    def _read_back(self, decision: Decision) -> Outcome:
        try:
            is_set, found = self.pointer(decision.track).key == decision.key, self.observe(decision.track)
        except (PsosError, OSError):
            effect = Effect(key=decision.key, outcome=Outcome.UNKNOWN)
        else:
            outcome = Outcome.COMMITTED if is_set else Outcome.NOT_COMMITTED
            effect = Effect(key=decision.key, outcome=outcome, found=found)
        last = self._receipts.all()[-1]
        if not (isinstance(last, Effect) and (last.key, last.outcome) == (effect.key, effect.outcome)):
            self._receipts.add(effect)
        return effect.outcome
