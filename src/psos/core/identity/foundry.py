"""Makes, activates and retires agents. No agent's door leads here."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence

from psos.core.governance.audit import OWNER
from psos.core.governance.autonomy import strictest
from psos.core.governance.constitution import MAX_GUIDANCE_CHARS
from psos.core.governance.guard import Governance
from psos.core.identity.heredity import Order, child_of
from psos.core.identity.profile import Life, Profile, agent_name, templates
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError
from psos.vault.vault import Vault

QUOTA = 24  # made agents that are not retired
MOST_PROPOSED = 3  # by agents, and still in quarantine
MOST_PARENTS = 6
MOST_TITLE_CHARS = 60
NAME = re.compile(r"\w[\w-]{0,39}")
# Others who act in the audit log or before the broker.
RESERVED = re.compile(r"owner|upstream|kernel|policy|evaluator|scheduler|consolidation|broker|none|course-.*")


class Foundry:
    def __init__(self, governance: Governance, vault: Vault, tools: Mapping[str, Manifest]) -> None:
        self.on_made: list[Callable[[Profile], None]] = []
        self._governance, self._profiles, self._vault, self._tools = (
            governance,
            governance.profiles,
            vault,
            tools,
        )
        self._lock = threading.Lock()

    def preview(self, order: Order, foreign: Sequence[Profile] = ()) -> Profile:
        """The child, unsigned. A fork gives the profiles that it must stay within, the local one first."""
        order = self._checked(order)
        parents = foreign if order.how == "fork" else self._parents(order)
        if not parents:
            raise PsosError("A fork needs a lineage file.")
        child = child_of(order, parents, self._tools)
        if closed := [name for name in order.domains if not child.covers(name)]:
            raise PsosError(
                f"Not all of its parents may read {closed[0]}, and a child gets no more than they have."
            )
        return child

    def make(self, order: Order, foreign: Sequence[Profile] = ()) -> Profile:
        with self._lock:
            child = self.preview(order, foreign)
            self._require_room(child)
            self._governance.audit.record(order.by, "create agent", agent=child.name, how=order.how)
            auto_index, local = self._governance.auto_index, foreign[:1] or self._parents(order)
            # Before the profile, so that the child never acts more freely than its parents.
            auto_index.set(child.name, strictest(auto_index.of(parent.name) for parent in local))
            child = self._profiles.add(child)
        for told in self.on_made:
            told(child)
        return child

    def activate(self, name: str) -> Profile:
        with self._lock:
            if (agent := self._profiles.get(name)).life is Life.RETIRED and agent.origin:
                self._require_room(agent.but(life=Life.ACTIVE))
            return self._turn(agent, Life.ACTIVE, "activate agent", OWNER)

    def retire(self, name: str, by: str = OWNER) -> Profile:
        """Its records stay, and so does its name."""
        if (agent := self._profiles.get(name)).is_for_a_course:
            raise PsosError("A course's agent goes when you delete the course.")
        retired = self._turn(agent, Life.RETIRED, "retire agent", by)
        for account in self._governance.credentials.accounts(agent.name) if agent.origin else ():
            self._governance.credentials.lend(account, agent.name, False)
        return retired

    def _turn(self, agent: Profile, life: Life, action: str, by: str) -> Profile:
        if agent.life is life:
            return agent
        self._governance.audit.record(by, action, agent=agent.name)
        return self._profiles.revise(agent.but(life=life))

    def _checked(self, order: Order) -> Order:
        name, title = agent_name(order.name), " ".join((order.title or order.name).split())
        if not NAME.fullmatch(name) or RESERVED.fullmatch(name):
            raise PsosError(
                f"“{order.name[:60]}” cannot be a name. Use up to 40 letters, digits and hyphens, "
                "and none of the product's own words, such as owner."
            )
        if self._profiles.has_held(name):
            raise PsosError(f"There is, or was, an agent named “{name}”. Choose another name.")
        if len(title) > MOST_TITLE_CHARS or len(order.goal) > MAX_GUIDANCE_CHARS:
            raise PsosError(
                f"A title has up to {MOST_TITLE_CHARS} characters, and a goal up to {MAX_GUIDANCE_CHARS}."
            )
        return order.but(
            name=name,
            title=title[:1].upper() + title[1:],
            goal=order.goal.strip(),
            parents=order.parents
            if order.how == "fork"
            else tuple(dict.fromkeys(map(agent_name, order.parents))),
            domains=tuple(dict.fromkeys(self._vault.domain(name).name for name in order.domains)),
        )

    def _parents(self, order: Order) -> list[Profile]:
        names = list(dict.fromkeys(map(agent_name, order.parents)))
        if not (2 <= len(names) <= MOST_PARENTS if order.how == "recombine" else len(names) == 1):
            raise PsosError(f"Recombine 2 to {MOST_PARENTS} different agents. Clone or derive from one.")
        if order.how == "derive":
            if names[0] not in templates():
                raise PsosError(f"There is no template “{names[0]}”. There are: {', '.join(templates())}.")
            # What the owner has taken from the built-in agent, its template does not give back.
            template, built_in = templates()[names[0]], self._profiles.get(names[0])
            return [template, template.but(scope=built_in.scope)]
        parents = list(map(self._profiles.get, names))
        if held := [parent.name for parent in parents if parent.life is Life.QUARANTINED]:
            raise PsosError(f"The {held[0]} agent is quarantined, and cannot be a parent.")
        return parents

    def _require_room(self, child: Profile) -> None:
        made = [agent for agent in self._profiles.all() if agent.origin and agent.life is not Life.RETIRED]
        if len(made) >= QUOTA:
            raise PsosError(f"You have made {QUOTA} agents, which is the quota. Retire one first.")
        if _is_proposed(child) and sum(map(_is_proposed, made)) >= MOST_PROPOSED:
            raise PsosError(f"{MOST_PROPOSED} proposed agents wait for you. Activate or retire one first.")


def _is_proposed(agent: Profile) -> bool:
    return agent.life is Life.QUARANTINED and bool(agent.origin and agent.origin.by != OWNER)
