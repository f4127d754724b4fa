"""Where tasks, and all that they touch in the vault, are kept."""

from collections.abc import Callable

from psos.core.broker.message import Message
from psos.core.governance.approvals import Approvals
from psos.core.governance.audit import Audit
from psos.core.identity.signing import Signer
from psos.core.memory.memories import Memories
from psos.core.memory.memory import Episode
from psos.core.schedule.agenda import Agenda
from psos.core.servers.roster import Roster
from psos.core.tasks.acts import Act
from psos.core.tasks.key import Key
from psos.core.tasks.task import Task
from psos.core.tasks.toolbox import Toolbox
from psos.core.workshop.rack import Rack
from psos.progress import Watch
from psos.vault.dossiers import Dossiers
from psos.vault.library.content import Content
from psos.vault.vault import Vault

Read = Callable[[str, bytes, Watch], Content]


class Records:
    def __init__(self, vault: Vault, audit: Audit, read: Read) -> None:
        self.vault, self.read, self.tools = vault, read, Toolbox(vault.system, Signer(vault.keys))
        self.tasks, self.acts, self.episodes = (
            Dossiers(vault, Task),
            Dossiers(vault, Act),
            Dossiers(vault, Episode),
        )
        self.approvals, self.memories = Approvals(self.acts, audit), Memories(vault, audit)
        self.messages = Dossiers(vault, Message)
        self.servers = Roster(vault.system, Signer(vault.keys), self.tools)
        self.rack = Rack(vault, self.tools, audit)
        self.agenda, self.keys = Agenda(vault), Dossiers(vault, Key)
