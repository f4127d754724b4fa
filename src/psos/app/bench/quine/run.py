"""One run of the benchmark. The static program goes first, which shows what time the evolved one needs."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from psos.agents.evolution.search import evolve
from psos.agents.evolution.skills import reasoning_tasks
from psos.app.bench.quine import parts, public, report
from psos.app.bench.quine.arena import Arena, arena
from psos.app.host import Host
from psos.app.improving.evolving import MOST_MINUTES
from psos.core.evaluation.case import Case
from psos.core.evaluation.practice import LEAST_CASES
from psos.core.release.genome import Genome
from psos.errors import PsosError
from psos.progress import Watch

GAIN, OTHERS = "gain", "others"
OTHER_TASKS = 0.3  # of other kinds, for each fresh one
PILOT_PROGRAMS, PILOT_GENERATIONS = 10, 20
# Shares of the time. The rest of it is for a reply that is under way, and for closing the vault.
USABLE, STATIC = 0.97, 0.33
SEARCHING, BATCH = 0.6, 0.4  # of the time between the two programs' tests, and of the search
SLOWER = 1.3  # than the static program, an evolved one may be
Test = Callable[[Genome, float], Any]


@dataclass(frozen=True)
class Plan:
    minutes: float = 45
    seed: int = 0
    tasks: int = 100
    pilot: bool = False
    data: Path | None = None
    parts: Sequence[str] = (GAIN,)
    part_tasks: int = 40


def measure(owner: Host, plan: Plan, watch: Watch) -> report.Report:
    if not 0 < plan.minutes <= MOST_MINUTES:
        raise PsosError(f"A run takes more than 0 and up to {MOST_MINUTES:,} minutes.")
    if "M" in plan.parts and not plan.data:
        raise PsosError("Part M needs --data, the folder with the public sets.")
    known = public.cases(plan.data, plan.part_tasks, plan.seed) if plan.data and "M" in plan.parts else []
    seconds = math.inf if plan.pilot else 60 * plan.minutes * USABLE
    with arena(owner, watch, plan.seed, plan.tasks, seconds) as place:
        tests, allowance, evolves = _tests(place, plan, known), place.trials.allowance, GAIN in plan.parts
        _announce(place, "Trying the static program")
        found = {"static": _tested(place, tests, place.static, STATIC if evolves else 1)}
        compared, search, genome = {}, None, None
        if evolves:
            genome, search = _evolved(place, plan.pilot, 1 - SLOWER * allowance.share)
            _announce(place, "Trying the evolved program")
            for name, cases in ((GAIN, place.fresh), (OTHERS, _others(plan))):
                statics = found["static"].pop(name)
                compared[name] = report.compared(statics, place.score(genome, cases[: len(statics)], 1))
                del tests[name]
            found["evolved"] = _tested(place, tests, genome, 1)
        return report.Report(
            seed=plan.seed,
            fresh=compared.get(GAIN),
            other_kinds=compared.get(OTHERS),
            search=search,
            parts={part: {program: each[part] for program, each in found.items()} for part in tests},
            hypotheses=report.hypotheses(compared.get(GAIN), search, found["static"].get("G")),
            model_calls=place.calls,
            minutes=round(allowance.seconds_spent / 60, 1),
            program=genome.text if genome else None,
        )


def _tests(place: Arena, plan: Plan, known: Sequence[Case]) -> dict[str, Test]:
    """The fresh tasks come last, to have the time that the others leave."""
    claims, gaps = (
        list(islice(parts.claims(plan.seed), plan.part_tasks)),
        parts.gaps(plan.seed, plan.part_tasks),
    )
    tests: dict[str, Test] = {
        "R": lambda genome, until: parts.reproduction(place, genome, until),
        "H": lambda genome, until: parts.humility(place, genome, claims, until),
        "G": lambda genome, until: parts.grounding(place, genome, gaps, until),
        "M": lambda genome, until: parts.scored(place.score(genome, known, until)),
        OTHERS: lambda genome, until: place.score(genome, _others(plan), until),
        GAIN: lambda genome, until: place.score(genome, place.fresh, until),
    }
    return {part: test for part, test in tests.items() if (GAIN if part == OTHERS else part) in plan.parts}


def _others(plan: Plan) -> list[Case]:
    made = reasoning_tasks.cases(random.Random(f"{plan.seed} {OTHERS}"), unpractised=True)
    return list(islice(made, round(OTHER_TASKS * plan.tasks)))


def _tested(place: Arena, tests: dict[str, Test], genome: Genome, until: float) -> dict[str, Any]:
    allowance, found = place.trials.allowance, {}
    with allowance.until(until):
        for done, (part, test) in enumerate(tests.items()):
            found[part] = test(genome, allowance.after(1 / (len(tests) - done)))
    return found


def _evolved(place: Arena, is_pilot: bool, until: float) -> tuple[Genome, report.Search]:
    allowance, calls = place.trials.allowance, place.calls
    if is_pilot:
        settings: dict[str, Any] = place.procedure.settings
        sizes = {
            "evolution": settings["evolution"] | {"population": PILOT_PROGRAMS, "offspring": PILOT_PROGRAMS}
        }
        place = replace(
            place, procedure=place.procedure.amended("pilot", place.procedure.programs, settings | sizes)
        )
    start, searching = allowance.share, SEARCHING * (until - allowance.share)
    _announce(place, "Searching")
    lab = place.laboratory(start + BATCH * searching)
    if len(lab.batch) >= LEAST_CASES:
        with allowance.until(start + searching):
            evolve(lab, PILOT_GENERATIONS if is_pilot else None)
    _announce(place, "Choosing a finalist")
    genome = place.chosen(lab.archive, until)
    return genome, report.summarised(lab.archive, place.calls - calls)


def _announce(place: Arena, stage: str) -> None:
    watch, allowance = place.trials.rig.lineup.watch, place.trials.allowance
    place.trials.between = lambda: watch.report(stage, round(1000 * min(1, allowance.share)), 1000)
