"""What is due, what waits for the owner and what has changed, and the clockwork that keeps it so."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from psos.agents.tools.notes import REMINDING
from psos.app.asking import checked
from psos.app.continuity import Continuity
from psos.app.doors import Doors
from psos.app.improving.news import News, Tiding
from psos.app.tasks import Brief, Status, Tasks, folder_of
from psos.core.governance.audit import OWNER
from psos.core.governance.constitution import Purpose
from psos.core.identity.profile import HEALTH
from psos.core.memory.consolidation import consolidate
from psos.core.memory.memory import Memory, Standing
from psos.core.release.ledger import Ledger
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import Scheduler, local_now
from psos.core.tasks.task import Mode, State, Task
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.times import find_when
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN

DAY_SECONDS = 24 * 3600
CONSOLIDATED_EPISODES = 2000


@dataclass(frozen=True)
class Day:
    stopped: bool
    problems: list[str]  # that upkeep found
    open_tasks: list[Status]  # waiting, paused or at work
    ringing: list[Item]
    todos: list[Item]
    upcoming: list[tuple[datetime, Item]]  # soonest first
    memories: list[Memory]  # proposed, or changed without the owner having seen it
    ended: list[Task]  # in the last day, newest first
    news: list[Tiding]  # of practice and versions


class Today:
    def __init__(
        self, doors: Doors, tasks: Tasks, news: News, ledger: Ledger, continuity: Continuity
    ) -> None:
        self.on_due: Callable[[list[Item]], None] = lambda items: None  # called from the scheduler's thread
        self._records, self._governance, self._tasks = doors.records, doors.governance, tasks
        self.agenda, self._news, self._continuity = doors.records.agenda, news, continuity
        self._reader = doors.reader
        upkeep = {"consolidation": self.consolidate, "audit": lambda: self._governance.audit.verify().problem}
        self.scheduler = Scheduler(doors.records.vault.system, upkeep | {"releases": ledger.verify})

    def look(self) -> Day:
        now, items, tasks = local_now(), self.agenda.open(), self._records.tasks
        assert now.tzinfo
        timed = [(due, item) for item in items if item.state == "open" and (due := item.next(now.tzinfo))]
        ended = (State.DONE, State.BLOCKED, State.FAILED, State.UNDONE)
        return Day(
            stopped=self._governance.stop.halted,
            problems=[run.problem for run in self.scheduler.runs.all().values() if run.problem]
            + self._continuity.failures(),
            open_tasks=[self._tasks.status(task.id) for task in self._tasks.unfinished()],
            ringing=[item for item in items if item.state == "ringing"],
            todos=[item for item in items if item.state == "open" and not item.when],
            upcoming=sorted(timed, key=lambda pair: pair[0]),
            memories=[m for m in self._records.memories.all() if m.state is Standing.PROPOSED or not m.seen],
            ended=tasks.all(*ended, since=now.timestamp() - DAY_SECONDS)[::-1],
            news=self._news.latest(),
        )

    def add(
        self,
        what: Literal["todo", "reminder", "task"],
        text: str,
        domain: str = DEFAULT_DOMAIN,
        workspace: str = "",
    ) -> Item:
        """`text` says when in plain words: "call the dentist tomorrow at 9"."""
        when, rest = find_when(checked(text), local_now()) or (None, text.strip())
        if what != "task" and when and (bare := REMINDING.sub("", rest)) != rest:
            what, rest = "reminder", bare
        if not rest or (what != "todo" and not when):
            raise PsosError("Say what and when, such as “call the dentist tomorrow at 9”.")
        self._governance.audit.record(OWNER, f"add {what}")
        return self.agenda.items.add(
            Item(what=what, text=rest, when=when, domain=domain, workspace=folder_of(workspace))
        )

    def remove(self, item: str) -> None:
        self.agenda.items.remove(self.agenda.items.get(item).id)

    def consolidate(self) -> str:
        consent = self._governance.charter.current().constitution.purposes
        domains = [
            d for d in self._records.vault.domains() if Purpose.MEMORY in consent(d.name, d.compartment)
        ]
        episodes = self._records.episodes.all(domains=domains, limit=CONSOLIDATED_EPISODES)
        consolidate(self._records.memories, episodes, self._records.tools)
        self._continuity.note_consolidation()
        return ""

    def catch_up(self, now: datetime | None = None) -> list[Task]:
        """Rings what is due, and opens the tasks that are. Those wait while agents are stopped."""
        fired = self.agenda.fire(now := now or local_now(), tasks=not self._governance.stop.halted)
        opened = []
        for item in (item for item in fired if item.what == "task"):
            mode = Mode.COPILOT if item.copilot else Mode.DELEGATE
            try:
                opened.append(
                    self._tasks.open(
                        item.text, Brief(item.workspace, mode, self._doer(item), item.domain, item.scope)
                    )
                )
            except PsosError:  # its folder is gone, say. The owner must hear that it did not run.
                self.agenda.items.save(item.but(state="ringing"))
        if fired:
            self.on_due(fired)
        with suppress(PsosError):  # upkeep is tried again, and must not lose the tasks that are opened
            self.scheduler.keep_up(now)
        return opened

    def _doer(self, item: Item) -> str:
        """Its own agent, unless that may not read health and the item is kept there."""
        return (
            self._reader(Scope(domains=(item.domain,)), item.agent) if item.domain == HEALTH else item.agent
        )

    def keep_time(self) -> None:
        """For as long as the host is open."""

        def work(tasks: list[Task]) -> None:
            for task in tasks:
                with suppress(PsosError):  # the task's record says why
                    self._tasks.resume(task.id, Watch())

        def poll() -> None:
            if opened := self.catch_up():
                threading.Thread(target=work, args=(opened,), name="scheduled tasks", daemon=True).start()
            self._continuity.keep_up()

        self.scheduler.start(poll)
