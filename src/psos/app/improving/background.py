"""Practises while the owner is away, and gives way at once to them and to any other work."""

import threading
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from datetime import datetime

from psos.app.doors import Doors
from psos.app.improving.evolving import Evolving, Wish
from psos.app.improving.machine import Machine
from psos.app.improving.rota import MINUTES, SLOW_MINUTES, Conditions, Subject, hindrance, next_subject
from psos.app.improving.subjects import past, subjects
from psos.core.learning.closure import Closure
from psos.core.release.ledger import Ledger
from psos.errors import Cancelled, PsosError, explain
from psos.progress import Watch
from psos.records import Record
from psos.vault.entries import Entries

TICK_SECONDS = 0.5
LONGEST_TICK = 5.0  # in a longer one, the computer slept
SAVE_SECONDS = 15
LOOK_AGAIN_SECONDS = 600  # after finding nothing to do
PATIENCE_SECONDS = 10


class _Day(Record):
    midnight: float = 0.0
    seconds: float = 0.0  # of practice since then


class BackgroundPractice:
    def __init__(
        self,
        doors: Doors,
        evolving: Evolving,
        ledger: Ledger,
        working: Callable[[Watch], AbstractContextManager[None]],
        in_flight: Callable[[], Collection[Watch]],
    ) -> None:
        self.clock: Callable[[], float] = time.time
        self.machine = Machine()
        self.on_ended: Callable[[], None] = lambda: None
        self.problem = ""  # why the last run failed
        self._doors, self._evolving, self._ledger = doors, evolving, ledger
        self._working, self._in_flight = working, in_flight
        self._days = Entries(doors.records.vault.system, "practice time", _Day)
        self._day = self._saved = self._days.get("today") or _Day()
        self._seen = self._ticked = self.clock()
        self._not_before, self._others = 0.0, set[Watch]()
        self._failed: dict[tuple[str, ...], float] = {}  # by subject: the day's midnight
        self._watch, self._runner = Watch(), threading.Thread()
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._ticker = threading.Thread(target=self._keep_ticking, name="idle watch", daemon=True)

    @property
    def is_practising(self) -> bool:
        return self._runner.is_alive()

    def start(self) -> None:
        """For as long as the host is open."""
        self._ticker.start()

    def notice_owner(self) -> None:
        """From any thread. It never waits for the run."""
        with self._lock:
            self._seen = self.clock()
            self._watch.cancel()

    def make_way(self, watch: Watch) -> None:
        """For a run that the owner has asked for."""
        if watch is not self._watch:
            self.notice_owner()
            self.wait()

    def wait(self) -> None:
        if (runner := self._runner).is_alive():
            runner.join(PATIENCE_SECONDS)

    def tick(self) -> str:
        """Starts or stops practice, as things stand. Returns what is in its way."""
        now, seen = self.clock(), self._seen
        self._reckon(now)
        if why := self._hindrance(now):
            self._watch.cancel()
        elif not self.is_practising and now >= self._not_before:
            self._begin(now, seen)
        return why

    def close(self) -> None:
        self._closed.set()
        if self._ticker.is_alive():
            self._ticker.join()
        self._watch.cancel()
        self.wait()
        with suppress(PsosError):
            self._save()

    def _keep_ticking(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            try:
                self.tick()
            except Exception as error:
                self._watch.cancel()
                self.problem, self._not_before = explain(error), self.clock() + LOOK_AGAIN_SECONDS

    def _reckon(self, now: float) -> None:
        today = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)  # noqa: DTZ006
        if self._day.midnight != today.timestamp():
            self._day = self._saved = _Day(midnight=today.timestamp())
        if self.is_practising:
            self._day = self._day.but(
                seconds=self._day.seconds + min(max(now - self._ticked, 0), LONGEST_TICK)
            )
        if not self.is_practising or self._day.seconds - self._saved.seconds >= SAVE_SECONDS:
            self._save()
        self._ticked = now

    def _save(self) -> None:
        if self._day != self._saved:
            self._days.put("today", self._day)
            self._saved = self._day

    def _hindrance(self, now: float) -> str:
        # A page that refreshes itself is done within one tick, and is no work to make way for.
        earlier, self._others = self._others, set(self._in_flight()) - {self._watch}
        owners_run = self._evolving.is_busy and not self.is_practising
        at_hand = Conditions(
            idle_seconds=now - self._seen,
            seconds_left=60 * self._doors.preferences.current.practice_minutes - self._day.seconds,
            is_working=bool(earlier & self._others) or owners_run,
            is_stopped=self._doors.governance.stop.halted,
        )
        return hindrance(at_hand) or hindrance(
            replace(
                at_hand,
                load=self.machine.load(),
                on_mains=self.machine.on_mains(),
                in_exam=bool(Closure(self._doors.records.vault).exams()),
            )
        )

    def _begin(self, now: float, seen: float) -> None:
        midnight, found = self._day.midnight, subjects(self._doors, self._evolving, self._ledger)
        sound = [one for one in found if self._failed.get(one.key) != midnight]
        if not (subject := next_subject(sound, past(self._evolving, self._ledger), midnight)):
            self._not_before = now + LOOK_AGAIN_SECONDS
            return
        with self._lock:
            if seen == self._seen:
                self._watch = watch = Watch()
                self._runner = threading.Thread(
                    target=self._practise, args=(subject, int(now), watch), name="practice", daemon=True
                )
                self._runner.start()

    def _practise(self, subject: Subject, seed: int, watch: Watch) -> None:
        evolving, minutes = self._evolving, SLOW_MINUTES if subject.is_slow else MINUTES
        wish = Wish(subject.skill, minutes, seed, subject.domain, agent=subject.agent)
        try:
            with self._working(watch):
                run = (
                    evolving.runs.get(subject.unfinished)
                    if subject.unfinished
                    else evolving.open(wish, watch)
                )
                evolving.carry_on(run, watch)
            self.problem = ""
        except Exception as error:
            if watch.cancelled or isinstance(error, Cancelled):
                return
            self.problem, self._failed[subject.key] = explain(error), self._day.midnight
        self.on_ended()
