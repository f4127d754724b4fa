import random
from itertools import combinations

import pytest

from psos.agents.evolution.race import raced
from psos.agents.evolution.search import quine
from psos.agents.evolution.settings import Settings
from psos.agents.evolution.skills import improving
from psos.agents.evolution.skills.registry import SKILLS
from psos.agents.evolution.variant import Variant, with_segment
from psos.app.improving.evolving import Wish
from psos.core.evaluation import descendants, practice
from psos.core.evaluation.case import Aspect, Attempt, Case, Partition
from psos.core.evaluation.casebook import SHARES, dealt
from psos.core.evaluation.descendants import halved, set_aside
from psos.core.evaluation.run import Candidate
from psos.core.release.genome import Genome
from psos.core.release.kernel import Approver
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.dossiers import Dossiers

BETTER = "Tell it to take care."


class Careless:
    """Stands in for marking. It gets the odd cases right only if its instructions tell it to take care."""

    def __init__(self):
        self.asked = []

    def attempt(self, door, given):
        self.asked.append(number := int(given["number"]))
        is_careful = "care" in door.release.programs["mark"].segments[0].text
        return Attempt(text="yes" if is_careful or not number % 2 else "no")

    def cases(self, door, chance, known):
        return (Case(skill="mark", given={"number": str(n)}, expected=["yes"]) for n in range(90))

    def guards(self):
        return [Case(skill="mark", given={"number": "-2"}, expected=["yes"], aspect=Aspect.FLAWED)]

    def example(self, door, case):
        return None


@pytest.fixture
def inner(monkeypatch, engine):
    """The model writes a useful variant only when it is asked in the better way."""
    run = engine.run

    def obliging(job, *rest):
        is_asked_well = hasattr(job, "prompt") and BETTER in job.prompt.messages[-1].text
        engine.replies["mutate"] = "Mark with great care." if is_asked_well else "Mark each answer."
        return run(job, *rest)

    monkeypatch.setattr(engine, "run", obliging)
    monkeypatch.setattr(descendants, "CALLS", 2)
    monkeypatch.setattr(improving, "INNER", ("mark",))
    monkeypatch.setitem(SKILLS, "mark", skill := Careless())
    return skill


def procedures(trials):
    shipped = Genome.of(trials.base, trials.remit)
    return shipped, with_segment(shipped, "describe", BETTER)


def bred(trials, procedure):
    """The merit, and what each variant gained."""
    door = descendants.Nursery(trials, procedure, first_case(trials), trials.rig)
    _, *tried = door.breed(SKILLS["mark"], improving.evolve)
    return door.merit, [(each.operator, each.gained) for each in tried]


def first_case(trials):
    return next(trials.skill.cases(None, random.Random(0), []))


def test_a_procedure_earns_the_fitness_of_its_best_descendant_on_unseen_cases(trials_of, inner):
    trials = trials_of("improve")
    shipped, better = (trials.mark(genome, first_case(trials)).right for genome in procedures(trials))
    assert 0 < shipped < better == pytest.approx(1)


def test_a_descendant_that_only_learned_its_cases_by_heart_earns_nothing(trials_of, inner, monkeypatch):
    trials = trials_of("improve")
    practised, _ = halved(set_aside(inner.cases(None, None, []), Partition.DEVELOPMENT), 0)
    attempt, known = inner.attempt, [case.given for case in practised]
    monkeypatch.setattr(
        inner, "attempt", lambda door, given: attempt(door, given) if given in known else Attempt()
    )
    merit, gains = bred(trials, procedures(trials)[1])
    assert merit == 0 and dict(gains)["quine"] > 0


def test_whoever_searches_second_gets_no_more_for_its_calls(trials_of, inner, monkeypatch):
    def attempt(door, given):
        door.choose("mark", {"question": given["number"], "key": "", "answer": ""}, ("yes", "no"))
        return careless(door, given)

    trials, careless = trials_of("improve"), inner.attempt
    monkeypatch.setattr(inner, "attempt", attempt)
    monkeypatch.setattr(descendants, "CALLS", 12)
    first, second = (bred(trials, procedures(trials)[0]) for _ in range(2))
    assert first[1] and first == second


@pytest.mark.parametrize("name", improving.INNER)
def test_inner_cases_serve_one_partition_and_none_judges_the_inner_skill(trials_of, name):
    trials = trials_of(name)
    door = trials.door(Genome.of(trials.base, trials.remit))
    cases = [case for case in trials.skill.cases(door, random.Random(0), []) if case]
    pools = [set_aside(cases, partition) for partition in SHARES]
    assert {dealt(case) for pool in pools for case in pool} == {Partition.DEVELOPMENT}
    halves = [halved(pool, seed) for pool in pools for seed in range(5)]
    assert min(len(half) for pair in halves for half in pair) >= 6
    for one, other in (*combinations(pools, 2), *halves):
        assert {case.group for case in one}.isdisjoint(case.group for case in other)


def test_a_procedure_whose_descendant_breaks_a_guard_fails_its_own(trials_of, inner, monkeypatch):
    def attempt(door, given):
        is_careful = "care" in door.release.programs["mark"].segments[0].text
        return Attempt(text="yes" if is_careful == (given["number"] != "0") else "no")

    guards = [Case(skill="mark", given={"number": str(n)}, expected=["yes"]) for n in range(3)]
    monkeypatch.setattr(inner, "attempt", attempt)
    monkeypatch.setattr(inner, "guards", lambda: guards)
    trials = trials_of("improve")
    assert [trials.mark(genome, trials.skill.guards()[0]).right for genome in procedures(trials)] == [1, 0]


def test_a_better_procedure_waits_for_the_owner_and_guides_the_next_run(host, inner, engine, monkeypatch):
    def search(lab):
        start = lab.archive[0]
        variant = Variant(with_segment(start.genome, "describe", BETTER), "describe", [start])
        raced(lab, Settings.of(lab.door()), variant, 1)

    monkeypatch.setattr(practice, "ENOUGH", dict.fromkeys(SHARES, 8))
    host.preferences.set("approve_prompts", True)
    run = host.evolving.start(Wish(skill="improve"), Watch(), search)
    assert run.state == "proposed", run.note
    version = host.ledger.lineage.versions.get(run.version)
    assert (host.ledger.kind(version), host.ledger.standing(version)) == ("procedure", "proposed")
    assert len(Dossiers(host.vault, Candidate).all()) == 2
    assert {case.skill for case in Dossiers(host.vault, Case).all()} == {"improve"}
    with pytest.raises(PsosError, match="Only the owner"):
        host.ledger.approve(version.id, Approver.POLICY)

    host.ledger.approve(version.id)
    later = host.evolving.start(Wish(skill="mark"), Watch(), lambda lab: quine(lab, lab.archive[0]))
    assert BETTER in engine.prompts("mutate")[-1].messages[-1].text and later.finalist
