"""All that the records say of one agent at one moment. Every part of its self-model follows from this."""

import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from psos.core.governance.policy import Deed, Law, Verdict, rule
from psos.core.identity.competence import Competence, competence
from psos.core.identity.contact import Contact
from psos.core.identity.profile import Action
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.core.links import Link
from psos.core.memory.memory import Episode, Memory
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Task

DAY_SECONDS = 24 * 3600
OUTWARD = (Action.NETWORK, Action.MESSAGE)  # what cannot be taken back


@dataclass(frozen=True)
class Runtime:
    """What it runs on."""

    program: str
    shipped: str  # the digest of the program's prompts and settings
    models: dict[Role, Installed]
    release: str = ""
    versions: tuple[tuple[str, str], ...] = ()  # each approved on top of the release, after its skill
    known_good: str = ""


@dataclass(frozen=True)
class Relations:
    peers: dict[str, Contact]  # the other active agents
    sent: Counter[str]  # messages, by the agent at the other end
    received: Counter[str]


@dataclass(frozen=True)
class Footing:
    law: Law
    constitution: int  # its version
    is_stopped: bool
    runtime: Runtime
    tools: dict[str, Manifest]
    lacking: dict[Action, str]  # why this machine cannot do an action for it
    uninstalled: dict[str, str]  # by family of tools: what it still needs
    accounts: tuple[str, ...]
    tasks: list[Task]
    episodes: list[Episode]
    corrected: frozenset[str]  # of its tasks
    scheduled: tuple[str, ...]
    habits: list[Memory]
    relations: Relations

    @property
    def profile(self) -> tuple[Link, ...]:
        agent = self.law.agent
        return (Link(kind="agent", id=agent.name, label=f"profile, version {agent.version}"),)

    @cached_property
    def skills(self) -> dict[str, Competence]:
        """As of midnight, so that the passing of seconds makes no new version."""
        chat, today = self.runtime.models.get(Role.CHAT), time.time() // DAY_SECONDS * DAY_SECONDS
        model = chat.fingerprint if chat else ""
        return {name: competence(self.episodes, tool, model, today) for name, tool in self.tools.items()}

    @cached_property
    def hindrances(self) -> dict[str, str]:
        """For each tool that cannot be used at present, why not."""
        return {name: why for name, tool in self.tools.items() if (why := self._hindrance(tool))}

    def refusal(self, action: Action, tool: str = "") -> str:
        deed = Deed(action, tool=tool, undoable=action not in OUTWARD)
        ruling = rule(self.law, deed, datetime.now().astimezone().time())
        return ruling.why if ruling.verdict is Verdict.DENY else ""

    def _hindrance(self, tool: Manifest) -> str:
        needed = tool.actions[:1] if tool.result else tool.actions
        whys = [
            *(self.refusal(action, tool.name) for action in (Action.PLAN, *needed)),
            self.refusal(Action.INFER) if tool.cost == "model" else "",
            *(self.lacking.get(first, "") for first in needed[:1] if tool.cost in ("sandbox", "network")),
            self.uninstalled.get(tool.family, ""),
        ]
        return next(filter(None, whys), "")
