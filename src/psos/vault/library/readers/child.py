"""What runs inside the reader's process. It holds the owner's text, and must leave none of it behind."""

import ctypes
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection

from psos.vault.library.content import Content, Unreadable

Reader = Callable[[str, bytes], Content]

_GRACE_SECONDS = 5
_STDERR = 2
_PR_SET_DUMPABLE = 4


def serve(pipe: Connection, reader: Reader) -> None:
    """Answers each file with its content, or with the reason why there is none."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _leave_no_trace()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        name, seconds = pipe.recv()
        # This timer needs no interpreter lock, so it ends even an orphan that is stuck inside a parser.
        faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=_STDERR)
        pipe.send(_reply(reader, name, pipe.recv_bytes()))
        faulthandler.cancel_dump_traceback_later()


def _reply(reader: Reader, name: str, data: bytes) -> Content | str:
    try:
        return reader(name, data)
    except Unreadable as refusal:
        return str(refusal)
    except ImportError as error:
        return f"The reader for this kind of file is not installed ({error.name}). Install the program again."


def _leave_no_trace() -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, _STDERR):
        os.dup2(nowhere, stream)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        # The limit alone does not stop a dump that is piped to a crash reporter.
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
