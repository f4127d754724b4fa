"""Whom an agent may talk to: the broker's seven states. Both ends must allow a message."""

from collections.abc import Sequence
from enum import StrEnum
from fnmatch import fnmatchcase

from psos.core.identity.signing import SignedEntries, Signer
from psos.records import Record
from psos.vault.store import Store

UPSTREAM = "upstream"  # the one party that is not an agent of this owner


class State(StrEnum):
    CONNECTED = "connected"
    RECEIVE_ONLY = "receive-only"
    SEND_ONLY = "send-only"
    SAME_OWNER_ONLY = "same-owner-only"
    ALLOWLIST = "allowlist"
    UPSTREAM_ONLY = "upstream-only"
    ISOLATED = "isolated"


OFFLINE = (State.ISOLATED, State.UPSTREAM_ONLY, State.RECEIVE_ONLY)


class Contact(Record):
    state: State = State.SAME_OWNER_ONLY
    parties: tuple[str, ...] = ()  # this and `hosts` are its allowlist
    hosts: tuple[str, ...] = ()
    before: State = State.SAME_OWNER_ONLY  # what the end of an isolation goes back to

    def sends_to(self, party: str) -> bool:
        return self.state is not State.RECEIVE_ONLY and self._knows(party)

    def receives_from(self, party: str) -> bool:
        return self.state is not State.SEND_ONLY and self._knows(party)

    def unlisted(self, hosts: Sequence[str]) -> list[str]:
        """Those that its allowlist keeps it from."""
        if self.state is not State.ALLOWLIST:
            return []
        return [host for host in hosts if not any(fnmatchcase(host.lower(), p) for p in self.hosts)]

    def _knows(self, party: str) -> bool:
        return {
            State.SAME_OWNER_ONLY: party != UPSTREAM,
            State.ALLOWLIST: party in self.parties,
            State.UPSTREAM_ONLY: party == UPSTREAM,
            State.ISOLATED: False,
        }.get(self.state, True)


def obstacle(sender: str, sending: Contact, receiver: str, receiving: Contact) -> str:
    """Why nothing may pass from one agent to another, if it may not."""
    if not sending.sends_to(receiver):
        return f"The {sender} agent is set to {sending.state}, and may not send to {receiver}."
    if not receiving.receives_from(sender):
        return f"The {receiver} agent is set to {receiving.state}, and may not receive from {sender}."
    return ""


class Contacts:
    def __init__(self, system: Store, signer: Signer) -> None:
        self._entries = SignedEntries(system, signer, "contact", Contact)

    def of(self, agent: str) -> Contact:
        if contact := self._entries.get(agent):
            return contact
        return Contact(state=State.ISOLATED) if self._entries.ever_held(agent) else Contact()

    def set(self, agent: str, contact: Contact) -> None:
        self._entries.put(agent, contact)
