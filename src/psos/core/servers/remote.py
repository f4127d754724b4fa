"""The line to a server at a web address, without proxies, compression or any other address."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NoReturn

import anyio
import httpx2
from mcp.client.streamable_http import streamable_http_client

from psos.core.servers.server import Failed
from psos.core.servers.session import quoted

MOST_BYTES = 8_000_000
MOST_REQUESTS = 100
GOODBYE_SECONDS = 0.4


class RemoteLine(httpx2.AsyncHTTPTransport):
    """The SDK follows a redirect only within the address's own host and port."""

    def __init__(self, url: str, token: str, most_bytes: int = MOST_BYTES) -> None:
        super().__init__()
        self.trouble, self.last_words, self.bytes = "", "", 0
        self._url, self._token, self._most_bytes = httpx2.URL(url), token, min(most_bytes, MOST_BYTES)
        self._requests = 0

    @asynccontextmanager
    async def open(self) -> AsyncIterator[tuple[Any, Any]]:
        headers = {"User-Agent": "psos", "Accept-Encoding": "identity"}
        headers |= {"Authorization": f"Bearer {self._token}"} if self._token else {}
        client = httpx2.AsyncClient(
            transport=self, headers=headers, timeout=None, trust_env=False, max_redirects=2
        )
        try:
            async with streamable_http_client(
                str(self._url), http_client=client, max_sse_event_size=MOST_BYTES
            ) as streams:
                yield streams
        finally:
            with anyio.move_on_after(GOODBYE_SECONDS, shield=True):
                await client.aclose()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if request.method == "DELETE":  # the SDK would wait for it, also after a stop
            with anyio.fail_after(GOODBYE_SECONDS):
                await (await super().handle_async_request(request)).aclose()
            return httpx2.Response(204)
        self._requests += 1
        if self._requests > MOST_REQUESTS:
            self._break(f"The server needed more than {MOST_REQUESTS} requests.")
        self.count(len(request.content))
        try:
            response = await super().handle_async_request(request)
        except httpx2.ConnectError as error:
            self._break(f"{self._url.host} could not be reached ({str(error)[:100].rstrip('.')}).")
        if problem := self._problem(request, response):
            await response.aclose()
            self._break(problem)
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Counted(response.stream, self)
        return response

    def count(self, size: int) -> None:
        self.bytes += size
        if self.bytes > self._most_bytes:
            self._break(f"The exchange with the server passed the limit of {self._most_bytes:,} bytes.")

    def _problem(self, request: httpx2.Request, response: httpx2.Response) -> str:
        if response.headers.get("Content-Encoding", "identity").lower() != "identity":
            return "The server answered in an encoding that was not asked for."
        if request.method != "POST":  # a server need not offer a stream of news
            return ""
        if response.status_code in (401, 403):
            return "The server did not accept its token." if self._token else "The server needs a token."
        if response.has_redirect_location:
            target = request.url.join(response.headers["Location"])
            if (target.scheme, target.netloc) != (self._url.scheme, self._url.netloc):
                return f"The server redirected to {quoted(target.netloc.decode())}, which was not followed."
        return ""

    def _break(self, why: str) -> NoReturn:
        """The SDK swallows some errors, so the visit is told as well."""
        self.trouble = self.trouble or why
        raise Failed(why)


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, line: RemoteLine) -> None:
        self._stream, self._line = stream, line

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self._stream:
            self._line.count(len(piece))
            yield piece

    async def aclose(self) -> None:
        await self._stream.aclose()
