"""Signed records of each decision on a change, and of what was then found in force. They hold no text."""

import secrets
import time
from bisect import bisect_left
from enum import StrEnum
from typing import Literal

from pydantic import Field

from psos.core.governance.audit import Audit
from psos.core.identity.signing import SignedEntries, Signer
from psos.core.release.kernel import Approver, Grant, Kind, Violation
from psos.records import Record
from psos.vault.store import Store


class Outcome(StrEnum):
    COMMITTED = "committed"
    NOT_COMMITTED = "not committed"
    UNKNOWN = "unknown"


class Decision(Record):
    receipt: Literal["decision"] = "decision"
    key: str = Field(default_factory=lambda: secrets.token_hex(8))  # an effect is made once for each
    at: float = Field(default_factory=time.time)
    verdict: Literal["activate", "reject", "roll back"]
    change: Kind
    track: str
    parent: str  # what ran before
    version: str
    digest: str
    approver: Approver
    evaluator: str = ""
    violations: tuple[Violation, ...] = ()
    grants: tuple[Grant, ...] = ()
    why: str = ""


class Effect(Record):
    receipt: Literal["effect"] = "effect"
    key: str
    at: float = Field(default_factory=time.time)
    outcome: Outcome
    found: str = ""  # the digest of what a read-back found active


Receipt = Decision | Effect


class _Entry(Record):
    body: Receipt = Field(discriminator="receipt")


class Receipts:
    """Only ever added to. The audit log, whose end is anchored, witnesses each one."""

    def __init__(self, system: Store, signer: Signer, audit: Audit, book: str = "release") -> None:
        self._entries, self._audit = SignedEntries(system, signer, f"{book} receipt", _Entry), audit
        self._book = book
        self._read: list[Receipt] | None = None

    def all(self) -> list[Receipt]:
        """Oldest first."""
        if self._read is None:
            self._read = self.afresh()
        return list(self._read)

    def afresh(self) -> list[Receipt]:
        """Raises if one is forged."""
        entries = map(self._entries.get, sorted(self._entries.names(), key=int))
        return [entry.body for entry in entries if entry]

    def last(self) -> Receipt | None:
        entry = self._entries.get(str(self._length() - 1))
        return entry.body if entry else None

    def is_whole(self) -> bool:
        """Raises if one is forged. The witness is read first, so the book can only have grown past it."""
        witnessed = {(e.facts["number"], e.facts["key"]) for e in self._audit.stating("book", self._book)}
        held = [(str(number), receipt.key) for number, receipt in enumerate(self.afresh())]
        return witnessed.issubset(held)

    def add(self, receipt: Receipt) -> None:
        """The caller keeps other writers out. If this raises, the decision must not take effect."""
        earlier, number = self._read, str(self._length())
        try:
            self._entries.put(number, _Entry(body=receipt))
        except BaseException:
            self._read = None
            raise
        self._read = None if earlier is None else [*earlier, receipt]
        # Afterwards, so that a crash between the two never looks like a lost receipt.
        place = {"book": self._book, "number": number, "key": receipt.key}
        if isinstance(receipt, Decision):
            self._audit.record(receipt.approver, receipt.verdict, True, version=receipt.version, **place)
        else:
            self._audit.record("kernel", "read back", True, outcome=receipt.outcome, **place)

    def of(self, version: str) -> list[Receipt]:
        """With those of the rollback that ended it."""
        keys = {
            r.key
            for r in self.all()
            if isinstance(r, Decision)
            and (r.version == version or (r.verdict == "roll back" and r.parent == version))
        }
        return [receipt for receipt in self.all() if receipt.key in keys]

    def outcomes(self) -> list[tuple[Decision, Outcome]]:
        """Of each decision that has an effect. One that was never read back is unknown."""
        receipts = self.all()
        last = {r.key: r.outcome for r in receipts if isinstance(r, Effect)}
        decisions = (r for r in receipts if isinstance(r, Decision) and r.verdict != "reject")
        return [(decision, last.get(decision.key, Outcome.UNKNOWN)) for decision in decisions]

    def _length(self) -> int:
        """By doubling and halving, so that a long book is as quick to add to as a short one."""

        def is_free(number: int) -> bool:
            return not (self._entries.ever_held(str(number)) or self._entries.get(str(number)))

        bound = 1
        while not is_free(bound):
            bound *= 2
        return bisect_left(range(bound), True, lo=bound // 2, key=is_free)
