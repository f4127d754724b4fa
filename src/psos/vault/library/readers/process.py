"""Runs the readers in a child process, so that one bad file costs only that file."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

import psutil

from psos.progress import Watch
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import child, formats, limits

T = TypeVar("T")
_POLL_SECONDS = 0.05


class ReaderProcess:
    """Reads one file at a time. The child starts on first use, and again after it had to be ended."""

    def __init__(
        self,
        reader: child.Job[Content] = formats.read,
        seconds_to_read: Callable[[int], float] = limits.seconds_to_read,
        memory_bytes: int = limits.MAX_MEMORY_BYTES,
    ) -> None:
        self._reader = reader
        self._seconds_to_read = seconds_to_read
        self._memory_bytes = memory_bytes
        self._child: _Child | None = None
        self._turn = threading.Lock()

    def read(self, name: str, data: bytes, watch: Watch) -> Content:
        return self.run(self._reader, name, data, watch)

    def run(self, job: child.Job[T], name: str, data: bytes, watch: Watch) -> T:
        """For whatever else needs a parser. The job is pickled."""
        limits.check_size(len(data))
        with watch.holding(self._turn):
            return self._run(job, name, data, watch)

    def _run(self, job: child.Job[T], name: str, data: bytes, watch: Watch) -> T:
        watch.check()
        if self._child is None or not self._child.is_alive():
            self.close()
            self._child = _Child()
        try:
            reply = self._supervise(self._child, job, name, data, watch)
        except BaseException:
            self.close()  # whatever it is still doing, nobody waits for it
            raise
        if isinstance(reply, Unreadable):
            raise reply
        return reply

    def close(self) -> None:
        if self._child is not None:
            self._child.end()
            self._child = None

    def _supervise(
        self, running: "_Child", job: child.Job[T], name: str, data: bytes, watch: Watch
    ) -> T | Unreadable:
        seconds = self._seconds_to_read(len(data))
        deadline = time.monotonic() + seconds
        scanning = running.scanning = None
        # A pipe blocks while a large file goes through it, so the exchange has a thread of its own.
        reply = running.messenger.submit(running.exchange, job, name, data, seconds)
        while not wait([reply], _POLL_SECONDS).done:
            watch.check()
            if running.scanning and running.scanning != scanning:
                scanning, seconds = running.scanning, limits.SECONDS_FOR_A_SCAN
                deadline = time.monotonic() + seconds
                if scanning.total > 1:
                    watch.report("Reading a scan", *scanning)
            if time.monotonic() > deadline:
                raise Unreadable(f"Reading the file took longer than the limit of {seconds:.0f} seconds.")
            # Watched from outside, because macOS and Windows have no resource limit that would do it.
            if running.memory() > self._memory_bytes:
                most = self._memory_bytes // limits.MIB
                raise Unreadable(f"Reading the file took more than the limit of {most} MiB of memory.")
        try:
            return reply.result()
        except (EOFError, OSError):
            raise Unreadable("The reader crashed on this file, which is probably damaged.") from None


class _Child:
    def __init__(self) -> None:
        self.scanning: child.Scanning | None = None
        # A fork would hand the vault's keys to the parsers.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=child.serve, args=(far_end,), name="reader", daemon=True)
        with far_end:
            self._process.start()
        self.messenger = ThreadPoolExecutor(1, "reader")

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def exchange(self, job: child.Job[T], name: str, data: bytes, seconds: float) -> T | Unreadable:
        self._pipe.send((job, name, seconds))
        self._pipe.send_bytes(data)
        while True:
            reply: T | Unreadable | child.Scanning = self._pipe.recv()
            if not isinstance(reply, child.Scanning):
                return reply
            self.scanning = reply

    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(psutil.Process(self._process.pid).memory_info().rss)
        return 0

    def end(self) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            process.suspend()  # so that it starts no other Tesseract meanwhile
            for program in process.children():
                program.kill()
        self._process.kill()
        self._process.join()
        self.messenger.shutdown()
        self._pipe.close()
        self._process.close()
