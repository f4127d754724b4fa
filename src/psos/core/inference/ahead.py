"""Work done while the owner is still typing. If they send what it was done for, its results are there."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from typing import Any

from psos.core.inference.jobs import Generate, Job, Reply
from psos.errors import Cancelled
from psos.progress import Watch

OnPartial = Callable[[Reply], None]
Do = Callable[[Job, OnPartial | None], Any]
KEPT = 32  # results
LOOK_EVERY_SECONDS = 0.05


@dataclass(eq=False)
class Ahead(Watch):
    """For a request that has not been sent. What it makes is not shown, stored or counted."""

    is_overtaken: bool = False  # by the request itself, which goes on from the job in hand


@dataclass
class _Work:
    result: Future[Any] = field(default_factory=Future)
    so_far: Reply | None = None


class Foreseen:
    def __init__(self) -> None:
        self._work: dict[Job, _Work] = {}  # oldest first
        self._lock = threading.Lock()

    def run(self, job: Job, watch: Watch, on_partial: OnPartial | None, do: Do) -> Any:
        if isinstance(watch, Ahead):
            if watch.is_overtaken:
                raise Cancelled
            if isinstance(job, Generate) and job.sampling.temperature:  # its prompt can be read, but no more
                return do(replace(job, sampling=replace(job.sampling, only_read=True)), None)
        if known := self._work.get(job):
            while not wait([known.result], LOOK_EVERY_SECONDS).done:
                watch.check()
                if on_partial and known.so_far:
                    on_partial(known.so_far)
            if not known.result.exception():
                return known.result.result()
        return self._keep(job, do) if isinstance(watch, Ahead) else do(job, on_partial)

    def clear(self) -> None:
        with self._lock:
            self._work = {}

    def _keep(self, job: Job, do: Do) -> Any:
        with self._lock:
            work = _Work()
            self._work = dict([*self._work.items(), (job, work)][-KEPT:])
        try:
            work.result.set_result(do(job, lambda reply: setattr(work, "so_far", reply)))
        except BaseException as error:
            work.result.set_exception(error)
            raise
        return work.result.result()
