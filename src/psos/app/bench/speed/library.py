"""How search, unlocking and memory fare as the library grows. Its passages and vectors are made up."""

import multiprocessing
import shutil
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from psos.app.bench.speed.library_stocking import EMBEDDER, TOP, Stock
from psos.app.bench.speed.library_synthetic import Question
from psos.app.bench.speed.row import Figure, Row
from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.progress import Watch
from psos.vault.keys import Keys
from psos.vault.library.library import Scope
from psos.vault.library.search import CANDIDATES
from psos.vault.library.vectors import Embedder
from psos.vault.sketches import Ids
from psos.vault.vault import DEFAULT_DOMAIN

PASSPHRASE = "nothing here is secret"
UNLOCKS = 3


@dataclass(frozen=True)
class Stocked:
    places: Places
    passages: int
    nearest: Ids  # to each question, by exact search


def measure(watch: Watch, small: int = 100_000, large: int = 1_000_000, questions: int = 100) -> list[Row]:
    """A million passages take about 3 GB in the temporary folder."""
    with TemporaryDirectory(prefix="psos-bench-") as folder:
        stock = Stock(questions)
        smaller, larger = _stocked(Path(folder), stock, (small, large), watch)
        watch.report("Searching")
        return [
            *_searching(smaller, larger, stock.questions),
            *_unlocking(smaller, stock.questions, "3 s at 100,000", "400 MB at 100,000"),
            *_unlocking(larger, stock.questions),
        ]


def _stocked(folder: Path, stock: Stock, sizes: Sequence[int], watch: Watch) -> list[Stocked]:
    """Each library grows from a copy of the one before."""
    libraries: list[Stocked] = []
    for number, passages in enumerate(sizes):
        places = Places(folder / str(number), folder / "models")
        if libraries:
            shutil.copytree(libraries[-1].places.home, places.home)
        else:
            create_vault(places, PASSPHRASE)
        with _unlocked(places) as host:
            stock.fill(host.vault.domain(DEFAULT_DOMAIN), passages, watch)
        libraries.append(Stocked(places, passages, stock.nearest))
    return libraries


def _searching(small: Stocked, large: Stocked, questions: Sequence[Question]) -> list[Row]:
    with ExitStack() as opened:
        hosts = [opened.enter_context(_unlocked(library.places)) for library in (small, large)]
        # In turns, so that whatever else the machine does falls on both. Each question is new to them.
        turns = [[_search(host, question) for host in hosts] for question in questions]
        less, more = zip(*turns[1:], strict=True)  # the first is timed with unlocking
        what, against = f"Search over {large.passages:,} passages", f"Over {small.passages:,}"
        return [
            Row.beside(what, "ms", more, against, less, "2 times at most, and under 150 ms"),
            _recall(hosts[0], small, questions),
            _recall(hosts[1], large, questions),
        ]


def _recall(host: Host, library: Stocked, questions: Sequence[Question]) -> Row:
    domain = host.vault.domain(DEFAULT_DOMAIN)
    vectors, shares = host.librarian.library.vectors(domain), []
    with domain.store.reading() as session:
        for question, nearest in zip(questions, library.nearest.tolist(), strict=True):
            found = vectors.nearest(session.connection(), EMBEDDER, question.vector, CANDIDATES, None)
            shares.append(len({*found[:TOP]} & {*nearest}) / TOP)
    mean = Figure(sum(shares) / len(shares), min(shares), max(shares), len(shares))
    return Row(
        f"Mean recall at {TOP} against exact search, {library.passages:,} passages", "", mean, target="0.95"
    )


def _unlocking(library: Stocked, questions: Sequence[Question], soon: str = "", small: str = "") -> list[Row]:
    seconds, megabytes = [], []
    for _ in range(UNLOCKS):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            took, held = fresh.submit(_first_search, library.places, questions[:30]).result()
        seconds.append(took)
        megabytes.append(held)
    return [
        Row.alone(
            f"From the passphrase to a first search, {library.passages:,} passages", "s", seconds, soon
        ),
        Row.alone(f"Memory without a model or window, {library.passages:,} passages", "MB", megabytes, small),
    ]


def _first_search(places: Places, questions: Sequence[Question]) -> tuple[float, float]:
    began = time.perf_counter()
    with _unlocked(places) as host:
        _search(host, questions[0])
        took = time.perf_counter() - began
        for question in questions[1:]:  # to fill the caches
            _search(host, question)
        return took, psutil.Process().memory_info().rss / 1e6


def _unlocked(places: Places) -> closing[Host]:
    return closing(Host(places, Keys.by_passphrase(places.home, PASSPHRASE)))


def _search(host: Host, question: Question) -> float:
    embedder, began = Embedder(EMBEDDER, lambda texts: question.vector[None]), time.perf_counter()
    host.librarian.library.search(question.text, Scope(), embedder, TOP)
    return 1000 * (time.perf_counter() - began)
