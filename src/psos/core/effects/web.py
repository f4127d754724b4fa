"""Fetches one web address, without cookies, proxies or anything else that was not asked for."""

import asyncio
import mimetypes
import re
import zlib
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from email.message import Message
from pathlib import PurePosixPath
from typing import Any

import httpx

from psos.errors import PsosError
from psos.progress import Watch
from psos.text.addresses import is_loopback

SECONDS = 60.0
MOST_REDIRECTS = 5

# The system's table differs between machines, and Python's own lacks these.
_EXTENSIONS = {
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/xhtml+xml": ".html",
    "application/xml": ".xml",
    "text/calendar": ".ics",
    "text/markdown": ".md",
}
# Servers send these kinds as plain text, and they are.
_PLAIN_TEXT = (".csv", ".json", ".log", ".md", ".rst", ".toml", ".tsv", ".txt", ".yaml", ".yml")


@dataclass(frozen=True)
class Page:
    url: str  # after redirects
    name: str
    data: bytes


def host_of(url: str) -> str:
    """In lower case and in ASCII, so that a look-alike letter shows."""
    return _parse(url).raw_host.decode("ascii").lower()


def fetch(url: str, watch: Watch, most_bytes: int, token: str = "") -> Page:
    watch.check()
    address = _parse(url)
    headers = {"Accept": "*/*", "Accept-Encoding": "gzip", "User-Agent": "psos"}
    if token:
        if not re.fullmatch(r"[!-~]+", token):
            raise PsosError("The token holds spaces or other characters that cannot be sent.")
        if address.scheme != "https" and not is_loopback(address.host):
            raise PsosError(f"The token is sent only over https, so {address.host} was not asked.")
        headers["Authorization"] = f"Bearer {token}"
    # Only a task can be stopped at any point. `asyncio.run` would wait for a name look-up that hangs.
    with closing(asyncio.new_event_loop()) as loop:
        try:
            return loop.run_until_complete(_watched(address, headers, most_bytes, watch))
        except PsosError as error:
            # A server can put the token into what an error quotes.
            if token and token in str(error):
                raise PsosError(str(error).replace(token, "…")) from None
            raise
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())


def _parse(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        plain = address.scheme in ("http", "https") and address.host and 0 < (address.port or 80) < 65536
    except (httpx.InvalidURL, UnicodeError):
        plain = False
    if plain and address.userinfo:
        raise PsosError("A web address with a user name or password in it is not fetched.")
    if not plain or not re.fullmatch(rb"[\w.:-]+", address.raw_host):
        raise PsosError("That is not a plain http or https address.")
    return address


async def _watched(address: httpx.URL, headers: dict[str, str], most_bytes: int, watch: Watch) -> Page:
    clock = asyncio.get_running_loop().time
    deadline = clock() + SECONDS
    task = asyncio.create_task(_follow(address, headers, most_bytes))
    try:
        while not task.done():
            watch.check()
            if clock() > deadline:
                raise PsosError(f"{address.host} had not finished answering after {SECONDS:g} seconds.")
            await asyncio.wait([task], timeout=0.05)
    finally:
        while task.cancel():
            await asyncio.wait([task], timeout=0.1)
        if not task.cancelled():
            task.exception()  # Otherwise asyncio logs a failure that coincides with a stop.
    try:
        return task.result()
    except (httpx.HTTPError, OSError, zlib.error) as error:
        cause = str(error)[:200].rstrip(".") or "the connection broke"
    raise PsosError(f"Nothing could be fetched from {address.host} ({cause}).")


async def _follow(address: httpx.URL, headers: dict[str, str], most_bytes: int) -> Page:
    async with AsyncExitStack() as stack:

        async def trace(event: str, details: dict[str, Any]) -> None:
            # httpcore leaves a connection open if it is cancelled during the TLS handshake.
            if event == "connection.connect_tcp.complete":
                stack.push_async_callback(details["return_value"].aclose)

        # A bare transport: cookies, proxies, netrc and the log of addresses all belong to httpx's client.
        transport = await stack.enter_async_context(httpx.AsyncHTTPTransport())
        for _ in range(MOST_REDIRECTS + 1):
            request = httpx.Request("GET", address, headers=headers, extensions={"trace": trace})
            response = await transport.handle_async_request(request)
            stack.push_async_callback(response.aclose)
            if response.has_redirect_location:
                address = _redirected(address, response.headers["Location"])
            elif response.is_success:
                data = await _body(response, address.host, most_bytes)
                return Page(str(address), _name(address, response.headers), data)
            else:
                status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
                raise PsosError(f"{address.host} did not serve it (HTTP {status.strip()}).")
    raise PsosError(f"{address.host} redirected more than {MOST_REDIRECTS} times.")


def _redirected(old: httpx.URL, location: str) -> httpx.URL:
    try:
        new = old.join(location)
    except (httpx.InvalidURL, ValueError):
        raise PsosError(f"{old.host} redirected to something that is not an address.") from None
    # httpx gives None for the usual port of each scheme.
    same_place = (new.raw_host, new.port, new.userinfo) == (old.raw_host, old.port, b"")
    if not same_place or new.scheme not in (old.scheme, "https"):
        raise PsosError(f"{old.host} redirected to another address, which was not fetched: {new}")
    return new


async def _body(response: httpx.Response, host: str, most_bytes: int) -> bytes:
    # Unpacked here, because httpx unpacks each piece whole, however large it turns out.
    encoding = response.headers.get("Content-Encoding", "").lower() or "identity"
    if encoding not in ("identity", "gzip", "x-gzip", "deflate"):
        raise PsosError(f"{host} sent it in an encoding that was not asked for.")
    packed, unpacker, data = encoding != "identity", None, bytearray()
    async for piece in response.aiter_raw():
        while piece:
            if packed:
                if unpacker is None or unpacker.eof:
                    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
                data += unpacker.decompress(piece, most_bytes + 1 - len(data))
                piece = unpacker.unused_data
            else:
                data += piece
                piece = b""
            if len(data) > most_bytes:
                raise PsosError(f"What {host} sent is larger than the limit of {most_bytes:,} bytes.")
    if unpacker and not unpacker.eof:
        raise PsosError(f"What {host} sent breaks off before its end.")
    return bytes(data)


def _name(address: httpx.URL, headers: httpx.Headers) -> str:
    disposition = Message()
    disposition["Content-Disposition"] = headers.get("Content-Disposition", "")
    given = PurePosixPath(disposition.get_filename() or address.path)
    suffix = given.suffix.lower() if re.fullmatch(r"\.[A-Za-z][A-Za-z0-9]{0,7}", given.suffix) else ""
    stem = (given.stem if suffix else given.name) or address.host
    stem = re.sub(r"[^\w.-]+", "-", stem).strip(".-")[:60] or "page"
    return stem + _extension(headers.get("Content-Type", "").partition(";")[0].strip().lower(), suffix)


def _extension(kind: str, suffix: str) -> str:
    if kind == "text/plain":
        return suffix if suffix in _PLAIN_TEXT else ".txt"
    if kind in _EXTENSIONS:
        return _EXTENSIONS[kind]
    if kind.endswith(("+json", "+xml")) and kind.startswith("application/"):
        return "." + kind.rpartition("+")[2]
    fitting = [] if kind == "application/octet-stream" else mimetypes.MimeTypes().guess_all_extensions(kind)
    return fitting[0] if fitting and suffix not in fitting else suffix or ".bin"
