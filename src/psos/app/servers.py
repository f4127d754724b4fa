"""What the owner does with servers: add one, look at its tools, pin them, and give them to agents."""

import re
import shlex
from collections.abc import Mapping, Sequence

from psos.agents.tools.added.values import valued
from psos.app.doors import Doors
from psos.app.tasks import Brief, Tasks
from psos.core.effects import web
from psos.core.governance.audit import OWNER
from psos.core.governance.credentials import Account
from psos.core.governance.patterns import matching
from psos.core.identity.profile import Profile
from psos.core.servers import program
from psos.core.servers.server import Failed, Server, Standing, Tool
from psos.core.tasks.task import Step, Task
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.addresses import is_loopback

NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
SHORTEST_DIGEST = 12


class Servers:
    def __init__(self, doors: Doors, tasks: Tasks) -> None:
        self._governance, self._tasks = doors.governance, tasks
        self._roster, self._tools = doors.records.servers, doors.records.tools

    def all(self) -> list[Server]:
        return self._roster.all()

    def get(self, name: str) -> Server:
        return self._roster.get(name.strip().lower())

    def holders(self, server: Server) -> dict[str, tuple[str, ...]]:
        """By tool, the agents that have it."""
        agents = self._governance.profiles.all()
        return {
            tool: tuple(agent.name for agent in agents if agent.has(server.full_name(tool)))
            for tool in server.tools
        }

    def add(
        self, name: str, watch: Watch, command: Sequence[str] = (), url: str = "", token: str = ""
    ) -> Server:
        """Its first tools are pinned as they are. No agent has any of them yet."""
        if not NAME.fullmatch(name := name.strip().lower()):
            raise PsosError(
                "A server's name has up to 32 letters, digits and dashes, and begins with a letter."
            )
        if name in self._roster.names():
            raise PsosError(f"There is already a server named “{name}”.")
        url, token = url.strip(), token.strip()
        if bool(command) == bool(url) or (token and not url):
            raise PsosError("A server has either a command, or a web address and perhaps a token.")
        if url:
            _require_private(url, token)
        server = Server(
            name=name, url=url, command=self._runnable(command) if command else (), has_token=bool(token)
        )
        listed = _tools_of(server, token, watch)
        self._governance.audit.record(OWNER, "add server")
        self._roster.add(server.but(offered={tool.name: tool for tool in listed}))
        self._take_from_all(name)  # a profile from elsewhere may name such tools
        if token:
            self._governance.credentials.keep(
                Account(name=server.account, host=server.host, agents=(OWNER,)), token
            )
        return self._roster.pin(name, listed)

    def look(self, name: str, watch: Watch) -> Server:
        """Asks it what it offers now."""
        server, token = self.get(name), ""
        if server.has_token:
            token = self._governance.credentials.lease(server.account, OWNER, "list").redeem("list")
        return self._roster.note(server.name, _tools_of(server, token, watch))

    def pin(self, name: str, tool: str, seen: str) -> Server:
        """`seen` is the digest of what the owner had before them, or its start."""
        server = self.get(name)
        if not (offered := server.offered.get(tool := own_name(server, tool))):
            raise PsosError(f"The server no longer offers {tool}.")
        if len(seen) < SHORTEST_DIGEST or not offered.digest.startswith(seen):
            raise PsosError("That is not the tool that you were shown. Look at it again.")
        if server.standing(tool) is Standing.PINNED:
            return server
        self._governance.audit.record(OWNER, "pin tool", tool=server.full_name(tool), pin=offered.digest)
        if server.full_name(tool) not in self._tools:
            self._take_from_all(server.name, server.full_name(tool))
        return self._roster.pin(server.name, [offered])

    def allow(self, name: str, tool: str, agent: str) -> None:
        """It adds no permission: an agent that lacks the one needed is refused."""
        server, profile = self.get(name), self._governance.profiles.get(agent)
        if (standing := server.standing(tool := own_name(server, tool))) is not Standing.PINNED:
            raise PsosError(f"{tool} is {standing}. Only a pinned tool can be given to an agent.")
        manifest = self._tools[server.full_name(tool)]
        if (needed := manifest.actions[0]) not in profile.scope.permissions:
            raise PsosError(
                f"This tool needs the permission “{needed}”, which the {agent} agent does not have."
            )
        if server.url and not profile.scope.irreversible:
            raise PsosError(
                f"The {agent} agent may do only what can be undone, and a call to {server.host} cannot."
            )
        if server.has_token:
            self._governance.credentials.lend(server.account, agent, True)
        self._give(profile, (*profile.scope.tools, manifest.name))

    def revoke(self, name: str, tool: str, agent: str) -> None:
        server, profile = self.get(name), self._governance.profiles.get(agent)
        left = [own for own in profile.scope.tools if own != server.full_name(own_name(server, tool))]
        self._give(profile, left)
        credentials = self._governance.credentials
        if server.account in credentials.accounts(agent) and not _of(server.name, left):
            credentials.lend(server.account, agent, False)

    def remove(self, name: str) -> None:
        """With its token, and its tools from every agent. It works for one whose record is spoilt too."""
        if (name := name.strip().lower()) not in self._roster.names():
            raise PsosError(f"There is no server named “{name}”.")
        self._governance.audit.record(OWNER, "remove server")
        self._take_from_all(name)
        if (account := Server(name=name).account) in self._governance.credentials.accounts():
            self._governance.credentials.remove(account)
        self._roster.remove(name)

    def open_call(self, name: str, tool: str, given: Mapping[str, str], brief: Brief) -> Task:
        """An ordinary task of one step, which `Tasks.resume` carries out."""
        server = self.get(name)
        if (tool := own_name(server, tool)) not in server.pinned:
            raise PsosError(f"{tool} is new. It cannot be called until you pin it.")
        manifest = self._tools[server.full_name(tool)]
        valued(manifest, given)
        words = " ".join((f"Use {manifest.name}", *(f"{key}={text}" for key, text in given.items())))
        return self._tasks.open(words, brief, Step(tool=manifest.name, words=words, arguments=dict(given)))

    def _runnable(self, command: Sequence[str]) -> tuple[str, ...]:
        settled, rules = program.settled(command), self._governance.charter.current().constitution.rules
        for file in program.named_files(settled[1:]):
            if matching(str(file), (*self._governance.protected, *rules.closed)):
                raise PsosError(
                    f"A server is shown each file in its command, and {file} is closed to agents."
                )
        return settled

    def _take_from_all(self, server: str, only: str = "") -> None:
        for profile in self._governance.profiles.all():
            gone = [only] if only else _of(server, profile.scope.tools)
            self._give(profile, [tool for tool in profile.scope.tools if tool not in gone])

    def _give(self, profile: Profile, tools: Sequence[str]) -> None:
        if (held := tuple(dict.fromkeys(tools))) != tuple(dict.fromkeys(profile.scope.tools)):
            self._governance.profiles.revise(profile.but(scope=profile.scope.but(tools=held)))


