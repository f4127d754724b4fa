"""Fetches one pinned file, resuming where an earlier try stopped."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import httpx

from psos.core.inference.catalogue import RemoteFile
from psos.errors import PsosError

FRUITLESS_TRIES = 3


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, expected: RemoteFile, target: Path, on_bytes: Callable[[int], None]) -> None:
    """`target` appears only with the expected digest. `on_bytes` hears how much is here, and may raise."""
    if target.exists() and digest(target) == expected.sha256:
        return
    partial = target.with_name(f"{target.name}.part")
    if target.exists():
        target.replace(partial)
    partial.touch()
    # What an earlier try left may itself be damaged, which earns one fresh start.
    for _ in range(2 if partial.stat().st_size else 1):
        _complete(url, partial, expected.size, on_bytes)
        if digest(partial) == expected.sha256:
            partial.replace(target)
            return
        partial.write_bytes(b"")
    raise PsosError(f"{expected.name} arrived with the wrong checksum, and was thrown away.")


def _complete(url: str, partial: Path, size: int, on_bytes: Callable[[int], None]) -> None:
    fruitless = 0
    while (had := partial.stat().st_size) < size:
        cause = "the server sent too little"
        try:
            _append(url, partial, size, on_bytes)
        except httpx.HTTPStatusError as error:
            raise PsosError(
                f"{error.request.url.host} did not serve it (HTTP {error.response.status_code})."
            ) from error
        except httpx.RequestError as error:
            cause = str(error) or "no answer in time"
        fruitless += partial.stat().st_size <= had
        if fruitless == FRUITLESS_TRIES:
            raise PsosError(
                f"The download broke off ({cause}). Check the connection, and try again to resume."
            )


def _append(url: str, partial: Path, size: int, on_bytes: Callable[[int], None]) -> None:
    headers = {"Accept-Encoding": "identity"}
    if have := partial.stat().st_size:
        headers["Range"] = f"bytes={have}-"
    on_bytes(have)
    timeout = httpx.Timeout(60, connect=10)
    with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=timeout) as response:
        response.raise_for_status()
        with partial.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                on_bytes(file.tell())
                if file.tell() > size:
                    return
