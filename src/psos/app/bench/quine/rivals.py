"""Our search beside GEPA and random search, by their gain on fresh tasks for so many calls of the model."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

from psos.agents.evolution.search import evolve
from psos.app.bench.quine.arena import Arena, arena
from psos.app.bench.trial import Replaying
from psos.app.host import Host
from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.fitness import gain
from psos.core.release.genome import Genome
from psos.errors import PsosError
from psos.progress import Watch

LEAST_CALLS = 80
BATCH, SEARCH = 0.3, 0.7  # shares of our calls, at which each stage ends
RIVALS_CASES = 8  # a rival scores a whole candidate on one in this many of its calls
RANDOM_EXAMPLES = 2
METHOD = (
    "QuineBench's tasks, program and model for all three. Ours gets half the calls of the others. A call is "
    "any prompt that is new to that contestant. GEPA has its default settings, rewrites the instructions, "
    "and is told each task's worked solution. Random search draws examples and parameters, and keeps the "
    "best. Gain: in fitness over the static program on fresh tasks, with a paired 95% interval."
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

    contestants: dict[str, Callable[[Arena], Genome]] = {
        "ours": lambda place: _ours(place, calls // 2),
        "gepa": lambda place: optimised(place, calls, calls // RIVALS_CASES),
        "random": lambda place: _at_random(place, calls),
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


def _at_random(place: Arena, calls: int) -> Genome:
    chance, trials, static = random.Random(place.seed), place.trials, place.static
    batch, tried = place.development[: calls // RIVALS_CASES], [static]
    worked = [e for case in place.development if (e := trials.skill.example(trials.door(static), case))]
    while len(tried) < RIVALS_CASES:
        kept = chance.sample(static.examples, len(static.examples) - RANDOM_EXAMPLES)
        ranges = trials.remit.parameters
        parameters = {
            path: span.nearest(chance.uniform(span.low, span.high)) for path, span in ranges.items()
        }
        examples = (*kept, *chance.sample(worked, RANDOM_EXAMPLES))
        tried.append(static.but(examples=examples, parameters=parameters))
    return max(tried, key=lambda genome: place.fitness(place.score(genome, batch)))
