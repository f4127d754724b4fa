"""Runs an agent's continuity test after a restart, a model swap, a consolidation or an upgrade.

Unlocking waits for none of it. A test runs when the agent is asked about itself, at the end of a command,
and from the window's clock.
"""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from psos.app.doors import Doors
from psos.app.footings import footing_of
from psos.core.identity.profile import Life, Profile
from psos.core.identity.self_model import Kind, Trait
from psos.core.identity.selves.continuity import Event, Result, faults_in, folded, report_of
from psos.core.identity.selves.store import SelfModels
from psos.core.identity.selves.witness import Witness
from psos.core.identity.signing import Forged, SignedEntries, Signer
from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries

RESULTS_KEPT = 5
ATTEMPTS = 3
SHOWN_SECONDS = 7 * 24 * 3600  # that a failure stays on Today
EVENTS = {Event.MODEL_SWAP: (Kind.MODEL,), Event.UPGRADE: (Kind.PROGRAM, Kind.TOOL, Kind.VERSION)}


class _Tested(Record):
    """Signed, so that whatever spoils a self-model cannot make this agree with it."""

    start: str = ""  # of the host that ran the last test
    consolidation: str = ""
    version: int = 0  # of the self-model
    witnessed: tuple[Trait, ...] = ()
    results: tuple[Result, ...] = ()  # newest first


class _Latest(Record):
    id: str


class Continuity:
    def __init__(self, doors: Doors) -> None:
        vault, self._doors, self._profiles = doors.records.vault, doors, doors.governance.profiles
        self.models = SelfModels(vault.system)
        self._witness = Witness(doors.governance, doors.records, doors.lineage, doors.models)
        self._tested = SignedEntries(vault.system, Signer(vault.keys), "continuity", _Tested)
        self._latest = Entries(vault.system, "latest", _Latest)
        self._start, self._lock = secrets.token_hex(8), threading.Lock()

    def results(self, agent: str, again: bool = False) -> tuple[Result, ...]:
        """Newest first, after a test if one is due, or is wanted `again`."""
        with self._lock:
            last = self._last(profile := self._profiles.get(agent))
            if events := (*self._events(profile, last), *[Event.REQUEST] * again):
                last = self._test(profile, last, events)
            return last.results

    def keep_up(self) -> list[str]:
        """Runs the tests that are due, and returns their failures. A restart counts at the next use."""
        tested, used, failures = self._tested.names(), self._doors.served, []
        for name in self._profiles.names() if tested or used else ():
            with self._lock, suppress(PsosError):  # a spoilt profile is refused wherever it is used
                agent = self._profiles.get(name)
                if name in used or (agent.identity in tested and agent.life is Life.ACTIVE):
                    events = tuple(self._events(agent, last := self._last(agent)))
                    if events and (name in used or events != (Event.RESTART,)):
                        latest = self._test(agent, last, events).results[0]
                        failures += [_failure(agent, latest)] if latest.faults and not latest.again else []
        return failures

    def failures(self) -> list[str]:
        found, tested = [], self._tested.names()
        for name in self._profiles.names() if tested else ():
            with suppress(PsosError):
                for result in self._last(agent := self._profiles.get(name)).results[:1]:
                    if result.faults and time.time() - result.at < SHOWN_SECONDS:
                        found.append(_failure(agent, result))
        return found

    def note_consolidation(self) -> None:
        self._latest.put(Event.CONSOLIDATION, _Latest(id=secrets.token_hex(8)))

    def _consolidation(self) -> str:
        latest = self._latest.get(Event.CONSOLIDATION)
        return latest.id if latest else ""

    def _last(self, agent: Profile) -> _Tested:
        with suppress(Forged):
            return self._tested.get(agent.identity) or _Tested()
        return _Tested()

    def _events(self, agent: Profile, last: _Tested) -> Iterator[Event]:
        if not last.results:
            yield Event.FIRST_USE
            return
        changed = {trait.kind for trait in set(self._witness.installed(agent)) ^ set(last.witnessed)}
        yield from (event for event, kinds in EVENTS.items() if changed.intersection(kinds))
        if last.consolidation != self._consolidation():
            yield Event.CONSOLIDATION
        if last.start != self._start:
            yield Event.RESTART

    def _test(self, agent: Profile, last: _Tested, events: tuple[Event, ...]) -> _Tested:
        consolidation, witnessed = self._consolidation(), self._witness.traits(agent.name)
        for _ in range(ATTEMPTS):
            model = self.models.current(footing_of(self._doors, agent.name), keeping=last.version)
            report = report_of(model, last.version)
            faults = tuple(faults_in(report, last.witnessed, witnessed))
            # The records may have changed between the two readings, which is no fault of the agent.
            if not faults or witnessed == (witnessed := self._witness.traits(agent.name)):
                break
        if not last.results and self._tested.ever_held(agent.identity):
            faults = ("The record of its last test has been lost or altered.",)
        if faults:
            self._doors.governance.audit.record(agent.name, "continuity", False, after=", ".join(events))
        result = Result(at=time.time(), events=events, report=report, faults=faults)
        tested = _Tested(
            start=self._start,
            consolidation=consolidation,
            version=model.version,
            witnessed=tuple(witnessed),
            results=folded(last.results, result)[:RESULTS_KEPT],
        )
        self._tested.put(agent.identity, tested)
        return tested


def _failure(agent: Profile, result: Result) -> str:
    return f"The {agent.name} agent failed its continuity test. {result.faults[0]} Its self-report has more."
