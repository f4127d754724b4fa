"""What an owner does each day, in a vault of the usual size and in one ten times as large."""

import secrets
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from psos.app.bench.speed.growth_stock import Stock
from psos.app.bench.speed.row import Row
from psos.app.bench.trial import Replaying
from psos.app.bench.workbench import empty_bench
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.app.tasks import Brief
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.learning.card import Occasion
from psos.core.learning.course import Course
from psos.core.learning.recall import Grade
from psos.core.process.account import Way
from psos.core.tasks.task import State, Task
from psos.errors import PsosError
from psos.progress import Watch

RUNS, TIMES, LISTED = 5, 10, 200
LEASE = "The flat is let for two years.\n\nThe monthly rent is 940 euros.\n"
QUESTION = "What is the monthly rent?"
METHOD = (
    "The host's processor time and, in a run of its own, the most memory that Python and NumPy take for the "
    "job. No model's time counts: a first run is left out, and its model calls are replayed. The usual vault "
    "has a year's use: 500 documents of one passage with random vectors, 200 chats of 10 turns, 2,000 cards, "
    "200 tasks and 20,000 audit records. The larger has ten years'. Nothing is drawn."
)


@dataclass(frozen=True)
class Size:
    documents: int = 500
    chats: int = 200
    cards: int = 2000
    tasks: int = 200
    audit_records: int = 20_000


@dataclass(frozen=True)
class Cost:
    milliseconds: list[float]
    megabytes: float


class Day:
    def __init__(self, host: Host, scratch: Path, watch: Watch) -> None:
        self.host, self._scratch, self._watch = host, scratch, watch.quiet()
        (lease := scratch / "lease.txt").write_text(LEASE, encoding="utf-8")
        host.librarian.add([lease], watch)
        host.librarian.embed(watch)
        (self._lease,) = host.librarian.library.documents()
        self._course = host.courses.add(Course(name="Cards", origin="anki"))
        self._done = self._task()

    def stock(self, size: Size, years: int, watch: Watch) -> None:
        stock = Stock(self.host, days=365 * years)
        stock.documents(size.documents * years, watch)
        watch.report("Storing chats, cards, tasks and audit records")
        for _ in range(size.chats * years):
            stock.chat(10, self._lease, Setup())
        stock.cards(size.cards * years, self._course)
        stock.tasks(size.tasks * years, self._done)
        stock.audit_records(size.audit_records * years)

    def jobs(self) -> dict[str, Callable[[], object]]:
        host, watch = self.host, self._watch
        return {
            "Today": host.today.look,
            "A question in a chat": lambda: host.conversations.say(None, QUESTION, Setup(), watch),
            "The list of chats": lambda: host.conversations.find("", LISTED),
            "A search through every chat": lambda: host.conversations.find("zebra", LISTED),
            "The list of all documents": host.librarian.library.documents,
            "Activity": lambda: (host.tasks.recent(LISTED), host.audit.latest(300)),
            "The Agents page, and one agent": self._agents,
            "A first card and the next": self._cards,
            "A task": self._task,
            "A task with a handoff": lambda: self._task(", then review how you did it"),
            "An audit of a task": lambda: host.reviews.write(Way.AUDIT, self._done.id, watch),
            "The daily check of the whole audit log": host.audit.verify,
        }

    def _agents(self) -> object:
        host = self.host
        return (
            host.family.members(),
            host.dashboards.of(DEFAULT_AGENT),
            host.introspection.model(DEFAULT_AGENT),
        )

    def _cards(self) -> None:
        sittings = self.host.school.sittings
        scene = sittings.begin(self._course, Occasion.PRACTICE, self._watch, more=True)
        sittings.show(scene.sitting)
        sittings.grade(scene.sitting, Grade.GOOD, self._watch)

    def _task(self, sequel: str = "") -> Task:
        (folder := self._scratch / secrets.token_hex(4)).mkdir()
        (folder / "a.txt").write_text("words\n", encoding="utf-8")
        task = self.host.tasks.start(f"Copy a.txt to b.txt{sequel}", Brief(str(folder)), self._watch)
        if task.state is not State.DONE:
            raise PsosError(f"The benchmark's task was not done. {task.summary}")
        return task


def measure(owner: Host, watch: Watch, size: Size = Size(), runs: int = RUNS) -> list[Row]:
    engine = Replaying(owner.engine)
    usual, large = (_costs(owner, engine, size, years, runs, watch) for years in (1, TIMES))
    against = "At the usual size"
    return [
        row
        for name, cost in large.items()
        for what in [f"{name}, at {TIMES} times the usual size"]
        for row in (
            Row.beside(what, "ms", cost.milliseconds, against, usual[name].milliseconds),
            Row.beside(f"{what}: memory", "MB", [cost.megabytes], against, [usual[name].megabytes]),
        )
    ]


def _costs(
    owner: Host, engine: Replaying, size: Size, years: int, runs: int, watch: Watch
) -> dict[str, Cost]:
    with empty_bench(owner, watch, engine) as (host, scratch):
        day = Day(host, scratch, watch)
        day.stock(size, years, watch)
        watch.report("Timing a day's use")
        costs, keys = {name: _cost(job, runs) for name, job in day.jobs().items()}, host.vault.keys.lend()
        host.close()
        unlocking = _cost(lambda: Host(host.places, keys, engine).close(), runs)
        return {"Opening and sealing the vault, once its key is known": unlocking} | costs


def _cost(job: Callable[[], object], runs: int) -> Cost:
    job()
    milliseconds = []
    for _ in range(runs):
        began = time.process_time()
        job()
        milliseconds.append(max(0.01, (time.process_time() - began) * 1000))  # some clocks are coarse
    tracemalloc.start()
    try:
        job()
        return Cost(milliseconds, tracemalloc.get_traced_memory()[1] / 1e6)
    finally:
        tracemalloc.stop()
