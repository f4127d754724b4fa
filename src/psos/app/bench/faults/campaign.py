"""Runs the parts of the campaign, and says which this machine cannot stage."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from psos.app.bench.faults import clocks, crowd, damage, disks, kills, leaks
from psos.app.bench.faults.apart import SMALL_DISK, apart, walls
from psos.app.bench.faults.holdings import holdings
from psos.app.bench.faults.loan import lent
from psos.app.bench.faults.stage import Facts, Kit, Stage
from psos.app.bench.faults.tally import Tally
from psos.app.host import Host
from psos.core.effects import sandbox
from psos.errors import PsosError
from psos.progress import Watch

NEED_WALLS = ("full-disk", "read-only", "leaks")


@dataclass(frozen=True)
class Plan:
    parts: Sequence[str]
    kills: int
    rounds: int  # of the other faults
    seed: int = 0
    leaks_with_own_worker: bool = True  # or else the owner's does the models' work, and is not observed


def measure(owner: Host, plan: Plan, watch: Watch) -> dict[str, object]:
    if sys.platform == "win32":
        raise PsosError("The fault campaign needs a system with fork and SIGKILL.")
    no_walls = sandbox.unavailable()
    staged = [part for part in plan.parts if not (no_walls and part in NEED_WALLS)]
    report: dict[str, object] = dict.fromkeys(plan.parts, f"Not run, as it needs the sandbox. {no_walls}")
    with tempfile.TemporaryDirectory() as made:
        scratch = Path(made).resolve()
        with lent(owner.engine, scratch / "loan") as loan:
            kit = Kit.of(owner, loan, watch)
            if parts := [part for part in staged if part != "leaks"]:
                folder = scratch / "faults"
                work = partial(_faults, kit, folder, replace(plan, parts=parts))
                report |= apart(work, folder, [] if no_walls else walls(folder, kit.places.models), watch)
            if "leaks" in staged:
                report["leaks"] = _leaks(kit, scratch / "leaks", plan, watch)
    return report


def is_clean(report: object) -> bool:
    match report:
        case dict():
            return all(map(is_clean, report.values()))
        case Tally():
            return not report.faults
        case leaks.Report():
            can_fail = report.word_found_in_the_export and report.own_connection_counted
            return can_fail and not report.leaks and not report.network_uses
    return True  # it was not run, and says so


def _faults(kit: Kit, folder: Path, plan: Plan, watch: Watch) -> dict[str, object]:
    @cache
    def staged(place: Path) -> tuple[Stage, Facts]:
        stage = Stage(kit, place / "stage")
        return stage, holdings(stage)

    parts: dict[str, Callable[[Stage, Facts], object]] = {
        "kills": partial(kills.measure, kills=plan.kills, seed=plan.seed, watch=watch),
        "full-disk": partial(disks.full, rounds=plan.rounds, seed=plan.seed, watch=watch),
        "read-only": partial(disks.read_only, watch=watch),
        "damage": partial(damage.measure, rounds=plan.rounds, seed=plan.seed, watch=watch),
        "crowd": partial(crowd.measure, rounds=plan.rounds, watch=watch),
        "clocks": partial(clocks.measure, rounds=plan.rounds, seed=plan.seed, watch=watch),
    }
    report = {}
    with kit.economies():
        for part in plan.parts:
            stage, before = staged(folder / SMALL_DISK if part == "full-disk" else folder)
            report[part] = parts[part](stage, before)
            stage.close()  # the next part may fork
    return report


def _leaks(kit: Kit, folder: Path, plan: Plan, watch: Watch) -> object:
    kit = replace(kit, loan=None) if plan.leaks_with_own_worker else kit
    try:
        return apart(
            partial(leaks.measure, kit, folder, plan.seed), folder, walls(folder, kit.places.models), watch
        )
    except PsosError as error:  # it comes last, and must not cost the other parts' counts
        watch.check()
        return Tally(trials=1, failed=1, faults=[str(error)])