def command_or_address(typed: Sequence[str]) -> tuple[Sequence[str], str]:
    """One of the two. A command may be given as one line."""
    if len(typed) != 1 or program.named_files(typed):
        return typed, ""
    if re.match(r"\s*\w+://", typed[0]):
        return (), typed[0]
    try:
        return [program.whole_word(word) for word in shlex.split(typed[0])], ""
    except ValueError:
        raise PsosError("A quotation mark in that command is not closed.") from None


def own_name(server: Server, typed: str) -> str:
    for tool in (*server.offered, *server.pinned):
        if typed.strip().lower() in (tool.lower(), server.full_name(tool)):
            return tool
    raise PsosError(f"{server.name} has no tool “{typed}”. It has: {', '.join(server.tools) or 'none'}.")


def _of(server: str, tools: Sequence[str]) -> list[str]:
    return [tool for tool in tools if tool.startswith(f"{server}.")]


def _require_private(url: str, token: str) -> None:
    if not (is_loopback(web.host_of(url)) or url.lower().startswith("https:")):
        raise PsosError("A server on another computer is reached only over https.")
    if not re.fullmatch(r"[!-~]*", token):
        raise PsosError("The token holds spaces or other characters that cannot be sent.")


def _tools_of(server: Server, token: str, watch: Watch) -> list[Tool]:
    from psos.core.servers.visits import tools_of  # the SDK takes a second to load

    watch.report(f"Asking {server.name} for its tools")
    try:
        return tools_of(server, token, watch)
    except Failed as failure:
        hint = "" if server.url else " It runs with no network, so it must be installed already."
        raise Failed(f"{failure}{hint}") from None
