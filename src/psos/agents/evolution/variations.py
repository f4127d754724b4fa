"""The variants that code makes: of examples, and of parameters."""

from collections.abc import Sequence

from psos.agents.evolution.settings import Settings
from psos.agents.evolution.variant import Variant, failures
from psos.core.evaluation.case import Case
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate

TRIES = 4  # to find a case that makes an example


def example(lab: Laboratory, settings: Settings, parent: Candidate) -> Variant | None:
    """Shows it a case that it fails, done right."""
    failed, kept = failures(lab, parent), list(parent.genome.examples)
    for case in lab.chance.sample(failed, min(TRIES, len(failed))):
        if (worked := lab.example(parent.genome, case)) and worked not in kept:
            if len(standing := [e for e in kept if not e.is_precedent]) >= settings.most_examples:
                kept.remove(lab.chance.choice(standing))
            return Variant(parent.genome.but(examples=(*kept, worked)), "example", [parent], [case])
    return None


def precedents(lab: Laboratory, settings: Settings, parent: Candidate) -> Variant | None:
    """Keeps some cases that it fails, done right. Only requests like them have to be tried again."""
    failed = [case for case in failures(lab, parent) if case.id not in parent.taught]
    some = lab.chance.sample(failed, lab.chance.randint(min(1, len(failed)), len(failed)))
    return with_precedents(lab, parent, some)


def with_precedents(lab: Laboratory, parent: Candidate, cases: Sequence[Case]) -> Variant | None:
    kept, taught = list(parent.genome.examples), []
    room = lab.remit.most_precedents - sum(example.is_precedent for example in kept)
    for case in cases[:room]:
        if worked := lab.example(parent.genome, case):
            kept.append(worked.but(is_precedent=True))
            taught.append(case)
    return Variant(parent.genome.but(examples=tuple(kept)), "precedent", [parent], taught) if taught else None


def prune(lab: Laboratory, settings: Settings, parent: Candidate) -> Variant | None:
    if not (kept := list(parent.genome.examples)):
        return None
    del kept[lab.chance.randrange(len(kept))]
    return Variant(parent.genome.but(examples=tuple(kept)), "prune", [parent])


def revert(lab: Laboratory, parent: Candidate) -> Variant:
    """Its settings alone may be what gains. Trying them with the first prompt takes few model calls."""
    return Variant(lab.archive[0].genome.tuned_like(parent.genome), "revert", [parent])


def tune(lab: Laboratory, settings: Settings, parent: Candidate) -> Variant | None:
    """A move that has paid is tried again, twice as far. Else a few parameters move at random."""
    ranges, moved = lab.remit.parameters, dict(parent.genome.parameters)
    for before in (c for c in lab.archive if parent.gained > 0 and c.id in parent.parents[:1]):
        further = {
            p: ranges[p].nearest(3 * now - 2 * before.genome.parameters[p]) for p, now in moved.items()
        }
        if all(known.genome != parent.genome.but(parameters=further) for known in lab.archive):
            return Variant(parent.genome.but(parameters=further), "tune", [parent])
    for path in lab.chance.sample(list(ranges), min(len(ranges), lab.chance.choice((1, 1, 2, 3)))):
        spread = max(settings.step * (ranges[path].high - ranges[path].low), ranges[path].whole)
        moved[path] = ranges[path].nearest(lab.chance.gauss(moved[path], spread))
    return Variant(parent.genome.but(parameters=moved), "tune", [parent])
