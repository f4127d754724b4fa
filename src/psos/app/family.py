"""The family of agents, as the owner sees it and sets it: what each reads, and whom it talks to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from psos.app.doors import Doors
from psos.app.tasks import Tasks
from psos.core.broker.broker import Broker, barrier
from psos.core.broker.message import Message
from psos.core.governance.audit import OWNER
from psos.core.governance.constitution import host_pattern
from psos.core.identity.contact import OFFLINE, UPSTREAM, Contact, State
from psos.core.identity.foundry import Foundry
from psos.core.identity.profile import EVERY_DOMAIN, HEALTH, Profile, agent_name
from psos.core.tasks import task as tasks
from psos.errors import PsosError

MOST_LISTED = 200  # parties, or hosts


@dataclass(frozen=True)
class Member:
    profile: Profile
    contact: Contact
    reads: tuple[str, ...]  # of the domains that there are
    reaches: tuple[str, ...]  # the agents that a note of its would get to
    accounts: tuple[str, ...]


class Family:
    def __init__(self, doors: Doors, foundry: Foundry, broker: Broker, work: Tasks) -> None:
        self._governance, self._records, self._vault = doors.governance, doors.records, doors.records.vault
        self._profiles, self._foundry, self._broker, self._tasks = (
            doors.governance.profiles,
            foundry,
            broker,
            work,
        )
        work.runner.on_ended.append(self._retire_if_spent)

    def members(self) -> list[Member]:
        agents = self._profiles.all()
        contacts = {agent.name: self._governance.contacts.of(agent.name) for agent in agents}
        return [
            Member(
                agent,
                contacts[agent.name],
                tuple(domain.name for domain in self._vault.domains() if agent.covers(domain.name)),
                tuple(
                    other.name
                    for other in agents
                    if not barrier(agent, contacts[agent.name], other, contacts[other.name])
                    and all(map(other.covers, self._inside(agent)))
                ),
                tuple(self._governance.credentials.accounts(agent.name)),
            )
            for agent in agents
        ]

    def member(self, agent: str) -> Member:
        name = self._profiles.get(agent).name
        return next(member for member in self.members() if member.profile.name == name)

    def set_state(self, agent: str, state: State) -> None:
        contact = self._contact(agent)
        before = contact.before if contact.state is State.ISOLATED else contact.state
        self._set(agent, contact.but(state=state, before=before))

    def cut_off(self, agent: str, wanted: bool) -> None:
        """The toggle. Switching back restores the state that it had."""
        if wanted != ((contact := self._contact(agent)).state is State.ISOLATED):
            self.set_state(agent, State.ISOLATED if wanted else contact.before)

    def set_allowlist(self, agent: str, parties: Sequence[str], hosts: Sequence[str]) -> None:
        if max(len(parties), len(hosts)) > MOST_LISTED:
            raise PsosError(f"An allowlist has up to {MOST_LISTED} agents, and as many hosts.")
        named = (UPSTREAM if agent_name(p) == UPSTREAM else self._profiles.get(p).name for p in parties)
        try:
            listed = {
                "parties": tuple(dict.fromkeys(named)),
                "hosts": tuple(dict.fromkeys(map(host_pattern, hosts))),
            }
        except ValueError as error:
            raise PsosError(f"{error}.") from None
        self._set(agent, self._contact(agent).but(**listed))

    def let_read(self, agent: str, domain: str, allowed: bool) -> None:
        """For the health domain, this is the owner's consent."""
        profile, name = self._profiles.get(agent), self._vault.domain(domain).name
        scope = profile.scope
        by_wildcard = EVERY_DOMAIN in scope.domains and name != HEALTH
        revised = scope.but(
            domains=(*(d for d in scope.domains if d != name), *[name] * (allowed and not by_wildcard)),
            domains_out=(
                *(d for d in scope.domains_out if d != name),
                *[name] * (not allowed and by_wildcard),
            ),
        )
        if profile.covers(name) != allowed:
            self._profiles.revise(profile.but(scope=revised))

    def lend(self, agent: str, account: str, allowed: bool) -> None:
        self._governance.credentials.lend(account, self._profiles.get(agent).name, allowed)

    def retire(self, agent: str) -> None:
        """Its unfinished tasks end, and so does any that one of them is a part of."""
        name = self._foundry.retire(agent).name
        for task in self._open_tasks(name):
            self._tasks.pause(task.id)
            with suppress(PsosError):  # it has ended meanwhile, or will be refused its next step
                self._tasks.cancel(task.id)

    def send(self, sender: str, receiver: str, text: str) -> Message:
        """A note. One from an agent that was let into a compartment is taken to hold its data."""
        speaker = self._profiles.get(sender)
        return self._broker.post(
            Message(
                sender=speaker.name,
                receiver=self._profiles.get(receiver).name,
                text=text.encode(errors="replace").decode(),
                carries=self._inside(speaker),
            )
        )

    def messages(self, agent: str = "", limit: int = 200) -> list[Message]:
        """Newest first."""
        name = agent and self._profiles.get(agent).name
        found = self._broker.log.all(limit=10 * limit if name else limit)[::-1]
        return [m for m in found if not name or name in (m.sender, m.receiver)][:limit]

    def _inside(self, agent: Profile) -> frozenset[str]:
        return frozenset(
            d.name for d in self._vault.domains() if d.compartment and d.name in agent.scope.domains
        )

    def _contact(self, agent: str) -> Contact:
        return self._governance.contacts.of(self._profiles.get(agent).name)

    def _set(self, agent: str, contact: Contact) -> None:
        name = self._profiles.get(agent).name
        self._governance.audit.record(OWNER, "set contact", agent=name, state=contact.state)
        self._governance.contacts.set(name, contact)
        for task in self._open_tasks(name) if contact.state in OFFLINE else ():
            tool = self._records.tools.get(task.steps[task.at].tool) if task.at < len(task.steps) else None
            if (
                task.state is tasks.State.WORKING
                and tool
                and (tool.cost == "network" or tool.source == "server")
            ):
                self._tasks.pause(task.id)  # a request may be in flight

    def _open_tasks(self, agent: str) -> list[tasks.Task]:
        found = self._records.tasks.all(tasks.State.WORKING, tasks.State.WAITING, tasks.State.PAUSED)
        return [task for task in found if task.agent == agent]

    def _retire_if_spent(self, task: tasks.Task) -> None:
        agent = self._profiles.get(task.agent)
        if task.state is tasks.State.DONE and agent.origin and agent.origin.is_ephemeral:
            self._foundry.retire(agent.name, by="policy")
