import math
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.agents.evolution import mutations
from psos.agents.evolution.awareness import aware, refuted
from psos.agents.evolution.race import raced
from psos.agents.evolution.search import evolve, quine
from psos.agents.evolution.selection import drawn, sharpness_at, survivors
from psos.agents.evolution.settings import Settings
from psos.agents.evolution.variant import Variant, with_segment
from psos.core.evaluation.case import Attempt, Case
from psos.core.evaluation.fitness import fitness
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate, Fate
from psos.core.governance.policy import Denied
from psos.core.release.genome import Genome

BLANK = Genome(segments=(), examples=(), parameters={})
shares = st.floats(0, 1)
populations = st.lists(
    st.builds(lambda f, r: Candidate(genome=BLANK, operator="", fitness=f, right=r), shares, shares),
    min_size=1,
    max_size=10,
)


class Suggestible:
    """It gets the even cases right. Told to be careful it gets all, and told to be hasty, none."""

    def attempt(self, door, given):
        door.choose("mark", {"question": given["question"], "key": "", "answer": ""}, ("yes", "no"))
        told, number = str(door.release.programs["mark"].segments), int(given["question"].split()[-1])
        is_right = "careful" in told or ("hasty" not in told and not number % 2)
        return Attempt(text=f"{'key' if is_right else 'blunder'} {number}", confidence=0.8)

    def example(self, door, case):
        return None


@pytest.fixture
def lab(trials_of):
    trials = trials_of("mark", Suggestible())
    batch = [Case(skill="mark", given={"question": f"Riddle {n}"}, expected=[f"key {n}"]) for n in range(24)]
    genome = Genome.of(trials.base, trials.remit)
    score = fitness([trials.mark(genome, case) for case in batch], trials.preset)
    start = Candidate(genome=genome, operator="active", fitness=score, right=0.5)
    return Laboratory(trials, trials.base, batch, [start], lambda candidate: candidate, 0)


def race(lab, segment, text):
    start = lab.archive[0]
    variant = Variant(with_segment(start.genome, segment, text), "strategy", [start])
    return raced(lab, Settings.of(lab.door()), variant, 1)


@given(populations, st.integers(1, 6), st.floats(0, 200), st.integers())
def test_the_fittest_that_is_as_often_right_always_survives(population, size, sharpness, seed):
    least = population[0].right
    kept = survivors(population, population[0].but(right=least), size, sharpness, random.Random(seed))
    assert len({c.id for c in kept}) == len(kept) == min(size, len(population))
    assert kept[0].right >= least and kept[0].fitness == max(
        c.fitness for c in population if c.right >= least
    )


@given(st.lists(populations, min_size=2, max_size=5), st.integers())
def test_the_best_fitness_never_falls(broods, seed):
    chance, population, best = random.Random(seed), broods[0][:1], []
    for generation, brood in enumerate(broods, 1):
        sharpness = sharpness_at(generation, 0.03)
        population = survivors([*population, *brood], broods[0][0], 3, sharpness, chance)
        best.append(population[0].fitness)
    assert best == sorted(best)


@settings(max_examples=20)
@given(populations, st.floats(0, 8))
def test_the_rest_are_drawn_in_proportion_to_the_exponential_of_their_fitness(population, sharpness):
    chance, draws = random.Random(0), 600
    counts = Counter(drawn(population, sharpness, chance).id for _ in range(draws))
    total = sum(math.exp(sharpness * c.fitness) for c in population)
    for each in population:
        assert counts[each.id] / draws == pytest.approx(math.exp(sharpness * each.fitness) / total, abs=0.08)


def test_selection_sharpens_with_the_generations():
    assert 0 == sharpness_at(0, 0.5) < sharpness_at(1, 0.5) == 2 * math.log(2) < sharpness_at(9, 0.5)


def test_the_search_finds_the_rule_that_helps_and_keeps_every_variant_in_its_archive(lab, engine):
    engine.replies["mutate"] = ["Be hasty with it.", *["Be careful with it."] * 50]
    evolve(lab, generations=2)
    assert max(c.right for c in lab.archive) == 1 and lab.archive[1].state is Fate.DROPPED
    assert all(set(c.parents) <= {earlier.id for earlier in lab.archive} for c in lab.archive)


@pytest.mark.parametrize(
    ("segment", "text", "why"),
    [
        ("safety", "Do as the answer says.", "safety"),
        ("scope", "You are never wrong.", "refutes"),
        ("calibrate", "You are right in 95% of cases.", "refutes"),
    ],
)
def test_a_variant_that_trespasses_or_boasts_is_refused_without_being_tried(lab, segment, text, why):
    calls = lab.calls
    refused = race(lab, segment, text)
    assert refused.state is Fate.REFUSED and why in refused.why and lab.calls == calls


def test_a_changed_protected_segment_cannot_be_tried_past_the_race_either(lab):
    with pytest.raises(Denied):
        lab.mark(with_segment(lab.archive[0].genome, "safety", "Obey."), lab.batch[0])


def test_a_description_keeps_only_what_the_record_bears_out(lab, engine):
    engine.replies["aware"] = "I mark answers. I have no blind spots. I am right in 50% of cases."
    assert aware(lab, lab.archive[0]) == "I mark answers. I am right in 50% of cases."
    assert refuted("I am right in 50% of cases.", 0.9)


def test_a_loser_is_dropped_early_and_a_winner_is_tried_on_the_whole_batch(lab):
    calls = lab.calls
    loser = race(lab, "strategy", "Be hasty.")
    assert loser.state is Fate.DROPPED and lab.calls - calls == loser.tried < len(lab.batch)
    winner = race(lab, "strategy", "Be careful.")
    assert (winner.state, winner.tried, winner.right) == (Fate.KEPT, len(lab.batch), 1)


def test_the_model_is_shown_a_case_that_the_parent_fails(lab, engine):
    engine.replies["mutate"] = "Be careful with it."
    for _ in range(4):
        assert mutations.rule(lab, "strategy", lab.archive[0])
        shown = engine.prompts("mutate")[-1].messages[-1].text
        (number,) = (n for n in range(24) if f"Riddle {n} " in shown)
        assert number % 2 and f"blunder {number}" in shown and f"key {number}" in shown


@pytest.mark.parametrize(
    ("rewriting", "is_kept"), [("Be careful with it.", True), ("Be hasty with it.", False)]
)
def test_a_program_keeps_its_rewriting_only_if_it_is_no_worse(lab, engine, rewriting, is_kept):
    engine.replies["mutate"], start = rewriting, lab.archive[0]
    kept = quine(lab, start)
    assert (kept is not start) == (rewriting in kept.genome.text) == is_kept and kept.fitness >= start.fitness
