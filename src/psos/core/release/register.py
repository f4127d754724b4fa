"""Lasting changes that need an approver and no statistics: a memory, a permission, a goal."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from psos.core.identity.signing import Forged
from psos.core.release.kernel import Approver, Kind, may_approve
from psos.core.release.receipts import Decision, Effect, Outcome, Receipts
from psos.errors import PsosError

T = TypeVar("T")


class Register:
    def __init__(self, kind: Kind, receipts: Receipts, observe: Callable[[str], str]) -> None:
        """`observe` gives the digest of what is in force under a name, or "" if nothing is."""
        self.receipts, self._kind, self._observe = receipts, kind, observe
        self._lock = threading.Lock()

    def change(
        self,
        name: str,
        digest: str,
        by: Approver,
        make: Callable[[], T],
        said_by_owner: bool = False,
        **details: str,
    ) -> T:
        """What is in force already gets no second receipt. `details` go onto the decision."""
        if not may_approve(by, self._kind, said_by_owner=said_by_owner):
            raise PsosError("Only the owner may approve a change of this kind.")
        with self._lock:
            with suppress(Forged):  # the scheduled check reports it; the owner must still be able to act
                if isinstance(last := self.receipts.last(), Decision) and last.verdict != "reject":
                    self._read_back(last)  # it was cut short
            if (before := self._observe(name)) == digest:
                return make()
            decision = Decision(
                verdict="activate",
                change=self._kind,
                track=self._kind,
                parent=before,
                version=name,
                digest=digest,
                approver=by,
            )
            self.receipts.add(decision.but(**details))
            try:
                return make()
            finally:
                self._read_back(decision)

    def _read_back(self, decision: Decision) -> None:
        found = self._observe(decision.version)
        outcome = Outcome.COMMITTED if found == decision.digest else Outcome.NOT_COMMITTED
        self.receipts.add(Effect(key=decision.key, outcome=outcome, found=found))
