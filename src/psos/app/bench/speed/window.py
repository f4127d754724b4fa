"""The real window, off the screen and in a process of its own: its stalls, its idling and its streaming."""

import multiprocessing
import os
import secrets
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from psos.app.bench.speed.growth_stock import Stock
from psos.app.bench.speed.row import Row
from psos.app.bench.workbench import empty_bench
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.app.places import Places
from psos.progress import Watch

if TYPE_CHECKING:
    from psos.app.bench.speed.window_driver import Driver

T = TypeVar("T")
MESSAGE = "Write a long guide to growing tomatoes, with headings and lists."
STALL = "50 ms at most"
METHOD = (
    "The real window, drawn off the screen, with the active models and a throwaway vault. A stall is the "
    "longest time between two beats of a 2 ms timer on the UI thread. Indexing adds a folder of 2,000 notes "
    "with the Library in sight, and evolution has Improve in sight, each for up to 20 s. The chat has 2,000 "
    "messages, with quotes, Markdown and code. It is opened, scrolled up for 10 s, and replied in."
)


@dataclass(frozen=True)
class Plan:
    files: int = 2000
    messages: int = 2000
    seconds: float = 20  # of each situation
    words: int = 40  # of the reply in the long chat


@dataclass(frozen=True)
class Way:
    """Into a throwaway vault."""

    places: Places
    passphrase: str
    notes: Path


def measure(owner: Host, watch: Watch, plan: Plan = Plan()) -> list[Row]:
    with empty_bench(owner, watch) as (host, scratch):
        way = stocked(host, scratch, plan, watch)
        watch.report("Using the window")
        return _apart(way, situations, plan)


def tokens_per_second(
    owner: Host, watch: Watch, message: str = MESSAGE, tokens: int = 100, runs: int = 3
) -> list[float]:
    """Of a reply in free chat, through a worker of its own and the window. It is stopped after `tokens`."""
    with empty_bench(owner, watch) as (host, scratch):
        watch.report("Streaming through the window")
        return _apart(_sealed(host, scratch), _streams, message, tokens, runs)


def stocked(host: Host, scratch: Path, plan: Plan, watch: Watch) -> Way:
    stock, notes = Stock(host), scratch / "notes"
    notes.mkdir()
    for number in range(plan.files):
        (notes / f"note {number}.txt").write_text(stock.prose(6), encoding="utf-8")
    stock.documents(1, watch)
    stock.chat(plan.messages // 2, host.librarian.library.documents()[0], Setup(general=True))
    return _sealed(host, notes)


def situations(driver: "Driver", way: Way, plan: Plan) -> list[Row]:
    from psos.app.bench.speed import window_scenes as scenes

    share, megabytes = scenes.idling(plan.seconds)
    gaps = {
        f"a chat of {plan.messages:,} messages": scenes.long_chat(
            driver, MESSAGE, plan.seconds / 2, plan.words
        ),
        "indexing": scenes.indexing(driver, way.notes, plan.seconds),
        "evolution": scenes.evolution(driver, plan.seconds),
    }
    return [
        *(Row.alone(f"Longest stall during {what}", "ms", [max(ms)], STALL) for what, ms in gaps.items()),
        Row.alone("Idle CPU of the window's process", "% of a core", [share], "under 1%"),
        Row.alone("Memory of the window's process, with an empty library", "MB", [megabytes]),
    ]


def _streams(driver: "Driver", way: Way, message: str, tokens: int, runs: int) -> list[float]:
    from psos.app.bench.speed.window_scenes import streaming

    return [streaming(driver, message, tokens) for _ in range(runs)]


def _sealed(host: Host, notes: Path) -> Way:
    host.preferences.set("idle_minutes", 0)
    host.security.change_passphrase(passphrase := secrets.token_hex())
    host.close()
    return Way(host.places, passphrase, notes)


def _apart(way: Way, scene: Callable[..., T], *arguments: object) -> T:
    """Qt needs a main thread, and the host that runs the benchmark may have a window already."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_in_a_window, way, scene, *arguments).result()


def _in_a_window(way: Way, scene: Callable[..., T], *arguments: object) -> T:
    from psos.app.bench.speed.window_driver import Driver
    from psos.app.ui.start import prepared_application
    from psos.app.ui.window import Window

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    prepared_application()
    with closing(Window(way.places)) as window:
        return scene(Driver(window, way.passphrase), way, *arguments)
