"""What the owner does with the rules: the constitution, the Auto-Index, profiles and accounts."""

import os
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from psos.app.doors import Doors
from psos.core.effects import web
from psos.core.governance.audit import OWNER
from psos.core.governance.autonomy import LEVELS, Autonomy, Cell
from psos.core.governance.charter import Edition
from psos.core.governance.constitution import MAX_GUIDANCE_CHARS, Constitution, Purpose
from psos.core.governance.credentials import MAIL, Account
from psos.core.governance.patterns import whole_path
from psos.core.governance.policy import Deed, Reach, Ruling, rule
from psos.core.identity.profile import Action, Profile
from psos.core.identity.signing import Forged
from psos.core.inference.jobs import Role
from psos.core.release.ledger import Ledger
from psos.errors import PsosError
from psos.text.addresses import addresses
from psos.vault.vault import DEFAULT_DOMAIN


class Sample(StrEnum):
    """Actions to try the rules on. The target is a path, a web address or a mail address."""

    READ = "read"
    CREATE = "create"
    CHANGE = "change"
    DELETE = "delete"
    RUN = "run"
    FETCH = "fetch"
    MAIL = "mail"
    SPEND = "spend"


@dataclass(frozen=True)
class Supposition:
    sample: Sample
    target: str = ""
    domain: str = DEFAULT_DOMAIN


class Rulebook:
    def __init__(self, doors: Doors, ledger: Ledger) -> None:
        self._ledger = ledger
        self._doors, self._governance, self._vault = doors, doors.governance, doors.records.vault
        self.charter, self.profiles = doors.governance.charter, doors.governance.profiles
        self.credentials = doors.governance.credentials

    def enact(self, constitution: Constitution) -> Edition:
        """A name that matches nothing would be a rule that never applies, so it is refused."""
        rules, tools = constitution.rules, self._doors.records.tools
        unknown = [tool for tool in (*rules.tools_off, *rules.tools_ask) if tool not in tools]
        # A clause on a tool that has been removed since must not stand in the way of other amendments.
        if unknown := [tool for tool in unknown if not self._is_ruled(tool)]:
            raise PsosError(f"There is no tool named “{unknown[0]}”. There are: {', '.join(tools)}.")
        known = {domain.name for domain in self._vault.domains()} | set(self._vault.damaged)
        strangers = sorted(set(constitution.consent) - known)
        # The clause of a domain that has been shredded must not stand in the way of other amendments.
        if strangers := [
            name for name in strangers if name not in self.charter.current().constitution.consent
        ]:
            raise PsosError(
                f"There is no domain named “{strangers[0]}”. There are: {', '.join(sorted(known))}."
            )
        self._governance.audit.record(OWNER, "amend constitution")
        return self.charter.enact(constitution)

    def _is_ruled(self, tool: str) -> bool:
        rules = self.charter.current().constitution.rules
        return tool in (*rules.tools_off, *rules.tools_ask)

    def what_if(self, agent: str, supposed: Supposition, draft: Constitution | None = None) -> Ruling:
        """By the very rules that the door applies, under the constitution in force or a draft."""
        law, domain = self._governance.law(agent), self._vault.domain(supposed.domain)
        law = replace(law, constitution=draft or law.constitution)
        reaches = (Reach(domain.name, domain.compartment, included=True),)
        return rule(law, _deed(supposed, reaches), datetime.now().astimezone().time())

    def autonomy(self, agent: str) -> Autonomy:
        return self._governance.auto_index.of(self.profiles.get(agent).name)

    def set_level(self, agent: str, level: int) -> Autonomy:
        if not 0 <= level < len(LEVELS):
            raise PsosError(f"The level is from 0 to {len(LEVELS) - 1}.")
        try:
            return self._set(agent, self.autonomy(agent).at(level))
        except Forged:  # the owner must be able to sign a new setting
            return self._set(self.profiles.get(agent).name, Autonomy(level=level))

    def set_cell(self, agent: str, action: Action, cell: Cell) -> Autonomy:
        return self._set(agent, self.autonomy(agent).adjusting(action, cell))

    def set_goal(self, agent: str, goal: str) -> Profile:
        if len(goal) > MAX_GUIDANCE_CHARS:
            raise PsosError(f"A goal has up to {MAX_GUIDANCE_CHARS} characters.")
        profile = self.profiles.get(agent)
        return self.profiles.revise(profile.but(goals=profile.goals.but(owner=goal.strip())))

    def permit(self, agent: str, action: Action, allowed: bool) -> Profile:
        profile = self.profiles.get(agent)
        held = [a for a in Action if (allowed if a is action else a in profile.scope.permissions)]
        return self.profiles.revise(profile.but(scope=profile.scope.but(permissions=tuple(held))))

    def restore(self, agent: str) -> str:
        """Go back to the last known good release."""
        model = self._doors.models.active().get(Role.CHAT)
        return self._governance.known_good.restore(
            self.profiles.get(agent).name, model.fingerprint if model else "", self._ledger
        )

    def add_mail_account(self, sender: str, host: str, port: int, user: str, password: str) -> None:
        if not addresses(sender) or not host.strip() or not 0 < port < 65536:
            raise PsosError(
                "A mail account needs your address, the server's name and a port from 1 to 65535."
            )
        account = Account(name=MAIL, host=host.strip(), port=port, user=user.strip(), sender=sender.strip())
        self.credentials.keep(account, password)

    def add_web_account(self, address: str, token: str) -> None:
        host = web.host_of(address if "://" in address else f"https://{address.strip()}")
        if not token.strip() or host == MAIL:
            raise PsosError("A web account needs a host and a token.")
        self.credentials.keep(Account(name=host, host=host), token.strip())

    def _set(self, agent: str, autonomy: Autonomy) -> Autonomy:
        self._governance.audit.record(OWNER, "set autonomy", agent=agent, level=str(autonomy.level))
        self._governance.auto_index.set(agent, autonomy)
        return autonomy


def _deed(supposed: Supposition, reaches: tuple[Reach, ...]) -> Deed:
    target, tasks = supposed.target.strip(), Purpose.TASKS
    paths = (os.path.realpath(Path.home() / whole_path(target)),) if target else ()
    match supposed.sample:
        case Sample.READ:
            return Deed(Action.READ, tasks, reaches, "show", paths)
        case Sample.CREATE | Sample.CHANGE | Sample.DELETE:
            tool = {Sample.CREATE: "write", Sample.CHANGE: "replace"}.get(supposed.sample, "delete")
            only_new = supposed.sample is Sample.CREATE
            return Deed(Action.WRITE, tasks, reaches, tool, paths, files=1, only_new=only_new)
        case Sample.RUN:
            return Deed(Action.TEST, tasks, reaches, "shell")
        case Sample.FETCH:
            host = web.host_of(target if "://" in target else f"https://{target or 'example.org'}")
            return Deed(Action.NETWORK, tasks, reaches, "fetch", undoable=False, host=host)
        case Sample.MAIL:
            return Deed(
                Action.MESSAGE, tasks, reaches, "email", undoable=False, recipients=tuple(addresses(target))
            )
    return Deed(Action.SPEND, tasks, reaches, undoable=False)
