"""Signed records of each decision on a change, and of what was then found in force. They hold no text."""

import secrets
import time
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
    """Only ever added to. Each book has its own numbers, which are signed too."""

    def __init__(self, system: Store, signer: Signer, audit: Audit, book: str = "release") -> None:
        self._entries, self._audit = SignedEntries(system, signer, f"{book} receipt", _Entry), audit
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

    def is_whole(self) -> bool:
        numbers = sorted(map(int, self._entries.names()))
        return numbers == list(range(len(numbers))) and not self._entries.ever_held(str(len(numbers)))

    def add(self, receipt: Receipt) -> None:
        """The caller keeps other writers out."""
        earlier = self.all()
        if isinstance(receipt, Decision):
            self._audit.record(receipt.approver, receipt.verdict, version=receipt.version, key=receipt.key)
        else:
            self._audit.record("kernel", "read back", key=receipt.key, outcome=receipt.outcome)
        self._read = None
        self._entries.put(str(max(map(int, self._entries.names()), default=-1) + 1), _Entry(body=receipt))
        self._read = [*earlier, receipt]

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
