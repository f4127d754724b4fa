"""One streamed request: no redirect, proxy or cookie, with limits, and stopped within a moment."""

import asyncio
import json
import ssl
from collections.abc import Generator, Mapping
from contextlib import AsyncExitStack, closing
from functools import cache
from typing import Any

import httpx

from psos.core.governance.credentials import without
from psos.errors import PsosError
from psos.progress import Watch

CONNECT_SECONDS = 10.0
SILENT_SECONDS = 120.0  # a server may have to load its model first
WHOLE_SECONDS = 600.0
MOST_BYTES = 4_000_000
QUOTED_BYTES, QUOTED_CHARS = 8192, 200
ADVICE = {401: "Check the key.", 403: "Check the key.", 404: "Check the address and the model's name."}

Pieces = asyncio.Queue[bytes]


class ServerFailed(PsosError):
    def __init__(self, how: str) -> None:
        super().__init__(f"Your model server {how}")


class Unwilling(ServerFailed):
    """It was reached, and may have balked at a part of the request."""


def lines(url: str, body: Mapping[str, object], key: str, watch: Watch) -> Generator[bytes, None, None]:
    """Closing this hangs up, which is how a server is told to stop writing."""
    watch.check()
    with closing(asyncio.new_event_loop()) as loop:
        pieces, deadline = Pieces(maxsize=1), loop.time() + WHOLE_SECONDS
        task = loop.create_task(_receive(url, body, key, pieces))
        try:
            unfinished = b""
            while piece := loop.run_until_complete(_next(pieces, task, watch, deadline)):
                *finished, unfinished = (unfinished + piece).split(b"\n")
                yield from finished
            yield unfinished
        finally:
            while task.cancel():
                loop.run_until_complete(asyncio.wait([task], timeout=0.1))
            if not task.cancelled():
                task.exception()  # otherwise asyncio logs a failure that coincides with a stop
            loop.run_until_complete(loop.shutdown_asyncgens())


def quoted(error: object, key: str) -> str:
    """The gist of an error, in any of the shapes that servers give it."""
    while isinstance(error, dict):
        error = error.get("error") or error.get("message") or error.get("detail")
    words = " ".join(without(key, error).split()) if isinstance(error, str) else ""
    return f" It said: “{''.join(filter(str.isprintable, words[:QUOTED_CHARS]))}”" if words else ""


async def _next(pieces: Pieces, task: asyncio.Task[None], watch: Watch, deadline: float) -> bytes:
    """Empty at the end."""
    getting = asyncio.create_task(pieces.get())
    try:
        while True:
            watch.check()
            if asyncio.get_running_loop().time() > deadline:
                raise ServerFailed(f"had not finished after {WHOLE_SECONDS:g} seconds.")
            await asyncio.wait([getting, task], timeout=0.05, return_when=asyncio.FIRST_COMPLETED)
            if getting.done():
                return getting.result()
            if task.done() and pieces.empty():
                task.result()
                return b""
    finally:
        getting.cancel()
        await asyncio.wait([getting])


async def _receive(url: str, body: Mapping[str, object], key: str, pieces: Pieces) -> None:
    try:
        async with AsyncExitStack() as stack:
            response, size = await _post(stack, url, body, key), 0
            if not response.is_success:
                raise await _refusal(response, key)
            async for piece in response.aiter_raw():
                if (size := size + len(piece)) > MOST_BYTES:
                    raise ServerFailed("sent far more than it was asked for.")
                if piece:
                    await pieces.put(piece)
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        why = "its certificate is not trusted" if "CERTIFICATE" in str(error) else "is it running?"
        raise ServerFailed(
            f"could not be reached ({why}). To use this computer's model, turn the server off in Settings."
        ) from None
    except httpx.TimeoutException:
        raise ServerFailed(f"timed out: it was silent for {SILENT_SECONDS:g} seconds.") from None
    except (httpx.HTTPError, OSError):
        raise Unwilling("broke off before the end of its reply.") from None


async def _post(stack: AsyncExitStack, url: str, body: Mapping[str, object], key: str) -> httpx.Response:
    async def trace(event: str, details: dict[str, Any]) -> None:
        # httpcore leaves a connection open if it is cancelled during the TLS handshake.
        if event == "connection.connect_tcp.complete":
            stack.push_async_callback(details["return_value"].aclose)

    headers = {"Content-Type": "application/json", "Accept-Encoding": "identity", "User-Agent": "psos"}
    request = httpx.Request(
        "POST",
        url,
        headers=headers | ({"Authorization": f"Bearer {key}"} if key else {}),
        content=json.dumps(body),
        extensions={
            "trace": trace,
            "timeout": httpx.Timeout(SILENT_SECONDS, connect=CONNECT_SECONDS).as_dict(),
        },
    )
    # A bare transport: redirects, proxies, netrc and cookies all belong to httpx's client.
    transport = await stack.enter_async_context(httpx.AsyncHTTPTransport(verify=_authorities()))
    response = await transport.handle_async_request(request)
    stack.push_async_callback(response.aclose)
    return response


async def _refusal(response: httpx.Response, key: str) -> ServerFailed:
    status, body = response.status_code, b""
    if response.is_redirect:
        return ServerFailed("points to another address, which was not followed. Set the address itself.")
    async for piece in response.aiter_raw():
        if len(body := body + piece) > QUOTED_BYTES:
            break
    try:
        said = quoted(json.loads(body[:QUOTED_BYTES]), key)
    except (ValueError, RecursionError):
        said = ""
    if advice := ADVICE.get(status):
        return ServerFailed(f"refused (HTTP {status}). {advice}{said}")
    return Unwilling(f"returned an error (HTTP {status}).{said}")


@cache
def _authorities() -> ssl.SSLContext:
    return httpx.create_ssl_context()
