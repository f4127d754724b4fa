"""The host's end of the model worker: starts it when needed, and again after a crash."""

import itertools
import multiprocessing
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol

from psos.core.inference.ahead import Foreseen
from psos.core.inference.fits import Fits
from psos.core.inference.jobs import Job, Order, Priority, Reply, Report, WorkerFailed
from psos.errors import Cancelled, PsosError
from psos.progress import Watch

LOOK_EVERY_SECONDS = 30
OnPartial = Callable[[Reply], None]


class Engine(Protocol):
    fits: Fits
    together: int  # how many jobs are worth sending at once

    @property
    def is_loaded(self) -> bool: ...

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
        self.ended, self.last_used = threading.Event(), time.monotonic()
        self.inboxes: dict[int, queue.SimpleQueue[Report]] = {}
        self._sending = threading.Lock()
        self._listener = threading.Thread(target=self._listen, name="model-worker", daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return not self.ended.is_set()

    def send(self, order: Order) -> None:
        with self._sending, suppress(OSError):  # the listener reports a dead worker
            self._pipe.send(order)

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                report = self._pipe.recv()
                if inbox := self.inboxes.get(report.number):
                    inbox.put(report)
        self.ended.set()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._listener.join()
        self._pipe.close()


class WorkerEngine:
    """Safe to call from many threads. Closing it drops every cached prompt with the process."""

    together = 8

    def __init__(self, prefix_folder: Path, idle_seconds: Callable[[], float] = lambda: 0) -> None:
        """After `idle_seconds` without a job, if that is not 0, the process ends and frees the memory."""
        self._prefix_folder, self.fits, self._idle_seconds = prefix_folder, Fits(prefix_folder), idle_seconds
        self._process: _Process | None = None
        self._numbers, self._foreseen = itertools.count(), Foreseen()
        self._lock = threading.Lock()
        self._closed = False
        self._gpu_trusted = True

    @property
    def is_loaded(self) -> bool:
        return bool((process := self._process) and process.alive)

    def run(
        self, job: Job, watch: Watch, priority: Priority = Priority.OWNER, on_partial: OnPartial | None = None
    ) -> Any:
        return self._foreseen.run(
            job, watch, on_partial, lambda wanted, told: self._run(wanted, watch, priority, told)
        )

    def _run(self, job: Job, watch: Watch, priority: Priority, on_partial: OnPartial | None) -> Any:
        # A bad driver aborts the process instead of failing, so the second try is on the CPU.
        for _ in range(2):
            on_cpu = replace(job, model=replace(job.model, gpu=False))
            try:
                return self._attempt(job if self._gpu_trusted else on_cpu, watch, priority, on_partial)
            except _Crashed:
                self._gpu_trusted = False
        raise WorkerFailed(
            f"The model process stopped twice while running {job.model.path.name}. "
            "The file may be damaged, or too large for the memory."
        )

    def _attempt(self, job: Job, watch: Watch, priority: Priority, on_partial: OnPartial | None) -> object:
        number, inbox = next(self._numbers), queue.SimpleQueue[Report]()
        process = self._running(number, inbox)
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
                if report.kind == "failure":
                    raise WorkerFailed(report.value)
                if report.kind == "error":
                    raise PsosError(report.value)
                if on_partial and isinstance(report.value, Reply):
                    on_partial(report.value)
        finally:
            process.last_used = time.monotonic()
            del process.inboxes[number]
            process.send(Order(number))

    def _running(self, number: int, inbox: queue.SimpleQueue[Report]) -> _Process:
        with self._lock:
            if self._closed:
                raise Cancelled
            if self._process and not self._process.alive:
                self._process.end()
                self._process = None
            if not self._process:
                self._process = _Process(self._prefix_folder)
                threading.Thread(target=self._end_when_idle, args=(self._process,), daemon=True).start()
            self._process.inboxes[number] = inbox
            return self._process

    def _end_when_idle(self, process: _Process) -> None:
        while not process.ended.wait(min(self._idle_seconds() or LOOK_EVERY_SECONDS, LOOK_EVERY_SECONDS)):
            with self._lock:
                is_idle = (
                    not process.inboxes and 0 < self._idle_seconds() < time.monotonic() - process.last_used
                )
                if is_idle and self._process is process:
                    process.end()
                    self._process = None
                    self._foreseen.clear()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._foreseen.clear()
            if self._process:
                self._process.end()
                self._process = None
