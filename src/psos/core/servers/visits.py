"""What a server is visited for: its tools, or one call. The SDK is loaded with this module, which is slow."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import JsonValue

from psos.core.effects.sandbox_pipes import File
from psos.core.governance.credentials import without
from psos.core.servers import local
from psos.core.servers.remote import RemoteLine
from psos.core.servers.server import Failed, Server, Tool
from psos.core.servers.session import Visit, visit
from psos.progress import Watch

T = TypeVar("T")


def tools_of(server: Server, token: str, watch: Watch) -> list[Tool]:
    if server.url:
        return _remotely(RemoteLine(server.url, token), token, Visit.tools, watch)
    with local.started(server.command) as line:
        return visit(line, Visit.tools, watch)


@dataclass(frozen=True)
class Errand:
    """One call. It is made only once `vet` has seen the tools that this very visit lists, and not raised."""

    tool: str
    arguments: dict[str, JsonValue]
    vet: Callable[[Sequence[Tool]], None]
    watch: Watch

    def in_sandbox(
        self, command: Sequence[str], files: Iterable[tuple[str, File]], folders: Iterable[str]
    ) -> tuple[str, dict[str, File | None]]:
        with local.started(command, files, folders) as line:
            return visit(line, self._call, self.watch), line.changes(self.watch)

    def at_address(self, url: str, token: str, most_bytes: int, count: Callable[[int], None]) -> str:
        line = RemoteLine(url, token, most_bytes)
        try:
            return without(token, _remotely(line, token, self._call, self.watch))
        finally:
            count(line.bytes)

    async def _call(self, server: Visit) -> str:
        self.vet(await server.tools())
        return await server.call(self.tool, self.arguments)


def _remotely(line: RemoteLine, token: str, errand: Callable[[Visit], Awaitable[T]], watch: Watch) -> T:
    try:
        return visit(line, errand, watch)
    except Failed as failure:
        raise Failed(without(token, str(failure))) from None
