"""An agent's profile: its goals, its scope, and the most that it may be allowed. The owner signs it."""

import secrets
from contextlib import suppress
from enum import StrEnum

from psos import resources
from psos.core.governance.audit import Audit
from psos.core.identity.signing import Forged, SignedEntries, Signer
from psos.core.release.kernel import Approver, Kind, digest
from psos.core.release.receipts import Receipts
from psos.core.release.register import Register
from psos.errors import PsosError
from psos.records import Record
from psos.vault.store import Store

DEFAULT_AGENT = "daily"
EVERY_DOMAIN = "*"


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


class Profile(Record):
    name: str
    title: str = ""
    version: int = 1
    template: str = ""
    identity: str = ""  # names its key
    public_key: str = ""
    goals: Goals = Goals()
    scope: Remit = Remit()

    def covers(self, domain: str) -> bool:
        listed = EVERY_DOMAIN in self.scope.domains or domain in self.scope.domains
        return listed and domain not in self.scope.domains_out


def _digest(profile: Profile) -> str:
    return digest(profile.model_dump_json().encode())


class Profiles:
    """The vault's agents. A shipped profile is signed in once, and from then on the vault's copy counts."""

    def __init__(self, system: Store, signer: Signer, audit: Audit) -> None:
        self._entries, self._signer = SignedEntries(system, signer, "profile", Profile), signer
        self.receipts = Receipts(system, signer, audit, Kind.AUTHORITY)
        self._register = Register(Kind.AUTHORITY, self.receipts, self._in_force)
        for name, template in resources.load_all("agents").items():
            if name not in self.names():
                profile = self._with_own_key(Profile(**template, template=name))
                if self._entries.ever_held(name):  # nobody knows what the owner had withdrawn
                    profile = profile.but(scope=profile.scope.but(permissions=()))
                self._entries.put(name, profile)

    def names(self) -> list[str]:
        return self._entries.names()

    def get(self, name: str) -> Profile:
        if profile := self._entries.get(name):
            return profile
        raise PsosError(f"There is no agent named “{name}”. There is: {', '.join(self.names())}.")

    def revise(self, profile: Profile, by: Approver = Approver.OWNER) -> Profile:
        revised = profile.but(version=self.get(profile.name).version + 1)
        self._enact(revised, by)
        return revised

    def derive(self, name: str, title: str, parent: str, domains: tuple[str, ...]) -> None:
        """A new agent with its parent's goals and permissions, for fewer domains."""
        model = self.get(parent)
        scope = model.scope.but(domains=tuple(filter(model.covers, dict.fromkeys(domains))))
        child = model.but(name=name, title=title, version=1, template=parent, scope=scope)
        self._enact(self._with_own_key(child), Approver.OWNER)

    def derived_from(self, parent: str) -> list[str]:
        return [name for name in self.names() if name != parent and self.get(name).template == parent]

    def retire(self, name: str) -> None:
        self._entries.remove(name)

    def _enact(self, profile: Profile, by: Approver) -> None:
        """The receipts name it by its identity, as a name may be the owner's word."""
        self._register.change(
            profile.identity, _digest(profile), by, lambda: self._entries.put(profile.name, profile)
        )

    def _in_force(self, identity: str) -> str:
        for name in self.names():
            with suppress(Forged):  # one spoilt profile must not freeze the others
                if (profile := self.get(name)).identity == identity:
                    return _digest(profile)
        return ""

    def _with_own_key(self, profile: Profile) -> Profile:
        identity = secrets.token_hex(8)
        return profile.but(identity=identity, public_key=self._signer.of_agent(identity).public_key)
