"""Decides whether an agent may do something. Pure: no storage, clock or model.

- What the agent's profile does not list is denied, and so is what no rule allows.
- No rule can open a compartment that the owner has not included in this request.
- A denial always beats a question, and a question beats leave to act. Where several deny, the earliest
  is named: built-in safety, the owner's constitution, the agent's profile, its state with the
  broker, the Auto-Index.
- Memories, documents and models have no say.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import time
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Literal

from psos.core.governance.autonomy import Autonomy, Cell
from psos.core.governance.constitution import Constitution, Purpose, Rules
from psos.core.governance.patterns import matching
from psos.core.identity.contact import OFFLINE, Contact, State
from psos.core.identity.profile import HEALTH, Action, Life, Profile
from psos.errors import PsosError
from psos.records import Record

HARMLESS = (Action.PLAN, Action.READ, Action.CALCULATE, Action.INFER, Action.RECOVER)


class Denied(PsosError):
    pass


class Rule(Record):
    action: Action
    compartments: Literal["never", "when included"] = "never"


class Policy(Record):
    version: int
    token_budget: int  # for one request that is no task
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Law:
    """All that is in force for one agent at one moment."""

    policy: Policy
    constitution: Constitution
    agent: Profile
    autonomy: Autonomy
    protected: tuple[str, ...] = ()  # the program's own folders
    contact: Contact = field(default_factory=Contact)


@dataclass(frozen=True)
class Reach:
    """A domain that an action would touch."""

    domain: str
    compartment: bool
    included: bool  # the owner named it for this request


@dataclass(frozen=True)
class Deed:
    """An action, as far as the rules care."""

    action: Action
    purpose: Purpose = Purpose.ANSWERS
    reaches: tuple[Reach, ...] = ()
    tool: str = ""
    paths: tuple[str, ...] = ()  # whole paths
    files: int = 0  # how many it changes
    remembers: bool = False
    only_new: bool = False  # nothing that exists is changed
    undoable: bool = True
    host: str = ""
    recipients: tuple[str, ...] = ()
    unvouched: str = ""  # a path, recipient or address in it that is not from the owner's own words


class Verdict(StrEnum):
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    why: str = ""


def rule(law: Law, deed: Deed, now: time) -> Ruling:
    denials = (
        _safety(law, deed),
        _owner(law.constitution, deed, now),
        _profile(law.agent, deed),
        _contact(law.agent.name, law.contact, deed),
    )
    if why := next((why for denial in denials for why in denial), None):
        return Ruling(Verdict.DENY, why)
    by_index = _index(law, deed)
    if by_index.verdict is not Verdict.DENY and (why := next(_cautions(law.constitution.rules, deed), None)):
        return Ruling(Verdict.ASK, why)
    return by_index


def kept_from_server(law: Law, host: str, reaches: Sequence[Reach]) -> bool:
    """Whether a prompt that the rules allow must still stay on this computer."""
    purposes = (law.constitution.purposes(reach.domain, reach.compartment) for reach in reaches)
    is_cut_off = any(_contact(law.agent.name, law.contact, Deed(Action.NETWORK, host=host)))
    return is_cut_off or not reaches or not all(Purpose.SERVER in allowed for allowed in purposes)


def _safety(law: Law, deed: Deed) -> Iterator[str]:
    rules = [rule for rule in law.policy.rules if rule.action is deed.action]
    if not rules:
        yield f"No rule allows agents to {deed.action}."
    for reach in deed.reaches:
        if reach.compartment and not (reach.included and any(rule.compartments != "never" for rule in rules)):
            yield f"The {reach.domain} domain is a compartment, and is closed to this request."
    for path in deed.paths:
        if matching(path, law.protected):
            yield "Agents never touch the vault, the models or the program itself."


def _owner(constitution: Constitution, deed: Deed, now: time) -> Iterator[str]:
    rules = constitution.rules
    sends = [Purpose.SENDING] if deed.action in (Action.NETWORK, Action.MESSAGE) else []
    for reach in deed.reaches:
        for purpose in (deed.purpose, *sends, *[Purpose.MEMORY] * deed.remembers):
            if purpose not in constitution.purposes(reach.domain, reach.compartment):
                yield f"Your constitution does not let the {reach.domain} domain be used for {purpose}."
    if deed.tool in rules.tools_off:
        yield f"Your constitution turns the {deed.tool} tool off."
    if deed.action not in HARMLESS and not rules.within_hours(now):
        yield f"Your constitution lets agents act only in the hours {rules.hours}."
    for path in deed.paths:
        if rules.folders and not matching(path, rules.folders):
            yield f"Your constitution lets agents work only in {', '.join(rules.folders)}."
        if pattern := matching(path, rules.closed):
            yield f"Your constitution says never to read or change {pattern}."
        if deed.action is Action.WRITE and (pattern := matching(path, rules.read_only)):
            yield f"Your constitution says never to change {pattern}."


def _profile(agent: Profile, deed: Deed) -> Iterator[str]:
    if agent.life is not Life.ACTIVE:
        yield f"The {agent.name} agent is {agent.life}, and can do nothing until you activate it."
    if deed.action not in agent.scope.permissions:
        yield f"The {agent.name} agent has no permission to {deed.action}."
    if deed.tool and not agent.has(deed.tool):
        yield f"The {agent.name} agent does not have the {deed.tool} tool."
    if not (deed.undoable or agent.scope.irreversible):
        yield f"The {agent.name} agent may do only what can be undone."
    for reach in deed.reaches:
        if not agent.covers(reach.domain):
            unless = (
                " without your consent, which you can give on the Agents page"
                if reach.domain == HEALTH
                else ""
            )
            yield f"The {agent.name} agent may not use the {reach.domain} domain{unless}."


def _contact(agent: str, contact: Contact, deed: Deed) -> Iterator[str]:
    if deed.action not in (Action.NETWORK, Action.MESSAGE) and not deed.host:  # a local server has one too
        return
    if contact.state in OFFLINE:
        yield f"The {agent} agent is set to {contact.state}, which turns its web, mail and server tools off."
    if contact.state is State.ALLOWLIST and not contact.hosts:
        yield f"The {agent} agent is kept to its allowlist, which names no host."
    hosts = [*filter(None, [deed.host]), *(address.rpartition("@")[2] for address in deed.recipients)]
    for host in contact.unlisted(hosts):
        yield f"The {agent} agent is kept to its allowlist, which does not name {host}."


def _cautions(rules: Rules, deed: Deed) -> Iterator[str]:
    if deed.unvouched:
        yield f"Your words do not clearly cover “{deed.unvouched}”."
    if deed.action not in HARMLESS and deed.tool in rules.tools_ask:
        yield f"Your constitution says to ask before the {deed.tool} tool acts."
    if deed.files > rules.most_files:
        yield f"Your constitution says to ask before more than {rules.most_files:,} files change at once."


def _index(law: Law, deed: Deed) -> Ruling:
    rules, cell = law.constitution.rules, law.autonomy.cells.get(deed.action, Cell.YES)
    adjusted = ", as you adjusted it" if deed.action in law.autonomy.adjusted else ""
    level = f"At level {law.autonomy.level} ({law.autonomy.name}{adjusted})"
    if cell is Cell.NO:
        return Ruling(Verdict.DENY, f"{level} the agent may not {VERBS[deed.action]}.")
    met, condition = {
        Cell.ASK: (False, VERBS.get(deed.action)),
        Cell.NEW_FILES: (deed.only_new, "change a file that exists"),
        Cell.UNDOABLE: (deed.undoable, "make a change that cannot be undone"),
        Cell.LISTED_HOSTS: (_listed([deed.host], rules.hosts), "use a host that you have not listed"),
        Cell.BY_GRANT: (_listed(list(deed.recipients), rules.recipients), "go beyond what you have granted"),
    }.get(cell, (True, ""))  # commands run nowhere but in the sandbox, on a copy of the workspace
    if met:
        return Ruling(Verdict.ALLOW, f"{level} the agent may do this without asking.")
    return Ruling(Verdict.ASK, f"{level} the agent must ask before it may {condition}.")


def _listed(names: list[str], patterns: tuple[str, ...]) -> bool:
    return bool(names) and all(any(fnmatchcase(name.lower(), p) for p in patterns) for name in names)


VERBS = {
    Action.PLAN: "follow a plan",
    Action.READ: "read your files",
    Action.WRITE: "change anything",
    Action.TEST: "run code",
    Action.RECOVER: "repair a failed step",
    Action.INSTALL: "install anything",
    Action.NETWORK: "use the web",
    Action.MESSAGE: "send a message",
    Action.DEPLOY: "publish anything",
    Action.SPEND: "spend money",
}
