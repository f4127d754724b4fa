"""Runs a command under bubblewrap, where it sees the toolchain and a copy of some files, and nothing else.

No folder of the host is writable there. The copy goes down a pipe into memory, and the changes come up
another. The command can forge what comes up, so all of it is checked here.
"""

import functools
import io
import json
import os
import selectors
import shutil
import signal
import site
import subprocess
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath

import psutil

from psos.errors import PsosError
from psos.progress import Watch

MB = 1_000_000
MOST_COPIED_BYTES = 256 * MB
MOST_COPIED_FILES = 50_000
MOST_CHANGED_BYTES = 64 * MB
MOST_CHANGED_FILES = 10_000
MOST_OUTPUT_BYTES = 64_000
ROOM = 512 * MB  # in each of the working folder, /tmp and /dev/shm
MOST_MEMORY = 2_000 * MB  # for each process
MOST_PROCESSES = 1024
CACHES = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"})

_WORK, _DRIVER, _PROGRAMS = "/sandbox/work", "/sandbox/driver.py", "/tmp/.programs"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# The rest of /etc names the machine and its users, and may hold passwords.
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime")
_VARIABLES = {
    "PATH": f"{_PROGRAMS}:/usr/local/bin:/usr/bin:/bin:/usr/local/go/bin",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUNBUFFERED": "1",  # so that what is printed and what is raised stay in order
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # The installed plug-ins are this program's, not the project's.
    "CARGO_TARGET_DIR": "/tmp/target",
    "GOPROXY": "off",
    "NPM_CONFIG_UPDATE_NOTIFIER": "false",
}
_INSTALL = "Install bubblewrap 0.8 or later (on Debian and Ubuntu: sudo apt-get install bubblewrap)"


@dataclass(frozen=True)
class File:
    data: bytes
    executable: bool = False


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


def way_to_test(paths: Collection[str]) -> tuple[str, ...] | None:
    """The command that runs a project's tests, judged from the names of its files."""
    files = [
        path
        for path in map(PurePosixPath, paths)
        if not any(part.startswith(".") or part in ("node_modules", "venv") for part in path.parts)
    ]
    # Run as a module, pytest can import from the working folder.
    pytest = ("python", "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider")
    if any(path.match("test_*.py") or path.match("*_test.py") for path in files):
        return pytest
    if any(path.name in ("test.py", "tests.py") for path in files):
        return (*pytest, "-o", "python_files=test.py tests.py")
    has_tests = any(_is_named_as_a_test(path) for path in files)
    if has_tests and "package.json" in paths:
        return ("npm", "test", "--offline")
    if has_tests and any(name in paths for name in ("Makefile", "makefile", "GNUmakefile")):
        return ("make", "test")
    if "Cargo.toml" in paths:  # Rust keeps its tests inside its source files.
        return ("cargo", "test", "--offline", "--quiet")
    if "go.mod" in paths and any(path.match("*_test.go") for path in files):
        return ("go", "test", "./...")
    return None


def _is_named_as_a_test(path: PurePosixPath) -> bool:
    words = str(path).lower().translate(str.maketrans("/._-", "    ")).split()
    return not {"test", "tests", "spec", "specs"}.isdisjoint(words)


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
    shown = chain.from_iterable(("--ro-bind-try", str(path), str(path)) for path in program)
    # The command travels with the files, and so is not among bubblewrap's own arguments.
    job = {
        "command": list(command),
        "folders": [_inside(folder) for folder in folders],
        "pipes": pipes,
        "python": sys.executable,
        "programs": _PROGRAMS,
        "caches": sorted(CACHES),
        "most_bytes": MOST_CHANGED_BYTES,
        "limits": {
            "RLIMIT_DATA": MOST_MEMORY,
            "RLIMIT_NPROC": MOST_PROCESSES,
            "RLIMIT_FSIZE": ROOM,
            "RLIMIT_CORE": 1,  # Unlike 0, this also keeps a dump from the system's crash reporter.
        },
    }
    copied: set[str] = set()
    with subprocess.Popen(
        [bwrap, *_walls(), *_toolchain(), *shown, *_rooms(), "--", sys.executable, "-I", "-S", _DRIVER],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        pass_fds=pipes,
        env={},
        start_new_session=True,  # It has no terminal, and a process group of its own.
    ) as process:
        try:
            report, output = _exchange(process, chain([_line(job)], _copy(files, copied)), watch, seconds)
        finally:
            _end(process)
    try:
        status, changed = _read(report, copied)
    except (ValueError, TypeError, RecursionError):
        last_words = output.strip().rpartition("\n")[2][:200] or "its report was damaged"
        raise PsosError(f"The sandbox failed ({last_words}).") from None
    return Ran(status, output, changed)


