"""Evaluations per minute in evolution, beside one plain completion for each case."""

import math
import random
import time
from itertools import islice

from psos.app.bench.speed import bare
from psos.app.bench.speed.row import Row
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.app.improving.evolving import Wish
from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.door import TrialDoor
from psos.core.evaluation.fitness import preset_named
from psos.core.evaluation.trials import Trials
from psos.core.inference.jobs import Role
from psos.core.release.genome import Genome
from psos.core.release.program import Segment
from psos.core.release.remit import remit_of
from psos.progress import Watch

CASES = 24
METHOD = (
    f"A variant with a new instruction is tried on {CASES} cases that code makes, so nothing is recalled. "
    "The baseline gets the same prompt for each case, with the right sentence handed to it, and no judge."
)


def measure(owner: Host, watch: Watch) -> list[Row]:
    with empty_bench(owner, watch) as (host, _):
        return [_row(host, skill, watch) for skill in ("answer", "reason")]


def _row(host: Host, skill: str, watch: Watch) -> Row:
    watch.report(f"Evaluating {skill}")
    means, remit = host.evolving.means(host.evolving.open(Wish(skill), watch), watch), remit_of(skill)
    rig, base = means.rig, host.doors.releases.base
    door, names = TrialDoor(rig, base), set(base.programs[remit.program].names)
    made = (case for case in means.skill.cases(door, random.Random(0), []) if case)
    shown = ((case, case if names <= case.given.keys() else means.skill.example(door, case)) for case in made)
    cases, values = zip(*islice(((case, own.given) for case, own in shown if own), CASES), strict=True)
    shipped = Genome.of(base, remit)
    variant = shipped.but(segments=(Segment(name="trial", text="Be exact."), *shipped.segments))
    trials = Trials(rig, base, remit, means.skill, preset_named(remit.preset), Allowance(math.inf, lambda: 0))
    host.asking.warm_up(watch)
    began = time.perf_counter()
    trials.mark_all(variant, cases)
    ours = 60 * len(cases) / (time.perf_counter() - began)
    program = variant.applied(base, remit, "trial").programs[remit.program]
    prompts = [program.render(remit.program, given) for given in values]
    model = rig.lineup.model(Role.CHAT).path
    theirs = bare.apart(bare.completions_per_minute, model, rig.lineup.gpu, prompts, program.sampling())
    return Row.beside(
        f"Evaluations of the {skill} skill", "a minute", [ours], "One plain completion each", [theirs], "4"
    )
