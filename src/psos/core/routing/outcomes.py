"""The latest outcomes of routing. They are figures and agents' names, and so can live outside a domain."""

import threading

from psos.core.routing.ranking import Settled, fitted
from psos.core.routing.route import Fit, Route
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

KEPT = 300
LATEST = "latest"


class _Kept(Record):
    outcomes: tuple[Settled, ...]


class Outcomes:
    def __init__(self, system: Store) -> None:
        self._entries, self._lock = Entries(system, "routing outcomes", _Kept), threading.Lock()
        self._kept: _Kept | None = None
        self._weights: dict[tuple[Fit, float], Fit] = {}

    def all(self) -> tuple[Settled, ...]:
        with self._lock:
            return self._read()

    def weights(self, shipped: Fit, pull: float) -> Fit:
        with self._lock:
            if (shipped, pull) not in self._weights:
                self._weights[shipped, pull] = fitted(self._read(), shipped, pull)
            return self._weights[shipped, pull]

    def add(self, route: Route, agent: str, worked: bool) -> None:
        """A choice that the owner made by name says nothing of the weights."""
        own = next((each for each in (*route.ranking, *route.others) if each.name == agent), None)
        rivals = tuple(each.fit for each in route.ranking if each.fit and each.name != agent)
        outcome = Settled(
            agent=agent,
            kind=own.kind if own else route.kind,
            worked=worked,
            is_owners_choice=agent != route.agent,
            fit=own.fit if own else None,
            rivals=() if route.is_named else rivals,
        )
        with self._lock:
            self._entries.put(LATEST, kept := _Kept(outcomes=(*self._read(), outcome)[-KEPT:]))
            self._kept, self._weights = kept, {}

    def _read(self) -> tuple[Settled, ...]:
        self._kept = self._kept or self._entries.get(LATEST) or _Kept(outcomes=())
        return self._kept.outcomes
