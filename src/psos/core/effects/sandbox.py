"""Runs a command under bubblewrap, where it sees the toolchain and a copy of some files, and nothing else.

No folder of the host is writable there. The copy goes down a pipe into memory, and the changes come up
another.
"""

import functools
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import psutil

from psos.core.effects import sandbox_walls as walls
from psos.core.effects.sandbox_pipes import (
    CACHES,
    MB,
    MOST_CHANGED_BYTES,
    File,
    exchange,
    inside,
    json_line,
    packed,
    read_report,
)
from psos.errors import PsosError
from psos.progress import Watch

MOST_MEMORY = 2_000 * MB  # for each process
MOST_PROCESSES = 1024

_INSTALL = "Install bubblewrap 0.8 or later (on Debian and Ubuntu: sudo apt-get install bubblewrap)"


@dataclass(frozen=True)
class Ran:
    status: int
    output: str
    changed: dict[str, File | None]  # by relative path; None for a file that is gone


@dataclass(frozen=True)
class Serving:
    """For a command that is talked to while it runs. It is ended soon after its input closes."""

    pipes: tuple[int, int]  # its standard input and output
    program: tuple[Path, ...]  # what it is shown beside the toolchain, to read


def unavailable() -> str | None:
    """Why there is no working sandbox, or None if there is one."""
    if sys.platform != "linux":
        return "Commands run only in a sandbox, which needs Linux with bubblewrap installed."
    if not (bwrap := shutil.which("bwrap")):
        return f"Commands run only in a sandbox, and there is none. {_INSTALL}."
    return _trial(bwrap)


def run(
    command: Sequence[str],
    files: Iterable[tuple[str, File]],
    watch: Watch,
    seconds: float = 120,
    folders: Iterable[str] = (),
    serving: Serving | None = None,
) -> Ran:
    """A command that fails is a result. One that passes a limit raises, and its changes are lost."""
    watch.check()
    if not command or any("\0" in word for word in command):
        raise PsosError("That is not a command that can be run.")
    if reason := unavailable():
        raise PsosError(reason)
    return _run(shutil.which("bwrap") or "bwrap", command, files, watch, seconds, folders, serving)


@functools.cache
def _trial(bwrap: str) -> str | None:
    try:
        ran = _run(bwrap, ["python", "-S", "-c", ""], (), Watch(), 30, ())
    except (PsosError, OSError) as error:
        cause = str(error)
    else:
        if ran.status == 0:
            return None
        cause = f"Python does not start in the sandbox ({ran.output.strip()})."
    return f"{cause} {_INSTALL}, and allow it to create user namespaces."


def _run(
    bwrap: str,
    command: Sequence[str],
    files: Iterable[tuple[str, File]],
    watch: Watch,
    seconds: float,
    folders: Iterable[str],
    serving: Serving | None = None,
) -> Ran:
    pipes, program = (serving.pipes, serving.program) if serving else ((), ())
    # The command travels with the files, and so is not among bubblewrap's own arguments.
    job = {
        "command": list(command),
        "folders": [inside(folder) for folder in folders],
        "pipes": pipes,
        "python": sys.executable,
        "programs": walls.PROGRAMS,
        "caches": sorted(CACHES),
        "most_bytes": MOST_CHANGED_BYTES,
        "limits": {
            "RLIMIT_DATA": MOST_MEMORY,
            "RLIMIT_NPROC": MOST_PROCESSES,
            "RLIMIT_FSIZE": walls.ROOM,
            "RLIMIT_CORE": 1,  # Unlike 0, this also keeps a dump from the system's crash reporter.
        },
    }
    copied: set[str] = set()
    with subprocess.Popen(
        [bwrap, *walls.arguments(program)],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        pass_fds=pipes,
        env={},
        start_new_session=True,  # It has no terminal, and a process group of its own.
    ) as process:
        try:
            report, output = exchange(process, chain([json_line(job)], packed(files, copied)), watch, seconds)
        finally:
            _end(process)
    try:
        status, changed = read_report(report, copied)
    except (ValueError, TypeError, RecursionError):
        last_words = output.strip().rpartition("\n")[2][:200] or "its report was damaged"
        raise PsosError(f"The sandbox failed ({last_words}).") from None
    return Ran(status, output, changed)


def _end(process: subprocess.Popen[bytes]) -> None:
    # The first process inside takes all the others with it, and bubblewrap exits only once they are gone.
    with suppress(psutil.Error, subprocess.TimeoutExpired):
        for first in psutil.Process(process.pid).children():
            first.kill()
        process.wait(0.2)
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
