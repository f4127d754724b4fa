"""How soon an edit in a watched folder is searchable."""

import random
import string
import time
from collections.abc import Callable
from pathlib import Path

from psos.app.bench.speed.row import Row
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

GIVE_UP_SECONDS = 60
ASK_EVERY_SECONDS = 0.05
IDLE_SECONDS = 10
METHOD = (
    "A throwaway vault watches a folder of made-up notes. Each change is timed from the end of the write "
    "until a search of the library by keyword, repeated every 50 ms, shows it. The idle figure is the whole "
    "host's CPU time over 10 s without a change."
)


def measure(owner: Host, files: int, rounds: int, seed: int, watch: Watch) -> list[Row]:
    dice = random.Random(seed)

    def word() -> str:
        return "".join(dice.choices(string.ascii_lowercase, k=12))

    with empty_bench(owner, watch) as (host, scratch):
        notes = [scratch / "notes" / str(number % 20) / f"{number}.txt" for number in range(files)]
        for note in notes:
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(f"A note on {word()} and {word()}.", encoding="utf-8")
        host.librarian.watching.watch(scratch / "notes", watch)
        host.follower.start()

        def timed(query: str, expected: list[Path]) -> float:
            def is_shown() -> bool:
                hits = host.librarian.library.search(query, Scope(), None, 5).hits
                return [hit.document.paths for hit in hits] == [(str(path),) for path in expected]

            return _seconds_until(is_shown, watch)

        times: dict[str, list[float]] = {
            "An edit": [],
            "A save by rename": [],
            "A move": [],
            "A deletion": [],
        }
        for done in range(rounds):
            watch.report("Changing files", done, rounds)
            note = notes[done % files]
            note.write_text(f"It now says {(said := word())}.", encoding="utf-8")
            times["An edit"].append(timed(said, [note]))
            (draft := note.with_suffix(".tmp")).write_text(f"And now {(said := word())}.", encoding="utf-8")
            draft.replace(note)
            times["A save by rename"].append(timed(said, [note]))
            moved = note.rename(scratch / "notes" / f"{word()}.txt")
            times["A move"].append(timed(said, [moved]))
            moved.unlink()
            times["A deletion"].append(timed(said, []))
        time.sleep(IDLE_SECONDS / 2)  # for the last embedding
        before = time.process_time()
        time.sleep(IDLE_SECONDS)
        idle = 100 * (time.process_time() - before) / IDLE_SECONDS
    return [
        *(Row.alone(f"{what}, among {files:,} files", "s", seconds, "5") for what, seconds in times.items()),
        Row.alone("Idle", "% of a core", [idle]),
    ]


def _seconds_until(is_done: Callable[[], bool], watch: Watch) -> float:
    began = time.perf_counter()
    while not is_done():
        watch.check()
        if time.perf_counter() - began > GIVE_UP_SECONDS:
            raise PsosError(f"A change was not followed within {GIVE_UP_SECONDS} s.")
        time.sleep(ASK_EVERY_SECONDS)
    return time.perf_counter() - began
