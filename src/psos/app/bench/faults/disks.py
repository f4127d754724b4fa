"""A disk that really fills up, and folders that really cannot be written to."""

import random
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from psos.app.bench.faults.holdings import differences, holdings
from psos.app.bench.faults.recovery import Word, perform, recover
from psos.app.bench.faults.stage import Facts, Stage
from psos.app.bench.faults.tally import Tally
from psos.app.bench.faults.workloads import WORKLOADS, Step, Workload
from psos.errors import explain
from psos.progress import Watch
from psos.vault.reserve import RESERVE_FILE

FULL = ("disk is full", "disk full", "No space left")
CLOSED = ("cannot be written to", "Permission denied")
WHILE_OPEN = ("indexing", "chat", "activation", "passphrase")
PAGE_BYTES, MOST_ROOM_PAGES = 4096, 64


def full(stage: Stage, before: Facts, rounds: int, seed: int, watch: Watch) -> Tally:
    """The stage must be alone on a small disk. A trial is work that was refused for want of room."""
    tally, chance = Tally(), random.Random(seed)
    for done, (name, workload) in enumerate([*WORKLOADS.items()] * rounds):
        watch.report("A full disk", done, len(WORKLOADS) * rounds)
        pages = chance.randrange(MOST_ROOM_PAGES)
        while True:
            stage.reset()
            workload.prepare(stage)
            if name == "migration":  # which the reserve would see through
                (stage.places.home / RESERVE_FILE).unlink()
            with _filled(stage.folder / "ballast", pages * PAGE_BYTES):
                words, message = _attempt(stage, workload)
                if message or not pages:
                    faults = _when_full(stage, before, workload, words, message, tally)
                    tally.count(f"In {name}, with room for {pages} pages", faults)
                    break
            pages //= 2
    return tally


def read_only(stage: Stage, before: Facts, watch: Watch) -> Tally:
    """For a process that lacks root's rights."""
    tally = Tally()
    cases = [
        (
            "The vault, before it is opened",
            stage.places.home,
            Workload([Step(Stage.open)], lambda stage: None),
        ),
        ("The vault, before a migration", stage.places.home, WORKLOADS["migration"]),
        *((f"The open vault, in {name}", stage.places.home, WORKLOADS[name]) for name in WHILE_OPEN),
        ("A task's folder", stage.workspace, WORKLOADS["tasks"]),
        ("The backup's drive", stage.backup.parent, WORKLOADS["backup"]),
    ]
    for done, (case, folder, workload) in enumerate(cases):
        watch.report("Read-only folders", done, len(cases))
        stage.reset()
        workload.prepare(stage)
        with _closed(folder):
            words, message = _attempt(stage, workload)
            stage.close()
        tally.count(case, _when_closed(stage, before, workload, words, message, tally))
    return tally


def _attempt(stage: Stage, workload: Workload) -> tuple[list[Word], str]:
    words: list[Word] = []
    try:
        perform(stage, workload.steps, words.append)
    except Exception as error:
        return words, explain(error)
    return words, ""


def _when_full(
    stage: Stage, before: Facts, workload: Workload, words: list[Word], message: str, tally: Tally
) -> Iterator[str]:
    """The vault must open even before the owner has made room, unless it must first be copied to migrate."""
    yield from tally.hear(message, *FULL)
    stage.close()
    with _filled(stage.folder / "more ballast", 0):
        stocked = {subject: value for subject, value in before.items() if subject[0] == "original"}
        yield from differences(holdings(stage), stocked) if workload is not WORKLOADS["migration"] else ()
        stage.close()
    (stage.folder / "ballast").unlink()
    yield from recover(stage, before, workload, words, was_refused=True)


def _when_closed(
    stage: Stage, before: Facts, workload: Workload, words: list[Word], message: str, tally: Tally
) -> Iterator[str]:
    yield from tally.hear(message, *CLOSED)
    yield from recover(stage, before, workload, words, was_refused=True)


@contextmanager
def _filled(ballast: Path, room: int) -> Iterator[None]:
    try:
        ballast.write_bytes(bytes(max(0, shutil.disk_usage(ballast.parent).free - room)))
        yield
    finally:
        ballast.unlink(missing_ok=True)


@contextmanager
def _closed(folder: Path) -> Iterator[None]:
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path in filter(Path.exists, modes):
            path.chmod(modes[path])
