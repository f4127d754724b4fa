"""What goes into the sandbox, and what comes out. The command can forge the latter, so it is checked."""

import io
import json
import os
import selectors
import subprocess
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from psos.errors import PsosError
from psos.progress import Watch

MB = 1_000_000
MOST_COPIED_BYTES = 256 * MB
MOST_COPIED_FILES = 50_000
MOST_CHANGED_BYTES = 64 * MB
MOST_CHANGED_FILES = 10_000
MOST_OUTPUT_BYTES = 64_000
CACHES = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"})


@dataclass(frozen=True)
class File:
    data: bytes
    executable: bool = False


def json_line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _stays_inside(path: str) -> bool:
    return "\0" not in path and {"", ".", ".."}.isdisjoint(path.split("/"))


def inside(path: str) -> str:
    if not _stays_inside(path):
        raise PsosError(f"{path!r} is not a path inside the folder.")
    return path


def packed(files: Iterable[tuple[str, File]], copied: set[str]) -> Iterator[bytes]:
    size = 0
    for path, file in files:
        copied.add(inside(path))
        size += len(file.data)
        if size > MOST_COPIED_BYTES or len(copied) > MOST_COPIED_FILES:
            raise PsosError(
                "The folder is too large for the sandbox, which takes "
                f"{MOST_COPIED_BYTES // MB} MB in {MOST_COPIED_FILES:,} files."
            )
        yield json_line([path, len(file.data), file.executable]) + file.data


class _Output:
    """Keeps the start and the end of what is printed."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._cut = 0

    def add(self, data: bytes) -> None:
        self._kept += data
        excess, half = max(0, len(self._kept) - MOST_OUTPUT_BYTES), MOST_OUTPUT_BYTES // 2
        del self._kept[half : half + excess]
        self._cut += excess

    def __str__(self) -> str:
        gap = f"\n[… {self._cut:,} bytes left out …]\n".encode() if self._cut else b""
        half = MOST_OUTPUT_BYTES // 2
        return (self._kept[:half] + gap + self._kept[half:]).decode(errors="replace")


def exchange(
    process: subprocess.Popen[bytes], chunks: Iterator[bytes], watch: Watch, seconds: float
) -> tuple[bytes, str]:
    """Feeds the sandbox, and gives its report and the command's output."""
    assert process.stdin and process.stdout and process.stderr
    deadline = time.monotonic() + seconds
    unsent, report, output = memoryview(b""), bytearray(), _Output()
    os.set_blocking(process.stdin.fileno(), False)
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdin, selectors.EVENT_WRITE)
        selector.register(process.stdout, selectors.EVENT_READ, report.extend)
        selector.register(process.stderr, selectors.EVENT_READ, output.add)
        while selector.get_map():
            watch.check()
            if time.monotonic() > deadline:
                raise PsosError(f"The command was stopped, as it had not finished after {seconds:g} seconds.")
            if len(report) > MOST_CHANGED_BYTES + MOST_CHANGED_FILES * 1000:
                raise _too_many_changes()
            for key, _ in selector.select(0.05):
                if key.data:
                    key.data(data := os.read(key.fd, 1 << 16))
                    if not data:
                        selector.unregister(key.fileobj)
                    continue
                # A sandbox that has stopped reading says why on its other pipes.
                with suppress(BrokenPipeError):
                    if unsent := unsent or memoryview(next(chunks, b"")):
                        unsent = unsent[os.write(key.fd, unsent) :]
                        continue
                selector.unregister(process.stdin)
                process.stdin.close()
    return bytes(report), str(output)


def read_report(report: bytes, copied: Collection[str]) -> tuple[int, dict[str, File | None]]:
    """Raises ValueError or TypeError for a report that the driver cannot have written."""
    stream, total = io.BytesIO(report), 0
    changed: dict[str, File | None] = {}
    while True:
        path, size, executable = json.loads(stream.readline(1 << 15))
        if type(size) is not int or size < -1:
            raise ValueError
        if path is None:
            break
        total += max(size, 0)
        if total > MOST_CHANGED_BYTES or len(changed) >= MOST_CHANGED_FILES:
            raise _too_many_changes()
        if not isinstance(path, str) or not _stays_inside(path) or (size < 0 and path not in copied):
            raise ValueError
        file = None if size < 0 else File(stream.read(size), executable is True)
        if CACHES.isdisjoint(path.split("/")[:-1]):
            changed[path] = file
    if stream.read(1):
        raise ValueError
    if odd := [path for path in changed if path not in copied and not _is_fit_to_show(path)]:
        raise PsosError(f"The command made a file with the unusable name {odd[0]!r}, so nothing was kept.")
    return size, changed


def _is_fit_to_show(path: str) -> bool:
    """False for control characters and for bytes that are not text."""
    return not any(character < " " or "\ud800" <= character <= "\udfff" for character in path)


def _too_many_changes() -> PsosError:
    return PsosError(
        f"The command changed more than {MOST_CHANGED_BYTES // MB} MB or {MOST_CHANGED_FILES:,} files, "
        "so nothing was kept."
    )
