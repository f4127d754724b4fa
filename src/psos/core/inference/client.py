"""The host's end of the model worker: starts it when needed, and again after a crash."""

import itertools
import multiprocessing
import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol

from psos.core.inference.fits import Fits
from psos.core.inference.jobs import Job, Order, Priority, Reply, Report
from psos.errors import Cancelled, PsosError
from psos.progress import Watch

OnPartial = Callable[[Reply], None]


class Engine(Protocol):
    fits: Fits

    def run(
        self, job: Job, watch: Watch, priority: Priority = Priority.OWNER, on_partial: OnPartial | None = None
    ) -> Any:
        """Do a job and return its result: a Reply, a Choice, or a vector, score or Span for each text."""

    def close(self) -> None: ...


class _Crashed(Exception):
    pass


def _work(host: Connection, prefix_folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the host's to handle
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the owner's text
    from psos.core.inference.worker.loop import Worker

    with suppress(EOFError, ConnectionError):  # the host is gone
        Worker(host, prefix_folder).serve()


class _Process:
    """One life of the worker. Each job in flight has an inbox."""

    def __init__(self, prefix_folder: Path) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._pipe, far_end = spawn.Pipe()
        self._process = spawn.Process(target=_work, args=(far_end, prefix_folder), daemon=True)
        self._process.start()
        far_end.close()
        self.alive = True
        self.inboxes: dict[int, queue.SimpleQueue[Report]] = {}
        self._sending = threading.Lock()
        self._listener = threading.Thread(target=self._listen, name="model-worker", daemon=True)
        self._listener.start()

    def send(self, order: Order) -> None:
        with self._sending, suppress(OSError):  # the listener reports a dead worker
            self._pipe.send(order)

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                report = self._pipe.recv()
                if inbox := self.inboxes.get(report.number):
                    inbox.put(report)
        self.alive = False

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._listener.join()
        self._pipe.close()


class WorkerEngine:
    """Safe to call from many threads. Closing it drops every cached prompt with the process."""

    def __init__(self, prefix_folder: Path) -> None:
        self._prefix_folder, self.fits = prefix_folder, Fits(prefix_folder)
        self._process: _Process | None = None
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        self._closed = False
        self._gpu_trusted = True

    def run(
        self, job: Job, watch: Watch, priority: Priority = Priority.OWNER, on_partial: OnPartial | None = None
    ) -> Any:
        # A bad driver aborts the process instead of failing, so the second try is on the CPU.
        for _ in range(2):
            on_cpu = replace(job, model=replace(job.model, gpu=False))
            try:
                return self._attempt(job if self._gpu_trusted else on_cpu, watch, priority, on_partial)
            except _Crashed:
                self._gpu_trusted = False
        raise PsosError(
            f"The model process stopped twice while running {job.model.path.name}. "
            "The file may be damaged, or too large for the memory."
        )

    def _attempt(self, job: Job, watch: Watch, priority: Priority, on_partial: OnPartial | None) -> object:
        process, number = self._running(), next(self._numbers)
        inbox = process.inboxes[number] = queue.SimpleQueue()
        try:
            process.send(Order(number, job, priority))
            while True:
                watch.check()
                try:
                    report = inbox.get(timeout=0.05)
                except queue.Empty:
                    if not process.alive:
                        raise _Crashed from None
                    continue
                if report.kind == "result":
                    return report.value
                if report.kind == "error":
                    raise PsosError(report.value)
                if on_partial and isinstance(report.value, Reply):
                    on_partial(report.value)
        finally:
            del process.inboxes[number]
            process.send(Order(number))

    def _running(self) -> _Process:
        with self._lock:
            if self._closed:
                raise Cancelled
            if self._process and not self._process.alive:
                self._process.end()
                self._process = None
            self._process = self._process or _Process(self._prefix_folder)
            return self._process

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._process:
                self._process.end()
                self._process = None
