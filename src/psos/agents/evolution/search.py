"""The loop: make variants, try them, keep the best and sample the rest. It ends when its allowance does."""

from itertools import count

from psos.agents.evolution import mutations, variations
from psos.agents.evolution.awareness import aware
from psos.agents.evolution.race import raced
from psos.agents.evolution.selection import best, drawn, sharpness_at, survivors
from psos.agents.evolution.settings import Settings
from psos.agents.evolution.variant import Variant, failures, instructions
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate, Fate

MOST_CANDIDATES = 400
BARREN_GENERATIONS = 5  # in a row without a new variant, after which there is nothing left to try
BY_CODE = {
    "example": variations.example,
    "precedent": variations.precedents,
    "prune": variations.prune,
    "tune": variations.tune,
}


def evolve(lab: Laboratory, generations: int | None = None) -> None:
    """It goes on from the archive, so it can be stopped at any point."""
    settings, start = Settings.of(lab.door()), lab.archive[0]
    if len(lab.archive) == 1:
        # The cheapest move comes first, so that a short run has made it.
        _tried(lab, settings, variations.with_precedents(lab, start, [*failures(lab, start), *lab.spare]), 0)
        quine(lab, start)
    population = [candidate for candidate in lab.archive if candidate.state is Fate.KEPT]
    for generation in count(lab.archive[-1].generation + 1):
        is_barren = generation > lab.archive[-1].generation + BARREN_GENERATIONS
        if is_barren or len(lab.archive) >= MOST_CANDIDATES or generation > (generations or generation):
            return
        sharpness = sharpness_at(generation, settings.cooling)
        population = survivors(population, start, settings.population, sharpness, lab.chance)
        population[0] = _described(lab, population[0])
        _tried(lab, settings, variations.revert(lab, population[0]), generation)
        for turn in range(settings.offspring):
            parent = drawn((turn % 2 and _unaided(lab)) or population, sharpness, lab.chance)
            child = _tried(lab, settings, _varied(lab, settings, parent, population), generation)
            population += [child] if child and child.state is Fate.KEPT else []


def quine(lab: Laboratory, candidate: Candidate) -> Candidate:
    """The program rewrites itself. The rewriting is returned only if its fitness is no lower."""
    variant = mutations.describe(lab, candidate)
    child = _tried(lab, Settings.of(lab.door()), variant, candidate.generation)
    return child if child and child.state is Fate.KEPT and child.fitness >= candidate.fitness else candidate


def _unaided(lab: Laboratory) -> list[Candidate]:
    """Precedents win on the cases that they come from, so the best without any is given every second turn."""
    kept = [candidate for candidate in lab.archive if candidate.state is Fate.KEPT]
    plain = [candidate for candidate in kept if not candidate.genome.has_precedents]
    return [best(plain, lab.archive[0])] if 0 < len(plain) < len(kept) else []


def _tried(lab: Laboratory, settings: Settings, variant: Variant | None, generation: int) -> Candidate | None:
    if not variant or any(known.genome == variant.genome for known in lab.archive):
        return None
    return raced(lab, settings, variant, generation)


def _varied(
    lab: Laboratory, settings: Settings, parent: Candidate, population: list[Candidate]
) -> Variant | None:
    favoured = lab.preset.operators
    weights = [often * (settings.favour if name in favoured else 1) for name, often in settings.mix.items()]
    operator = lab.chance.choices(list(settings.mix), weights)[0]
    if operator in BY_CODE:
        return BY_CODE[operator](lab, settings, parent)
    if operator == "crossover":
        return mutations.crossover(lab, parent, lab.chance.choice(population))
    return (
        mutations.compress(lab, parent) if operator == "compress" else mutations.rule(lab, operator, parent)
    )


def _described(lab: Laboratory, elite: Candidate) -> Candidate:
    """Once for each wording, as a description costs as much as several cases."""
    same = (c for c in lab.archive if c.description and instructions(c.genome) == instructions(elite.genome))
    if earlier := next(same, None):
        return elite.but(description=earlier.description)
    return lab.record(elite.but(description=aware(lab, elite) or "Nothing that it said of itself held."))
