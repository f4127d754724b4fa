"""What runs inside the reader's process. It holds the owner's text, and must leave none of it behind."""

import ctypes
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, TypeVar

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits, pacing

T = TypeVar("T")
Job = Callable[[str, bytes], T]  # of a file's name and bytes

_GRACE_SECONDS = 5
_STDERR = 2
_PR_SET_DUMPABLE = 4


class Scanning(NamedTuple):
    done: int
    total: int


def serve(pipe: Connection) -> None:
    """Answers each job with its result, or with the reason why there is none."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _leave_no_trace()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    pacing.listener.set(partial(_tell_of_scan, pipe))
    while True:
        job, name, seconds = pipe.recv()
        _end_after(seconds)
        pipe.send(_reply(job, name, pipe.recv_bytes()))
        faulthandler.cancel_dump_traceback_later()


def _tell_of_scan(pipe: Connection, done: int, total: int) -> None:
    _end_after(limits.SECONDS_FOR_A_SCAN)
    pipe.send(Scanning(done, total))


def _end_after(seconds: float) -> None:
    # This timer needs no interpreter lock, so it ends even an orphan that is stuck inside a parser.
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=_STDERR)


def _reply(job: Job[T], name: str, data: bytes) -> T | Unreadable:
    try:
        return job(name, data)
    except Unreadable as refusal:
        return refusal
    except ImportError as error:
        return Unreadable(
            f"The reader for this kind of file is not installed ({error.name}). Install the program again."
        )


def _leave_no_trace() -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, _STDERR):
        os.dup2(nowhere, stream)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        # The limit alone does not stop a dump that is piped to a crash reporter. The filter
        # empties that of Tesseract, which does not inherit the flag.
        with suppress(OSError):
            Path("/proc/self/coredump_filter").write_text("0")
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
