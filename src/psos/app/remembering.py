"""What the owner does with memories."""

from psos.core.governance.audit import OWNER
from psos.core.identity.profile import Profiles, agent_name
from psos.core.memory.memories import Memories, told
from psos.core.memory.memory import Memory, Standing
from psos.errors import PsosError
from psos.vault.custody import Custody
from psos.vault.vault import DEFAULT_DOMAIN


class Remembering:
    def __init__(self, memories: Memories, custody: Custody, profiles: Profiles) -> None:
        self._memories, self._custody, self._profiles = memories, custody, profiles
        self.get, self.confirm, self.edit = memories.get, memories.confirm, memories.edit

    def forget(self, memory: str) -> None:
        self._custody.unquote(self.get(memory).id)
        self._memories.forget(memory)

    def all(self) -> list[Memory]:
        """Newest first."""
        return self._memories.all()[::-1]

    def add(self, text: str, domain: str = DEFAULT_DOMAIN, agent: str = "") -> Memory:
        memory = told(text, domain.strip().lower(), "You added it.")
        if agent and not (profile := self._profiles.get(agent)).covers(memory.domain):
            raise PsosError(f"The {profile.name} agent may not read the {memory.domain} domain.")
        return self._memories.admit(memory.but(agent=agent_name(agent)))

    def dismiss(self, memory: str) -> Memory:
        """The owner turns a proposal down, or has seen that a belief was replaced or has expired."""
        found = self.get(memory)
        state = Standing.REJECTED if found.state is Standing.PROPOSED else found.state
        return self._memories.revise(found.but(state=state, seen=True), OWNER)
