"""To-dos, reminders and recurring tasks. What is due follows from each last firing, so sleep loses none."""

import threading
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from psos.core.identity.profile import DEFAULT_AGENT
from psos.text.times import When
from psos.vault.dossiers import Dossier, Dossiers
from psos.vault.library.library import Scope
from psos.vault.vault import Vault

MOST_AHEAD = timedelta(days=2)  # a firing further ahead than this was made by a clock that was wrong


class Item(Dossier):
    kind = "item"
    state: Literal["open", "ringing", "done"] = "open"
    what: Literal["todo", "reminder", "task"]
    text: str
    when: When | None = None
    fired: datetime | None = None  # with the offset of the place where it did
    workspace: str = ""  # these four are for a task
    scope: Scope = Scope()
    copilot: bool = False
    agent: str = DEFAULT_AGENT

    @property
    def title(self) -> str:
        return self.text

    def next(self, zone: tzinfo) -> datetime | None:
        if not self.when or self.state == "done" or (self.fired and not self.when.repeat):
            return None
        after = self.fired
        if after and not self.when.at.tzinfo:
            # After a flight west it is nine o'clock again, and that is no reason to ring twice.
            after = max(after, after.replace(tzinfo=zone))
        return self.when.due(after, zone)


class Agenda:
    def __init__(self, vault: Vault) -> None:
        self.items, self._lock = Dossiers(vault, Item), threading.Lock()

    def open(self) -> list[Item]:
        return self.items.all("open", "ringing")

    def fire(self, now: datetime, tasks: bool) -> list[Item]:
        """Each item that has come due, once, however many of its times have passed. `now` is local."""
        assert now.tzinfo
        fired = []
        with self._lock:
            for item in self.open():
                if item.fired and item.fired > now + MOST_AHEAD:
                    item = self.items.save(item.but(fired=now))
                if (tasks or item.what != "task") and (due := item.next(now.tzinfo)) and due <= now:
                    repeats = bool(item.when and item.when.repeat)
                    state = "ringing" if item.what != "task" else "open" if repeats else "done"
                    fired.append(self.items.save(item.but(fired=now, state=state)))
        return fired

    def tick_off(self, item: str) -> Item:
        """One that repeats stays for its next time."""
        with self._lock:
            found = self.items.get(item)
            again = found.state == "ringing" and found.when and found.when.repeat
            return self.items.save(found.but(state="open" if again else "done"))
