"""Tries one variant, and gives up on it as soon as it is both costly and behind."""

from itertools import chain, zip_longest

from psos.agents.evolution.awareness import refuted
from psos.agents.evolution.settings import Settings
from psos.agents.evolution.variant import Variant, failures, instructions
from psos.core.evaluation.case import Case
from psos.core.evaluation.fitness import difference
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate, Fate

DOUBT = 2  # a prediction counts this many imagined tries that gained nothing


def raced(lab: Laboratory, settings: Settings, variant: Variant, generation: int) -> Candidate:
    parent, genome = variant.parents[0], variant.genome
    candidate = Candidate(
        genome=genome,
        sources=variant.sources,
        taught=variant.taught,
        parents=tuple(each.id for each in variant.parents),
        operator=variant.operator,
        generation=generation,
        predicted=_predicted(lab, variant.operator),
    )
    if why := _refusal(lab, variant):
        return lab.record(candidate.but(state=Fate.REFUSED, why=why))
    order, size, calls = _telling_first(lab, settings, parent), 2 * settings.first_cases, lab.calls
    while True:
        marks, theirs = (lab.mark_all(each, order[:size]) for each in (genome, parent.genome))
        ahead = difference(marks, theirs, lab.preset)
        if size >= len(order):
            return lab.record(candidate.scored(marks, lab.preset).but(gained=ahead))
        is_costly = lab.calls - calls > size / 4
        if is_costly and sum(mark.right for mark in marks) <= sum(mark.right for mark in theirs):
            why = f"It got no more right than its parent, of {size} cases."
            gained = min(0, ahead) * size / len(order)
            return lab.record(candidate.but(state=Fate.DROPPED, why=why, gained=gained, tried=size))
        size *= 2


def _refusal(lab: Laboratory, variant: Variant) -> str:
    if parts := lab.trespasses(variant.genome):
        return f"It changes what it may not: {', '.join(sorted(parts))}."
    if claims := refuted(instructions(variant.genome), variant.parents[0].right):
        return f"It claims what its record refutes: “{claims[0]}”"
    return ""


def _predicted(lab: Laboratory, operator: str) -> float:
    gains = [c.gained for c in lab.archive if c.operator == operator and c.state is not Fate.REFUSED]
    return sum(gains) / (len(gains) + DOUBT)


def _telling_first(lab: Laboratory, settings: Settings, parent: Candidate) -> list[Case]:
    """Failures and successes take turns at the start. The rest is shuffled, so it can show a loss."""
    failed = {case.id for case in failures(lab, parent)}
    cases = lab.chance.sample(lab.batch, len(lab.batch))
    sides = ([c for c in cases if (c.id in failed) is side][: settings.first_cases] for side in (True, False))
    first = [case for case in chain.from_iterable(zip_longest(*sides)) if case]
    return list({case.id: case for case in (*first, *cases)}.values())
