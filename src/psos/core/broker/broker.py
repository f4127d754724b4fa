"""Passes messages between agents. Each is judged when it is sent, and again when it is delivered.

- Both ends must be active, and both their states must allow it.
- It carries nothing from a domain that the receiver may not read.
- The messages that follow from one request share a budget, so a loop ends.
"""

import threading

from psos.core.broker.message import Fate, Message
from psos.core.governance.guard import Governance
from psos.core.identity.contact import Contact, obstacle
from psos.core.identity.profile import HEALTH, Life, Profile
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers, compartment_of
from psos.vault.vault import Vault

THREAD_BUDGET = 12  # messages
MOST_CHARS = 20_000


def barrier(sender: Profile, sending: Contact, receiver: Profile, receiving: Contact) -> str:
    for agent in (sender, receiver):
        if agent.life is not Life.ACTIVE:
            return f"The {agent.name} agent is {agent.life}."
    if sender.name == receiver.name:
        return "An agent sends no message to itself."
    return obstacle(sender.name, sending, receiver.name, receiving)


class Broker:
    def __init__(self, governance: Governance, vault: Vault) -> None:
        self.log = Dossiers(vault, Message)
        self._governance, self._vault, self._lock = governance, vault, threading.Lock()

    def post(self, message: Message) -> Message:
        """Sends it and delivers it. A refusal is on record too, with its reason."""
        return self.deliver(self.send(message))

    def send(self, message: Message) -> Message:
        if not 0 < len(message.text.strip()) <= MOST_CHARS:
            raise PsosError(f"A message has 1 to {MOST_CHARS:,} characters.")
        inside = compartment_of(self._vault, message.sources, message.kind)
        carries = message.carries | ({inside.name} if inside else set())
        homes = self._vault.chosen(sorted(carries))
        home = next((domain for domain in homes if domain.compartment), homes[0])
        message = message.but(carries=carries, domain=home.name, thread=message.thread or message.id)
        with self._lock:
            spent = "Their messages have used up the budget for one request." * self._is_spent(message)
            return self.log.add(self._judged(message, "send", Fate.SENT, self.refusal(message) or spent))

    def deliver(self, message: Message) -> Message:
        with self._lock:
            if (message := self.log.get(message.id)).state is not Fate.SENT:
                return message
            return self.log.save(self._judged(message, "deliver", Fate.DELIVERED, self.refusal(message)))

    def refusal(self, message: Message) -> str:
        """Why it may not pass now, if it may not."""
        if self._governance.stop.halted:
            return "All agents are stopped."
        if why := self.barrier(message.sender, message.receiver):
            return why
        receiver = self._governance.profiles.get(message.receiver)
        for domain in sorted(message.carries):
            if not receiver.covers(domain):
                unless = " without your consent" * (domain == HEALTH)
                return f"It holds {domain} data, which the {receiver.name} agent may not read{unless}."
        return ""

    def barrier(self, sender: str, receiver: str) -> str:
        """Why nothing at all may pass from one to the other, if it may not."""
        profiles, contacts = self._governance.profiles, self._governance.contacts
        return barrier(
            profiles.get(sender), contacts.of(sender), profiles.get(receiver), contacts.of(receiver)
        )

    def _is_spent(self, message: Message) -> bool:
        first = self.log.find(message.thread)
        since = self.log.all(since=first.made) if first else []
        return sum(other.thread == message.thread for other in since) >= THREAD_BUDGET

    def _judged(self, message: Message, action: str, fate: Fate, reason: str) -> Message:
        facts = {"message": message.id, "to": message.receiver, "type": message.type}
        self._governance.audit.record(message.sender, action, not reason, **facts)
        return message.but(state=Fate.REFUSED if reason else fate, reason=reason)
