"""Stands behind every door: stop, policy, budget and audit, in that order. Any failure means no."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from psos.core.governance.audit import Audit
from psos.core.governance.autonomy import AutoIndex
from psos.core.governance.budgets import Amounts, Governor, Meter
from psos.core.governance.charter import Charter
from psos.core.governance.constitution import Purpose
from psos.core.governance.credentials import Credentials
from psos.core.governance.known_good import KnownGood
from psos.core.governance.policy import Deed, Denied, Law, Reach, Ruling, Verdict, rule
from psos.core.governance.stop import Stop
from psos.core.identity.contact import Contacts
from psos.core.identity.profile import Action, Profiles
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.vault import Domain


@dataclass(frozen=True)
class Governance:
    """The services that agents can ask, through a door, and cannot change."""

    profiles: Profiles
    contacts: Contacts
    charter: Charter
    auto_index: AutoIndex
    governor: Governor
    credentials: Credentials
    known_good: KnownGood
    audit: Audit
    stop: Stop
    protected: tuple[str, ...]
    is_private: bool = False  # for a private chat: the log says that an agent acted, and not on what

    def law(self, agent: str, ceiling: int | None = None) -> Law:
        """Read afresh for each action, so that a change takes effect at once."""
        return Law(
            self.charter.policy(),
            self.charter.current().constitution,
            self.profiles.get(agent),
            self.auto_index.of(agent).within(ceiling),
            self.protected,
            self.contacts.of(agent),
        )


class Guard:
    """For one agent and one request of the owner."""

    def __init__(
        self,
        governance: Governance,
        agent: str,
        purpose: Purpose,
        included: Sequence[Domain],
        watch: Watch,
        **facts: str,
    ) -> None:
        self.governance, self.agent, self.purpose, self.watch = governance, agent, purpose, watch
        self.ceiling: int | None = None  # a level that the agent has lowered itself to
        self.meter: Meter | None = None  # for a task
        self.is_metered = True  # by the policy's budget for one request
        self._included, self._facts, self._tokens = included, facts, 0

    def law(self) -> Law:
        return self.governance.law(self.agent, self.ceiling)

    def judge(
        self, deed: Deed, domains: Sequence[Domain] = (), cost: Amounts | None = None, **facts: str
    ) -> Ruling:
        """Returns leave to act or the need to ask, once that is on record. Raises for a denial."""
        self.watch.check()
        facts |= {"domains": " ".join(domain.id for domain in domains), "tool": deed.tool}
        try:
            self.governance.stop.check()
            law = self.law()
            ruling = self.weigh(law, deed, domains)
            if ruling.verdict is Verdict.DENY:
                raise Denied(ruling.why)
            self._require_budget(law, deed.action, cost or Amounts())
        except PsosError:
            self.record(deed.action, False, **facts)
            raise
        level, policy = str(law.autonomy.level), str(law.policy.version)
        self.record(deed.action, True, **facts, verdict=ruling.verdict, level=level, policy=policy)
        return ruling

    def weigh(self, law: Law, deed: Deed, domains: Sequence[Domain]) -> Ruling:
        """The rules alone, with no budget and no record."""
        reaches = tuple(Reach(d.name, d.compartment, included=d in self._included) for d in domains)
        return rule(law, replace(deed, purpose=self.purpose, reaches=reaches), _now().time())

    def record(self, action: str, allowed: bool = True, **facts: str) -> None:
        known = {name: fact for name, fact in (self._facts | facts).items() if fact}
        known = {"chat": "private"} if self.governance.is_private else known
        self.governance.audit.record(self.agent, action, allowed, **known)

    def refusal(self, action: Action, why: str) -> Denied:
        self.record(action, False)
        return Denied(why)

    def spend(self, amounts: Amounts) -> None:
        self._tokens += int(amounts.tokens)
        if self.meter:
            self.meter.count(amounts)

    def _require_budget(self, law: Law, action: Action, cost: Amounts) -> None:
        rules = law.constitution.rules
        if self.meter:
            self.meter.require(cost, rules.per_task, rules.per_day)
        elif self.is_metered and action is Action.INFER and self._tokens >= law.policy.token_budget:
            raise Denied("This request has used up its budget of tokens.")


def _now() -> datetime:
    return datetime.now().astimezone()