def _walls() -> list[str]:
    variables = dict(_VARIABLES)
    if site.ENABLE_USER_SITE:
        variables["PYTHONUSERBASE"] = site.getuserbase()
    return [
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *("--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--die-with-parent", "--as-pid-1"),
        *chain.from_iterable(("--setenv", *variable) for variable in variables.items()),
        *("--proc", "/proc", "--dev", "/dev", *_memory("/dev/shm"), *_memory("/tmp")),
    ]


def _toolchain() -> list[str]:
    arguments: list[str] = []
    for name in (*_SYSTEM, *_SETTINGS):
        linked = name in _SYSTEM and Path(name).is_symlink()
        arguments += (
            ["--symlink", str(Path(name).readlink()), name] if linked else ["--ro-bind-try", name, name]
        )

    def in_system(path: Path) -> bool:
        return any(Path(folder) in path.parents for folder in _SYSTEM)

    checkout = [folder for folder in Path(__file__).resolve().parents[4:5] if (folder / "src/psos").is_dir()]
    hidden = [path for path in (Path.home().resolve(), *checkout) if in_system(path) and path.is_dir()]
    for path in hidden:
        arguments += _memory(str(path), MB)

    def unseen(path: Path) -> bool:
        return not in_system(path) or any(map(path.is_relative_to, hidden))

    # Never a whole prefix: it may be ~/.local, which also holds the vault.
    python, real_python = Path(sys.executable), Path(sys.executable).resolve()
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), real_python.parent.parent}
    parts = {real_python, *(prefix / name for prefix in prefixes for name in ("lib", "lib64", "pyvenv.cfg"))}
    if site.ENABLE_USER_SITE:
        parts.add(Path(site.getusersitepackages()))
    for path in sorted(filter(unseen, parts)):
        arguments += ["--ro-bind-try", str(path), str(path)]
    if python != real_python and unseen(python):
        arguments += ["--symlink", str(real_python), str(python)]
    return arguments


def _rooms() -> list[str]:
    return [
        *("--ro-bind", str(Path(__file__).with_name("sandbox_driver.py")), _DRIVER),
        *(*_memory(_WORK), "--chdir", _WORK),
        # These two are in memory as well, and have no limit of their own.
        *("--remount-ro", "/dev", "--remount-ro", "/"),
        # If this program runs as root, the kernel's settings would be writable there.
        *("--remount-ro", "/proc"),
    ]


def _memory(folder: str, size: int | None = None) -> list[str]:
    return ["--size", str(size or ROOM), "--tmpfs", folder]


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _stays_inside(path: str) -> bool:
    return "\0" not in path and {"", ".", ".."}.isdisjoint(path.split("/"))


def _inside(path: str) -> str:
    if not _stays_inside(path):
        raise PsosError(f"{path!r} is not a path inside the folder.")
    return path


def _copy(files: Iterable[tuple[str, File]], copied: set[str]) -> Iterator[bytes]:
    size = 0
    for path, file in files:
        copied.add(_inside(path))
        size += len(file.data)
        if size > MOST_COPIED_BYTES or len(copied) > MOST_COPIED_FILES:
            raise PsosError(
                "The folder is too large for the sandbox, which takes "
                f"{MOST_COPIED_BYTES // MB} MB in {MOST_COPIED_FILES:,} files."
            )
        yield _line([path, len(file.data), file.executable]) + file.data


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


def _exchange(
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


def _end(process: subprocess.Popen[bytes]) -> None:
    # The first process inside takes all the others with it, and bubblewrap exits only once they are gone.
    with suppress(psutil.Error, subprocess.TimeoutExpired):
        for first in psutil.Process(process.pid).children():
            first.kill()
        process.wait(0.2)
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)


def _read(report: bytes, copied: Collection[str]) -> tuple[int, dict[str, File | None]]:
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
