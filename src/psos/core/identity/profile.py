"""An agent's profile: its goals, its scope, and the most that it may be allowed. The owner signs it."""

import secrets
import time
from contextlib import suppress
from enum import StrEnum
from functools import cache
from typing import Literal

from pydantic import Field

from psos import resources
from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.signing import Forged, SignedEntries, Signer
from psos.core.release.kernel import Approver, Kind, digest
from psos.core.release.receipts import Receipts
from psos.core.release.register import Register
from psos.errors import PsosError
from psos.records import Record
from psos.vault.store import Store

DEFAULT_AGENT = "daily"
EVERY_DOMAIN = "*"
HEALTH = "health"  # a domain, and the one agent that may read it without the owner's consent
HANDOFF = "handoff"  # the tool that every agent has, as the broker rules it


class Action(StrEnum):
    PLAN = "plan"
    READ = "read"
    WRITE = "write"
    TEST = "test"  # run code or a command
    RECOVER = "recover"  # repair a step that failed
    INSTALL = "install"
    NETWORK = "network"
    MESSAGE = "message"
    DEPLOY = "deploy"
    SPEND = "spend"
    CALCULATE = "calculate"
    INFER = "infer"


class Goals(Record):
    """Five layers, of which the earlier wins. The fourth, the task's, is each task's contract."""

    safety: tuple[str, ...] = ()
    mission: str = ""
    owner: str = ""
    improvement: str = ""
    not_for: tuple[str, ...] = ()
    stop_when: tuple[str, ...] = ()
    never_changes: tuple[str, ...] = ()


class Remit(Record):
    """The agent's scope."""

    domains: tuple[str, ...] = ()
    domains_out: tuple[str, ...] = ()
    task_kinds: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    permissions: tuple[Action, ...] = ()
    irreversible: bool = False  # the risk ceiling: whether it may ever do what cannot be undone


class Life(StrEnum):
    QUARANTINED = "quarantined"  # the owner did not make it, and has yet to activate it
    ACTIVE = "active"
    RETIRED = "retired"


class Origin(Record):
    how: Literal["clone", "fork", "derive", "recombine"]
    parents: tuple[str, ...]  # agents, a template, or the key of a lineage
    by: str = OWNER  # or the agent that proposed it
    made: float = Field(default_factory=time.time)
    is_ephemeral: bool = False  # it retires after one deliverable
    inherited: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


class Profile(Record):
    name: str
    title: str = ""
    version: int = 1
    template: str = ""
    identity: str = ""  # names its key
    public_key: str = ""
    goals: Goals = Goals()
    scope: Remit = Remit()
    life: Life = Life.ACTIVE
    origin: Origin | None = None  # of one from the foundry

    @property
    def is_for_a_course(self) -> bool:
        return not self.origin and self.name != self.template

    @property
    def takes_requests(self) -> bool:
        return self.life is Life.ACTIVE and not self.is_for_a_course

    def has(self, tool: str) -> bool:
        return tool == HANDOFF or tool in self.scope.tools

    def covers(self, domain: str) -> bool:
        listed = domain in self.scope.domains or (EVERY_DOMAIN in self.scope.domains and domain != HEALTH)
        return listed and domain not in self.scope.domains_out


@cache
def templates() -> dict[str, Profile]:
    return {name: Profile(**data, template=name) for name, data in resources.load_all("agents").items()}


def usual_agent(domain: str) -> str:
    return HEALTH if domain == HEALTH else DEFAULT_AGENT


def agent_name(typed: str) -> str:
    return "-".join(typed.lower().split())


def _digest(profile: Profile) -> str:
    return digest(profile.model_dump_json().encode())


class Profiles:
    """The vault's agents. A shipped profile is signed in once, and from then on the vault's copy counts."""

    def __init__(self, system: Store, signer: Signer, audit: Audit) -> None:
        self._entries, self._signer = SignedEntries(system, signer, "profile", Profile), signer
        self._audit = audit
        self.receipts = Receipts(system, signer, audit, Kind.AUTHORITY)
        self._register = Register(Kind.AUTHORITY, self.receipts, self._in_force)
        held = self.names()
        for name, template in templates().items():
            if name not in held:
                profile = self._with_own_key(template)
                if self._entries.ever_held(name):  # nobody knows what the owner had withdrawn
                    profile = profile.but(scope=profile.scope.but(permissions=()))
                self._entries.put(name, profile)

    def names(self) -> list[str]:
        return self._entries.names()

    def get(self, name: str) -> Profile:
        if profile := self._entries.get(agent_name(name)):
            return profile
        raise PsosError(f"There is no agent named “{name}”. There is: {', '.join(self.names())}.")

    def revise(self, profile: Profile, by: Approver = Approver.OWNER) -> Profile:
        revised = profile.but(version=self.get(profile.name).version + 1)
        self._audit.record(by, "revise profile", by is Approver.OWNER, agent=profile.name)
        self._enact(revised, by)
        return revised

    def all(self) -> list[Profile]:
        """The built-in ones first. One that is spoilt is left out, so that it does not freeze the others."""
        found = []
        for name in self.names():
            with suppress(Forged):
                found.append(self.get(name))
        return sorted(found, key=lambda p: (p.name != DEFAULT_AGENT, p.name not in templates(), p.name))

    def add(self, profile: Profile) -> Profile:
        """Under a name that no agent has had, so that it comes into nothing that was another's."""
        if self.has_held(profile.name):
            raise PsosError(f"There is, or was, an agent named “{profile.name}”. Choose another name.")
        self._enact(profile := self._with_own_key(profile.but(version=1)), Approver.OWNER)
        return profile

    def has_held(self, name: str) -> bool:
        return self._entries.ever_held(name) or name in self.names()

    def remove(self, name: str) -> None:
        self._entries.remove(name)

    def _enact(self, profile: Profile, by: Approver) -> None:
        """The receipts name it by its identity, as a name may be the owner's word."""
        self._register.change(
            profile.identity, _digest(profile), by, lambda: self._entries.put(profile.name, profile)
        )

    def _in_force(self, identity: str) -> str:
        return next((_digest(profile) for profile in self.all() if profile.identity == identity), "")

    def _with_own_key(self, profile: Profile) -> Profile:
        identity = secrets.token_hex(8)
        return profile.but(identity=identity, public_key=self._signer.of_agent(identity).public_key)
