"""The owner's servers, signed. Each pinned tool has a manifest in the toolbox, and no other has."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from psos.core.effects.changes import Kind
from psos.core.identity.profile import Action
from psos.core.identity.signing import Forged, SignedEntries, Signer
from psos.core.servers.server import Server, Tool, visible
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.toolbox import Toolbox
from psos.errors import PsosError
from psos.vault.store import Store


class Roster:
    def __init__(self, system: Store, signer: Signer, toolbox: Toolbox) -> None:
        self._entries, self._toolbox = SignedEntries(system, signer, "server", Server), toolbox
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return sorted(self._entries.names())

    def all(self) -> list[Server]:
        found = []
        for name in self.names():
            with suppress(Forged):  # an altered server is no server
                found.append(self.get(name))
        return found

    def get(self, name: str) -> Server:
        if server := self._entries.get(name):
            return server
        raise PsosError(f"There is no server named “{name}”.")

    def serving(self, full_name: str) -> tuple[Server, Tool]:
        server = self.get(full_name.partition(".")[0])
        for tool in server.pinned.values():
            if server.full_name(tool.name) == full_name:
                return server, tool
        raise PsosError(f"The tool {full_name} is not pinned.")

    def manifests(self, name: str) -> list[Manifest]:
        return [tool for tool in self._toolbox.values() if (tool.source, tool.family) == ("server", name)]

    def add(self, server: Server) -> None:
        with self._lock:
            if server.name in self.names():
                raise PsosError(f"There is already a server named “{server.name}”.")
            self._entries.put(server.name, server)

    def note(self, name: str, listed: Sequence[Tool]) -> Server:
        """What it offers now. This pins nothing."""
        with self._lock:
            server = self.get(name).but(offered={tool.name: tool for tool in listed})
            self._entries.put(name, server)
        return server

    def pin(self, name: str, tools: Sequence[Tool]) -> Server:
        with self._lock:
            server = self.get(name)
            replaced = {tool.name.lower() for tool in tools}
            kept = {own: tool for own, tool in server.pinned.items() if own.lower() not in replaced}
            self._entries.put(name, server := server.but(pinned=kept | {tool.name: tool for tool in tools}))
            for tool in tools:
                earlier = self._toolbox.get(server.full_name(tool.name))
                self._toolbox.put(_manifest(server, tool, earlier.version + 1 if earlier else 1))
        return server

    def remove(self, name: str) -> None:
        with self._lock:
            for manifest in self.manifests(name):
                self._toolbox.remove(manifest.name)
            self._entries.remove(name)


def _manifest(server: Server, tool: Tool, version: int) -> Manifest:
    """What it may do follows from where it runs, and never from what it says of itself."""
    name, description = server.full_name(tool.name), " ".join(visible(tool.description).split())
    remote = f"One call to {server.host}, which cannot be called back"
    return Manifest(
        name=name,
        version=version,
        family=server.name,
        source="server",
        pin=tool.digest,
        summary=f"Call {name}",
        description=description,
        parameters=tool.parameters,
        example=f"Use {name}",
        actions=(Action.NETWORK,) if server.url else (Action.TEST, Action.WRITE),
        may_also=() if server.url else (Kind.TRASH,),
        effects=remote
        if server.url
        else "One call in the sandbox. What it changes in the folder can be undone",
        check="The server answers without an error",
        cost="network" if server.url else "sandbox",
        strength=0.3,
    )
