"""Work done while the owner is still typing. If they send what it was done for, its results are there."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import Any

from psos.core.inference.jobs import Generate, Job
from psos.errors import Cancelled
from psos.progress import Watch

KEPT = 32  # results
LOOK_EVERY_SECONDS = 0.05


@dataclass(eq=False)
class Ahead(Watch):
    """For a request that has not been sent. Nothing that it makes is shown, stored or counted."""

    is_overtaken: bool = False  # by the request itself, which goes on from the job in hand


class Foreseen:
    def __init__(self) -> None:
        self._results: dict[Job, Future[Any]] = {}  # oldest first
        self._lock = threading.Lock()

    def run(self, job: Job, watch: Watch, work: Callable[[Job], Any]) -> Any:
        if isinstance(watch, Ahead):
            if watch.is_overtaken:
                raise Cancelled
            if isinstance(job, Generate) and job.sampling.temperature:  # its prompt can be read, but no more
                return work(replace(job, sampling=replace(job.sampling, only_read=True)))
        if known := self._results.get(job):
            while not wait([known], LOOK_EVERY_SECONDS).done:
                watch.check()
            if not known.exception():
                return known.result()
        return self._keep(job, work) if isinstance(watch, Ahead) else work(job)

    def clear(self) -> None:
        with self._lock:
            self._results = {}

    def _keep(self, job: Job, work: Callable[[Job], Any]) -> Any:
        with self._lock:
            result = Future[Any]()
            self._results = dict([*self._results.items(), (job, result)][-KEPT:])
        try:
            result.set_result(work(job))
        except BaseException as error:
            result.set_exception(error)
            raise
        return result.result()
