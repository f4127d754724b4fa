"""An agent's profile: its name, its mission, and the most that it may be allowed."""

from enum import StrEnum

from psos import resources
from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store

DEFAULT_AGENT = "daily"
EVERY_DOMAIN = "*"


class Action(StrEnum):
    READ = "read"
    CALCULATE = "calculate"
    INFER = "infer"


class Profile(Record):
    name: str
    mission: str
    domains: tuple[str, ...]
    permissions: tuple[Action, ...]

    def covers(self, domain: str) -> bool:
        return EVERY_DOMAIN in self.domains or domain in self.domains


class Profiles:
    """The vault's agents. A shipped profile is copied in once, and from then on the vault's copy counts."""

    def __init__(self, system: Store) -> None:
        self._entries = Entries(system, "profile", Profile)
        for name, template in resources.load_all("agents").items():
            if not self._entries.get(name):
                self._entries.put(name, Profile(**template))

    def get(self, name: str) -> Profile:
        if profile := self._entries.get(name):
            return profile
        raise PsosError(f"There is no agent named “{name}”. There is: {', '.join(self._entries.all())}.")
