"""One domain's file is damaged. That must be named, spare the others, and end when a copy is put back."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from psos.app.bench.faults.holdings import differences, holdings, unsound
from psos.app.bench.faults.stage import STOCKED, Facts, Stage
from psos.app.bench.faults.tally import Tally
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

Harm = Callable[[Path, random.Random], object]


def _overwrite(file: Path, at: int, chance: random.Random) -> None:
    with file.open("r+b") as opened:
        opened.seek(at)
        opened.write(chance.randbytes(64))


HARMS: dict[str, Harm] = {
    "deleted": lambda file, chance: file.unlink(),
    "emptied": lambda file, chance: file.write_bytes(b""),
    "cut short": lambda file, chance: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "overwritten at its start": lambda file, chance: _overwrite(file, 0, chance),
    "overwritten inside": lambda file, chance: _overwrite(
        file, chance.randrange(file.stat().st_size - 64), chance
    ),
}


def measure(stage: Stage, before: Facts, rounds: int, seed: int, watch: Watch) -> Tally:
    tally, chance = Tally(), random.Random(seed)
    harms = [*HARMS, *["overwritten inside"] * 8 * (rounds - 1)]
    for done, harm in enumerate(harms):
        watch.report("Damaged files", done, len(harms))
        domain = chance.choice(list(STOCKED))
        tally.count(f"The {domain} file {harm}", _trial(stage, before, domain, HARMS[harm], chance))
    return tally


def _trial(stage: Stage, before: Facts, domain: str, harm: Harm, chance: random.Random) -> Iterator[str]:
    stage.reset()
    file = stage.host.vault.domain(domain).store.path
    stage.close()
    copy = file.read_bytes()
    harm(file, chance)
    host = stage.host
    with suppress(PsosError):  # the work that comes upon the damage fails, but only that
        holdings(stage)
    with suppress(PsosError):
        host.librarian.search("euros", Scope(), 10, Watch())
    others = {subject: value for subject, value in before.items() if domain not in subject[1]}
    yield from differences(held := holdings(stage), others)
    if not host.librarian.search("euros", Scope(), 10, Watch()):
        yield "A search finds nothing in the other domains."
    for subject, value in held.items():
        if value != before[subject] and file.name not in str(value):
            yield f"The {subject[0]} “{subject[1]}” was given out altered."
    if held != before and not any(file.name in problem for problem in unsound(host)):
        yield "Something is lost, and no check names the file."
    stage.close()
    file.write_bytes(copy)
    for fault in (*unsound(stage.host), *differences(holdings(stage), before)):
        yield f"With its copy back: {fault}"
