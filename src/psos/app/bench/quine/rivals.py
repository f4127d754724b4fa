"""Our search beside GEPA and random search, by their gain on fresh tasks for so many calls of the model."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from psos.agents.evolution.search import evolve
from psos.app.bench.quine.arena import Arena, arena
from psos.app.bench.trial import Replaying
from psos.app.host import Host
from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.case import Case
from psos.core.evaluation.fitness import gain
from psos.core.release.genome import Genome
from psos.errors import PsosError
from psos.progress import Watch

LEAST_CALLS = 80
BATCH, SEARCH = 0.25, 0.55  # shares of our calls, at which each stage ends
RIVALS_CASES = 8  # a rival scores a whole candidate on one in this many of its calls
SWEEP = 100  # tries of other settings, which take no model calls
METHOD = (
    "QuineBench's tasks, program and model for all three. Ours gets half the calls of the others. A call is "
    "any prompt that is new to that contestant. GEPA has its default settings, rewrites the instructions, "
    "and is told each task's worked solution. Random search draws an example and precedents, and keeps the "
    "best. Both then have their settings tuned, which takes no calls. Gain: in fitness over the static "
    "program on fresh tasks, with a paired 95% interval."
)


@dataclass(frozen=True)
class Result:
    model_calls: int
    gain: float
    gain_interval: tuple[float, float]


@dataclass(frozen=True)
class Report:
    tasks: int
    static_fitness: float
    results: dict[str, Result]
    method: str = METHOD


def measure(owner: Host, calls: int, tasks: int, seed: int, watch: Watch) -> Report:
    if not find_spec("gepa"):
        raise PsosError("This benchmark needs the gepa package: pip install 'personal-singularity[bench]'.")
    if calls < LEAST_CALLS:
        raise PsosError(f"Allow at least {LEAST_CALLS} calls.")
    from psos.app.bench.quine.with_gepa import optimised

    size = calls // RIVALS_CASES
    contestants: dict[str, Callable[[Arena], Genome]] = {
        "ours": lambda place: _ours(place, calls // 2),
        "gepa": lambda place: _tuned(place, optimised(place, calls, size), place.validation[:size]),
        "random": lambda place: _tuned(place, _at_random(place, calls, size), place.validation[:size]),
    }
    engine, results = Replaying(owner.engine), {}  # it saves time, and no contestant any calls
    for done, (name, search) in enumerate(contestants.items()):
        watch.report("Comparing searches", done, len(contestants))
        with arena(owner, watch, seed, tasks, engine=engine) as place:
            genome, used = search(place), place.calls
            marks, statics = (place.score(each, place.fresh) for each in (genome, place.static))
            found = gain(marks, statics, place.trials.preset)
            results[name] = Result(used, round(found.mean, 4), (round(found.low, 4), round(found.high, 4)))
    return Report(len(statics), round(place.fitness(statics), 4), results)


def _ours(place: Arena, calls: int) -> Genome:
    place.trials.allowance = allowance = Allowance(math.inf, lambda: place.calls, calls)
    lab = place.laboratory(BATCH)
    with allowance.until(SEARCH):
        evolve(lab)
    return place.chosen(lab.archive, 1)


def _at_random(place: Arena, calls: int, size: int) -> Genome:
    chance, trials, static = random.Random(place.seed), place.trials, place.static
    worked = [e for case in place.development if (e := trials.skill.example(trials.door(static), case))]
    scores = [(place.fitness(place.score(static, cases := place.validation[:size])), static)]
    while place.calls + size <= calls and len(scores) < calls:
        standing, *others = chance.sample(worked, chance.randint(1, len(worked)))
        precedents = (example.but(is_precedent=True) for example in others)
        genome = static.but(examples=(*static.examples, standing, *precedents))
        scores.append((place.fitness(place.score(genome, cases)), genome))
    return max(scores, key=lambda pair: pair[0])[1]


def _tuned(place: Arena, genome: Genome, cases: Sequence[Case]) -> Genome:
    """One setting at a time, on cases that it has been tried on already."""
    chance, ranges = random.Random(place.seed), place.trials.remit.parameters
    for path in chance.choices(list(ranges), k=SWEEP):
        value = ranges[path].nearest(chance.uniform(ranges[path].low, ranges[path].high))
        moved = genome.but(parameters=genome.parameters | {path: value})
        genome = max((genome, moved), key=lambda each: place.fitness(place.score(each, cases)))
    return genome
