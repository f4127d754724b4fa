"""Polls for what is due. APScheduler keeps no job of the owner's, which it would pickle in the clear."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import tzlocal

from psos.errors import PsosError, explain
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

POLL_SECONDS = 10
UPKEEP_EVERY = timedelta(days=1)
Job = Callable[[], str]  # returns the problem that it found, if any


class Run(Record):
    at: datetime
    problem: str = ""


def local_now() -> datetime:
    """Asks the system anew, as the owner may have travelled."""
    return datetime.now(tzlocal.reload_localzone())


class Scheduler:
    def __init__(self, system: Store, upkeep: Mapping[str, Job]) -> None:
        self.runs = Entries(system, "upkeep", Run)
        self._upkeep = upkeep
        self._timer: Any = None
        self.beside: list[Callable[[], object]] = []  # polled too, each on a thread of its own

    def add(self, name: str, job: Job) -> None:
        self._upkeep = {**self._upkeep, name: job}

    def keep_up(self, now: datetime) -> None:
        for name, job in self._upkeep.items():
            # A run that lies ahead was made before the clock was put back.
            if not (last := self.runs.get(name)) or not last.at <= now < last.at + UPKEEP_EVERY:
                try:
                    problem = job()
                except Exception as error:
                    problem = explain(error)
                self.runs.put(name, Run(at=now, problem=problem))

    def start(self, poll: Callable[[], object]) -> None:
        """The timer stands still while a laptop sleeps, so what is due fires within a poll of its waking."""
        from apscheduler.schedulers.background import BackgroundScheduler

        def attempt(job: Callable[[], object]) -> None:
            with suppress(PsosError):  # such as a full disk; the next poll tries again
                job()

        logging.getLogger("apscheduler").setLevel(logging.CRITICAL + 1)  # a traceback could quote the owner
        self._timer = BackgroundScheduler(timezone=UTC)
        for job in (poll, *self.beside):
            self._timer.add_job(
                attempt,
                "interval",
                args=(job,),
                seconds=POLL_SECONDS,
                next_run_time=datetime.now(UTC),
                coalesce=True,
                misfire_grace_time=None,
            )
        self._timer.start()

    def close(self) -> None:
        if self._timer:
            self._timer.shutdown()
            self._timer = None
