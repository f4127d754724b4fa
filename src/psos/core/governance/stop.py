"""Stop: halts every agent until the owner resumes. Asking needs no key, since the request is a file."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from psos.core.governance.audit import OWNER, Audit
from psos.core.governance.stop_request import REQUEST_FILE
from psos.errors import Halted, PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

POLL_SECONDS = 0.1


class _Latch(Record):
    since: float


class Stop:
    """The request is latched inside the vault, so that deleting the file does not resume."""

    def __init__(self, system: Store, home: Path, audit: Audit, on_halt: Callable[[], None]) -> None:
        self._latch, self._file = Entries(system, "stop", _Latch), home / REQUEST_FILE
        self._audit, self._on_halt = audit, on_halt
        self._halted = self._latch.get("latch") is not None
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._notice_request()
        self._watcher = threading.Thread(target=self._watch, name="stop", daemon=True)
        self._watcher.start()

    @property
    def halted(self) -> bool:
        self._notice_request()
        return self._halted

    def check(self) -> None:
        if self.halted:
            raise Halted

    def halt(self) -> None:
        """Work ends first, and stays ended even if the disk cannot take the record."""
        with self._lock:
            was_halted, self._halted = self._halted, True
            self._on_halt()
            if not was_halted:
                with suppress(OSError):  # an empty file often fits where a record does not
                    self._file.touch()
                self._latch.put("latch", _Latch(since=time.time()))
                self._audit.record(OWNER, "stop")

    def resume(self) -> None:
        with self._lock:
            self._audit.record(OWNER, "resume")
            self._latch.remove("latch")
            self._file.unlink(missing_ok=True)
            self._halted = False

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()

    def _notice_request(self) -> None:
        with self._lock:
            if not self._halted and self._file.exists():
                with suppress(PsosError, OSError):  # the file stays, and is latched at the next unlock
                    self.halt()

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            self._notice_request()
