"""A release: all the data that decides how an agent behaves, named by its digest."""

import hashlib
import json
from functools import cache, cached_property

from pydantic import Field, JsonValue

from psos import resources
from psos.core.release.program import Program
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

SELF_TESTED = "daily"


class Overlay(Record):
    """Settings measured for one model on cases made by code. Only for that may they live outside a domain."""

    settings: dict[str, JsonValue]


class Release(Record):
    programs: dict[str, Program]
    settings: dict[str, JsonValue]
    name: str = Field(default="", exclude=True)  # of one with amendments, which is never stored whole

    @cached_property
    def id(self) -> str:
        if self.name:
            return self.name
        canonical = json.dumps(self.model_dump(mode="json"), sort_keys=True)
        return hashlib.sha256(canonical.encode()).hexdigest()[:16]

    def under(self, overlay: Overlay) -> "Release":
        return Release(programs=self.programs, settings=self.settings | overlay.settings)

    def amended(
        self, version: str, programs: dict[str, Program], settings: dict[str, JsonValue]
    ) -> "Release":
        return Release.model_construct(programs=programs, settings=settings, name=f"{self.id}+{version}")


def base_of(release: str) -> str:
    return release.partition("+")[0]


def versions_in(release: str) -> list[str]:
    return release.split("+")[1:]


@cache
def shipped() -> Release:
    settings = {key: value for file in resources.load_all("settings").values() for key, value in file.items()}
    return Release.model_validate({"programs": resources.load_all("programs"), "settings": settings})


class Releases:
    """Keeps every release that has served, so that the id on an answer leads to its data."""

    def __init__(self, system: Store) -> None:
        self.base = shipped()
        self._served = Entries(system, "release", Release)
        self._overlays = Entries(system, "overlay", Overlay)
        self._active: dict[tuple[str, str], Release] = {}

    def active(self, agent: str, model: str) -> Release:
        if (agent, model) not in self._active:
            release = self.base.under(self.overlay(agent, model))
            if not self._served.get(release.id):
                self._served.put(release.id, release)
            self._active[agent, model] = release
        return self._active[agent, model]

    def has_served(self, release: str) -> bool:
        return release == self.base.id or self._served.get(release) is not None

    def overlay(self, agent: str, model: str) -> Overlay:
        """A model's self-test is the daily agent's, and serves every agent that has none of its own."""
        found = self._overlays.get(f"{agent} {model}") or self._overlays.get(f"{SELF_TESTED} {model}")
        return found or Overlay(settings={})

    def fit(self, agent: str, model: str, overlay: Overlay) -> None:
        self._overlays.put(f"{agent} {model}", overlay)
        self._active = {}
