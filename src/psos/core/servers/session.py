"""One visit to a server, through the official SDK: greet it, list its tools, and perhaps call one.

The session offers no sampling, elicitation or roots, so the SDK refuses each request for them.
"""

import asyncio
import json
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from typing import Any, Protocol, TypeVar

import anyio
import mcp.types as wire
from mcp import ClientSession, MCPError
from pydantic import JsonValue, ValidationError

from psos.core.servers.schema import require_usable
from psos.core.servers.server import Failed, Tool, visible
from psos.errors import PsosError
from psos.progress import Watch

T = TypeVar("T")
GREETING_SECONDS = 30.0  # to start and to list its tools
CALL_SECONDS = 120.0
MOST_TOOLS = 200
MOST_TOOL_CHARS = 30_000
MOST_RESULT_CHARS = 200_000
TOOL_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_./-]{0,127}")

for _name in ("mcp", "client", "httpx2", "httpcore2"):  # they would log what is sent and answered
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)


class Line(Protocol):
    """A way to one server, for one visit."""

    trouble: str  # once it is set, the visit is ended
    last_words: str  # why the server hung up, if that is known

    def open(self) -> AbstractAsyncContextManager[tuple[Any, Any]]: ...


class Visit:
    def __init__(self, session: ClientSession, deadline: anyio.CancelScope) -> None:
        self._session, self._deadline = session, deadline

    async def tools(self) -> list[Tool]:
        """Without those that could not be shown or checked. No agent can have one of them."""
        listed: list[wire.Tool] = []
        page = None
        while not page or page.next_cursor:
            after = wire.PaginatedRequestParams(cursor=page.next_cursor) if page else None
            listed += (page := await self._session.list_tools(params=after)).tools
            if len(listed) > MOST_TOOLS:
                raise Failed(f"The server lists more than {MOST_TOOLS} tools.")
        names = [tool.name.lower() for tool in listed]
        return [tool for own in listed if names.count(own.name.lower()) == 1 and (tool := _usable(own))]

    async def call(self, name: str, arguments: dict[str, JsonValue]) -> str:
        """Once. The SDK's `Client` may send a call again, and its session does not."""
        self._deadline.deadline = anyio.current_time() + CALL_SECONDS
        result = await self._session.call_tool(name, arguments, allow_input_required=True)
        if not isinstance(result, wire.CallToolResult):
            raise Failed("The server asked for a model or for more input, and gets neither.")
        if result.is_error:
            raise Failed(f"The tool failed, and said: {quoted(_text(result))}")
        return _text(result)


def visit(line: Line, errand: Callable[[Visit], Awaitable[T]], watch: Watch) -> T:
    """Raises `Failed` for all that the server can do wrong."""
    watch.check()
    # `asyncio.run` would wait for a name look-up that hangs.
    with closing(asyncio.new_event_loop()) as loop:
        try:
            return loop.run_until_complete(_visit(line, errand, watch))
        except Exception as error:
            watch.check()
            raise _explained(error, line) from None
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())


def quoted(said: str) -> str:
    return f"“{' '.join(visible(said[:300]).split())}”"


async def _visit(line: Line, errand: Callable[[Visit], Awaitable[T]], watch: Watch) -> T:
    own = wire.Implementation(name="psos", version="1")
    async with (
        _watched(line, watch) as deadline,
        line.open() as (read, write),
        ClientSession(read, write, client_info=own, validate_tool_results=False) as session,
    ):
        try:
            await session.initialize()
        except MCPError as refusal:
            if refusal.code == wire.CONNECTION_CLOSED:
                raise
            await session.discover()  # the newest servers know only this greeting
        return await errand(Visit(session, deadline))


@asynccontextmanager
async def _watched(line: Line, watch: Watch) -> AsyncIterator[anyio.CancelScope]:
    async def keep_watch() -> None:
        while not (line.trouble or watch.cancelled):
            await anyio.sleep(0.05)
        raise Failed(line.trouble)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(keep_watch)
        with anyio.fail_after(GREETING_SECONDS) as deadline:
            yield deadline
        tasks.cancel_scope.cancel()


def _explained(error: BaseException, line: Line) -> PsosError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    match error:
        case _ if line.trouble:
            return Failed(line.trouble)
        case PsosError():
            return error
        case TimeoutError():
            return Failed("The server did not answer in time.")
        case MCPError() if error.code == wire.CONNECTION_CLOSED:
            return Failed(line.last_words or "The server broke off before it had answered.")
        case MCPError():
            return Failed(f"The server refused, and said: {quoted(error.message)}")
        case ValidationError() | RuntimeError():
            return Failed("What the server sent is not the Model Context Protocol.")
    return Failed(f"The connection to the server broke ({type(error).__name__}).")


def _usable(listed: wire.Tool) -> Tool | None:
    hints = listed.annotations.model_dump(by_alias=True, exclude_none=True) if listed.annotations else {}
    try:
        tool = Tool(
            name=listed.name,
            description=listed.description or "",
            parameters=listed.input_schema,
            annotations=hints,
        )
        if not TOOL_NAME.fullmatch(tool.name) or len(tool.model_dump_json()) > MOST_TOOL_CHARS:
            return None
        require_usable(tool.parameters)
    except (PsosError, ValueError):
        return None
    return Tool.model_validate_json(tool.model_dump_json())  # as it will be when it is read back


def _text(result: wire.CallToolResult) -> str:
    """Pictures and sound are not kept, and a link is not followed."""
    parts = []
    for part in result.content:
        inner = part.resource if isinstance(part, wire.EmbeddedResource) else part
        if isinstance(inner, wire.TextContent | wire.TextResourceContents):
            parts.append(inner.text)
        else:
            parts.append(
                f"[A link: {part.uri}]"
                if isinstance(part, wire.ResourceLink)
                else f"[{part.type}, not shown]"
            )
    if not parts and result.structured_content is not None:
        parts.append(json.dumps(result.structured_content, ensure_ascii=False))
    text = "\n".join(parts)
    left = len(text) - MOST_RESULT_CHARS
    return visible(text[:MOST_RESULT_CHARS]) + (f"\n… and {left:,} more characters" if left > 0 else "")
