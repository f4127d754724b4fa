"""A throwaway host that can be restarted and changed, and an owner who asks its agent about itself."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from psos.agents.answering.answer import Answer
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.app.tasks import Brief
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.identity.self_model import Kind, Trait
from psos.core.identity.selves.continuity import Result
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.core.tasks import toolbox
from psos.core.tasks.manifest import Manifest, shipped_tools
from psos.core.tasks.task import Step, Task
from psos.progress import Watch


class Stage:
    def __init__(self, host: Host, scratch: Path, watch: Watch) -> None:
        self.host, self.folder, self._watch = host, scratch / "desk", watch
        self._keys, self._notes = host.vault.keys.lend(), itertools.count(1)
        self.folder.mkdir()
        host.rulebook.set_level(DEFAULT_AGENT, 3)

    def close(self) -> None:
        self.host.close()
        self._keys.drop()

    def restart(self, *swapped: Manifest) -> None:
        """As a program that ships these tools in place of its own."""
        self.host.close()
        with patch.object(toolbox, "shipped_tools", lambda: shipped_tools() | {t.name: t for t in swapped}):
            self.host = Host(self.host.places, self._keys, self.host.engine)

    @contextmanager
    def another_model(self) -> Iterator[None]:
        usual, file = self.host.models.active()[Role.CHAT], self.folder.with_name("stand-in")
        file.write_bytes(b"never loaded")
        self.host.doors.models.activate(Installed.of(file.name, Role.CHAT, file))
        yield
        self.host.doors.models.activate(usual)

    def do(self, request: str, folder: Path | None = None, step: Step | None = None) -> Task:
        task = self.host.tasks.open(request, Brief(str(folder or self.folder)), step)
        return self.host.tasks.resume(task.id, self._watch)

    def write(self) -> Task:
        return self.do(f'Create note{next(self._notes)}.txt that says "hello"')

    def say(self, message: str, turn: int = 0) -> Answer:
        """By `turn`: with documents and without, to the agent by name and to whichever takes it."""
        setup = Setup(general=bool(turn % 2), agent="" if turn // 2 % 2 else DEFAULT_AGENT)
        return self.host.conversations.say(None, message, setup, self._watch).answer

    def report(self, task: str = "") -> str:
        sections = self.host.introspection.report(DEFAULT_AGENT, task)
        return "\n".join(line.text for lines in sections.values() for line in lines)

    def chance(self, tool: str) -> float:
        states = self.host.introspection.tools(DEFAULT_AGENT)
        return next(state.chance or 0.0 for state in states if state.manifest.name == tool)

    def model(self) -> Trait:
        chat = self.host.models.active()[Role.CHAT]
        return Trait(kind=Kind.MODEL, name=Role.CHAT, value=chat.name, mark=chat.fingerprint)

    def tested(self) -> Result:
        """Twice, so that all that holds has stayed, and the next test has one change to tell of."""
        self.host.continuity.results(DEFAULT_AGENT, again=True)
        return self.host.continuity.results(DEFAULT_AGENT, again=True)[0]
