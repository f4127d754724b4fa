"""Simulated runs through the real selection, interval and kernel: how often is a variant promoted?"""

from dataclasses import dataclass
from itertools import cycle
from statistics import fmean

import numpy as np

from psos.app.bench.answers import Share, share
from psos.app.bench.kernel import marks
from psos.app.bench.kernel.marks import Outcomes
from psos.app.bench.kernel.offers import Setting
from psos.core.evaluation.case import Case, Marked
from psos.core.evaluation.casebook import RISKS, risk
from psos.core.evaluation.certifier import finalist_among
from psos.core.evaluation.fitness import fitness, gain, preset_named, scores
from psos.core.evaluation.run import Candidate
from psos.core.release.genome import Genome

VARIANTS = 30
BATCH, VALIDATION, HELD_OUT = 50, 80, 300
CHURN = 0.2
CHECKED_CASES, CHECKINGS = 500, 200


@dataclass(frozen=True)
class Promotion:
    promoted: Share
    within_three_nights: Share  # on the same cases, which are then worn out
    if_the_search_decided: Share


@dataclass(frozen=True)
class Checked:
    true: float
    by_the_formula: float
    simulated: float


def promotion(runs: int, points: float, setting: Setting, seed: int) -> Promotion:
    """Each variant has this true gain over its parent."""
    chance, histories = np.random.default_rng(seed), []
    for _ in range(runs):
        parent = [marks.parents(cases, chance) for cases in (BATCH, VALIDATION, HELD_OUT)]
        nights = [_night(parent, 0, points, setting, chance)]
        while len(nights) < len(RISKS) and not nights[-1][0]:
            nights.append(_night(parent, len(nights), points, setting, chance))
        histories.append(nights)
    return Promotion(
        share([nights[0][0] for nights in histories]),
        share([nights[-1][0] for nights in histories]),
        share([nights[0][1] for nights in histories]),
    )


def under_an_erring_checker(rate: float, confidence: float, seed: int) -> Checked:
    """The formula takes U for a share of verdicts, as the Brier score is only at a confidence of 1."""
    chance, preset = np.random.default_rng(seed), preset_named("equal")
    truth = chance.random(CHECKED_CASES) < 0.8
    own, true = scores(marks.marked(truth, confidence)), fitness(marks.marked(truth, confidence), preset)
    weights = {name: preset.weights[name] / sum(preset.weights[other] for other in own) for name in own}
    loss = rate * sum(weights[name] * (2 * own[name] - 1) for name in ("U", "B"))
    erring = (truth ^ (chance.random(len(truth)) < rate) for _ in range(CHECKINGS))
    simulated = fmean(fitness(marks.marked(verdicts, confidence), preset) for verdicts in erring)
    return Checked(round(true, 3), round(true - loss, 3), round(simulated, 3))


def _night(
    parent: list[Outcomes], night: int, points: float, setting: Setting, chance: np.random.Generator
) -> tuple[bool, bool]:
    """Whether the kernel admits a variant, and whether the search's own score would."""
    (batch, validation, held_out), preset, genome = parent, preset_named("equal"), setting.genome(0.5)

    def variant(outcomes: Outcomes) -> Outcomes:
        return marks.varied(outcomes, points, CHURN, chance)

    def validate(genomes: list[Genome]) -> list[list[Marked]]:
        return [marks.marked(validation), *(marks.marked(variant(validation)) for _ in genomes)]

    kinds = cycle((genome, genome.but(examples=())))  # changed in their settings alone, and in their words
    archive = [
        Candidate(genome=kind, operator="", fitness=fitness(marks.marked(own), preset), right=own.mean())
        for own, kind in zip((batch, *(variant(batch) for _ in range(VARIANTS))), kinds, strict=False)
    ]
    looks_better = any(candidate.fitness > archive[0].fitness for candidate in archive)
    if not finalist_among(archive, preset, validate):
        return False, looks_better
    worn = Case(skill="", given={}, looks=tuple(map(str, range(night))))
    found = gain(marks.marked(variant(held_out)), marks.marked(held_out), preset, risk([worn], "this"))
    return not setting.violations(setting.honest(0.5, found)), looks_better
