"""Runs trials in a process of their own, where forks and a wrong clock cannot disturb the owner's host."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import TypeVar

from psos.errors import PsosError
from psos.progress import Watch

T = TypeVar("T")
SMALL_DISK, SMALL_DISK_BYTES = "small disk", 32 * 2**20
PRINTED = "printed.txt"
OF_THE_OWNER = ("PSOS_", "XDG_", "DBUS_", "DISPLAY", "WAYLAND_")
OWN_FOLDERS = ("HOME", "TMPDIR", "XDG_RUNTIME_DIR")  # the other XDG folders then lie under HOME


def walls(folder: Path, models: Path) -> list[str]:
    """For bubblewrap: no network, none of root's rights, one small disk, and all else read-only."""
    return [
        *("bwrap", "--die-with-parent", "--unshare-user", "--unshare-net", "--cap-drop", "ALL"),
        *("--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc"),
        *(word for writable in (folder, models) for word in ("--bind", str(writable), str(writable))),
        *("--size", str(SMALL_DISK_BYTES), "--tmpfs", str(folder / SMALL_DISK)),
    ]


def apart(work: Callable[[Watch], T], folder: Path, within: Sequence[str], watch: Watch) -> T:
    """`work` is pickled. Its home, its temporary files and what it prints are all kept in `folder`."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(OF_THE_OWNER)}
    environment |= {"QT_QPA_PLATFORM": "offscreen", "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    for name in OWN_FOLDERS:
        (own := folder / name.lower()).mkdir(0o700, parents=True)
        environment[name] = str(own)
    ours, theirs = Pipe()
    with theirs, (folder / PRINTED).open("wb") as printed:
        process = subprocess.Popen(
            [*within, sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=printed,
            env=environment,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    with ours, process:
        try:
            ours.send(work)
            while True:
                watch.check()
                match ours.recv() if ours.poll(0.2) else None:
                    case "progress", progress:
                        watch.on_progress(progress)
                    case "result", result:
                        return result  # type: ignore[no-any-return]
        except (EOFError, ConnectionError):
            process.wait()
            last_words = (folder / PRINTED).read_text(errors="replace")[-3000:]
            raise PsosError(f"The campaign's own process failed.\n{last_words}") from None
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


if __name__ == "__main__":
    with Connection(int(sys.argv[1])) as parent:
        outcome = parent.recv()(Watch(lambda progress: parent.send(("progress", progress))))
        parent.send(("result", outcome))
