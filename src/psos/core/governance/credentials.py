"""The credential broker. A secret leaves it only as a lease: for one purpose, once, and for a minute."""

import time
from dataclasses import dataclass, field

from psos.core.governance.audit import OWNER, Audit
from psos.core.governance.policy import Denied
from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

MAIL = "mail"  # any other account is named by its web host
LEASE_SECONDS = 60


class Account(Record):
    name: str
    host: str
    port: int = 0
    user: str = ""
    sender: str = ""


class _Secret(Record):
    account: Account
    secret: str


@dataclass
class Lease:
    purpose: str
    expires: float
    _secret: str | None = field(repr=False)

    def redeem(self, purpose: str) -> str:
        secret, self._secret = self._secret, None
        if secret is None or purpose != self.purpose or time.monotonic() > self.expires:
            raise Denied("The lease on that credential has expired, is used up, or is for something else.")
        return secret


class Credentials:
    def __init__(self, system: Store, audit: Audit) -> None:
        self._entries, self._audit = Entries(system, "credential", _Secret), audit

    def accounts(self) -> dict[str, Account]:
        return {name: entry.account for name, entry in self._entries.all().items()}

    def keep(self, account: Account, secret: str) -> None:
        self._audit.record(OWNER, "add account")
        self._entries.put(account.name, _Secret(account=account, secret=secret))

    def remove(self, name: str) -> None:
        if (name := name.strip().lower()) not in self.accounts():
            raise PsosError(f"There is no account named “{name}”.")
        self._audit.record(OWNER, "remove account")
        self._entries.remove(name)

    def lease(self, name: str, agent: str, purpose: str) -> Lease:
        """`purpose` is the id of the one act that it is for."""
        entry = self._entries.get(name)
        self._audit.record(agent, "lease", entry is not None, act=purpose)
        if not entry:
            raise Denied("That account has been removed.")
        return Lease(purpose, time.monotonic() + LEASE_SECONDS, entry.secret)
