"""The credential broker. A secret leaves it only as a lease: for one purpose, once, and for a minute."""

import time
from dataclasses import dataclass, field
from typing import AnyStr

from psos.core.governance.audit import OWNER, Audit
from psos.core.governance.policy import Denied
from psos.core.identity.profile import DEFAULT_AGENT
from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

MAIL = "mail"  # any other account is named by its web host
LEASE_SECONDS = 60
SHORTEST_HIDDEN = 8


def without(secret: str, text: AnyStr) -> AnyStr:
    """Some servers echo a token. A very short one could be in any text by chance."""
    if len(secret) < SHORTEST_HIDDEN:
        return text
    return text.replace(secret, "...") if isinstance(text, str) else text.replace(secret.encode(), b"...")


class Account(Record):
    name: str
    host: str
    port: int = 0
    user: str = ""
    sender: str = ""
    agents: tuple[str, ...] = (DEFAULT_AGENT,)  # that may use it. No child inherits this.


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

    def accounts(self, agent: str = "") -> dict[str, Account]:
        """All of them, or those that an agent may use."""
        kept = (entry.account for entry in self._entries.all().values())
        return {account.name: account for account in kept if not agent or agent in account.agents}

    def lend(self, name: str, agent: str, allowed: bool) -> None:
        if not (entry := self._entries.get(name := name.strip().lower())):
            raise PsosError(f"There is no account named “{name}”.")
        agents = (*(other for other in entry.account.agents if other != agent), *[agent] * allowed)
        self._audit.record(OWNER, "lend account", allowed, agent=agent)
        self._entries.put(name, entry.but(account=entry.account.but(agents=agents)))

    def keep(self, account: Account, secret: str) -> None:
        """A new secret for an account that is there changes nothing about who may use it."""
        self._audit.record(OWNER, "add account")
        if earlier := self._entries.get(account.name):
            account = account.but(agents=earlier.account.agents)
        self._entries.put(account.name, _Secret(account=account, secret=secret))

    def remove(self, name: str) -> None:
        if (name := name.strip().lower()) not in self.accounts():
            raise PsosError(f"There is no account named “{name}”.")
        self._audit.record(OWNER, "remove account")
        self._entries.remove(name)

    def lease(self, name: str, agent: str, purpose: str) -> Lease:
        """`purpose` is the id of the one act that it is for."""
        entry = self._entries.get(name)
        self._audit.record(agent, "lease", bool(entry and agent in entry.account.agents), act=purpose)
        if not entry:
            raise Denied("That account has been removed.")
        if agent not in entry.account.agents:
            raise Denied(f"The {agent} agent may not use that account.")
        return Lease(purpose, time.monotonic() + LEASE_SECONDS, entry.secret)
