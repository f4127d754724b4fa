"""The first process inside the sandbox: it lays out the copy, runs the command, and reports what changed.

It runs as a script with the standard library alone. Standard input and output carry entries: a line of JSON,
`[path, size, executable]`, and then that many bytes. A size of -1 means that the file is gone. The job comes
before them, and `[null, status, false]` after them. What the command prints goes to standard error.
"""

import hashlib
import json
import os
import resource
import select
import shlex
import signal
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

Fingerprint = tuple[bytes, bool]
GRACE_SECONDS = 1  # for a server to put its files in order


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    for name, most in job["limits"].items():
        _limit(getattr(resource, name), most)
    # Without a handler, the first process of a namespace is deaf to the others' signals.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _offer_python(Path(job["programs"]), job["python"])
    for folder in job["folders"]:
        Path(folder).mkdir(parents=True, exist_ok=True)
    before = dict(_receive())
    work = Path.cwd()
    status = _run(job["command"], job["pipes"])
    work.chmod(0o700)  # The command may have closed anything that it could reach.
    for path in _regular_files(frozenset(job["caches"])):
        _report(path, before.pop(path, None), job["most_bytes"])
    for path in before:
        _send(path, -1)
    _send(None, status)


def _limit(kind: int, most: int) -> None:
    _, hard = resource.getrlimit(kind)
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))


def _offer_python(programs: Path, python: str) -> None:
    # Scripts, because Python does not find its virtual environment through a link from elsewhere.
    programs.mkdir()
    for name, arguments in (("python", ""), ("python3", ""), ("pytest", "-m pytest")):
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.quote(python)} {arguments} "$@"\n')
        (programs / name).chmod(0o755)


def _receive() -> Iterator[tuple[str, Fingerprint]]:
    while line := sys.stdin.buffer.readline():
        name, size, executable = json.loads(line)
        path, data = Path(name), sys.stdin.buffer.read(size)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o755 if executable else 0o644)
        yield name, (hashlib.sha256(data).digest(), executable)


def _run(command: list[str], pipes: list[int]) -> int:
    stdin, stdout = pipes or (subprocess.DEVNULL, sys.stderr.fileno())
    try:
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout, start_new_session=True)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return 127 if isinstance(error, FileNotFoundError) else 126
    status = _served(process, stdin) if pipes else process.wait()
    # What it left running would change files while they are read. This reaches the namespace alone.
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(-1, signal.SIGKILL)
        while True:
            os.wait()
    return status if status >= 0 else 128 - status


def _served(process: subprocess.Popen[bytes], stdin: int) -> int:
    hung_up = select.poll()
    hung_up.register(stdin, select.POLLHUP)
    while process.poll() is None and not hung_up.poll(20):
        pass
    with suppress(subprocess.TimeoutExpired):
        return process.wait(GRACE_SECONDS)
    return 0


def _regular_files(caches: frozenset[str]) -> Iterator[str]:
    folders = [Path()]
    while folders:
        for path in folders.pop().iterdir():
            mode = path.lstat().st_mode
            if stat.S_ISREG(mode):
                yield str(path)
            elif stat.S_ISDIR(mode) and path.name not in caches:
                path.chmod(0o700)
                folders.append(path)


def _report(name: str, before: Fingerprint | None, most_bytes: int) -> None:
    path = Path(name)
    executable = bool(path.stat().st_mode & stat.S_IXUSR)
    path.chmod(path.stat().st_mode | stat.S_IRUSR)
    with path.open("rb") as file:
        if before and before == (hashlib.file_digest(file, "sha256").digest(), executable):
            return
        file.seek(0)
        # One byte too many is enough for the host to refuse it.
        data = file.read(min(path.stat().st_size, most_bytes + 1))
    _send(name, len(data), executable, data)


def _send(path: str | None, size: int, executable: bool = False, data: bytes = b"") -> None:
    sys.stdout.buffer.writelines([json.dumps([path, size, executable]).encode(), b"\n", data])


if __name__ == "__main__":
    if os.getpid() != 1:
        sys.exit("This runs only as the first process of a sandbox.")
    main()
