import pytest

from psos.agents.evolution import variations
from psos.agents.evolution.race import raced
from psos.agents.evolution.search import evolve
from psos.agents.evolution.settings import Settings
from psos.agents.evolution.skills.reasoning import Reasoning
from psos.core.evaluation.case import Case, Marked
from psos.core.evaluation.certifier import finalist_among
from psos.core.evaluation.fitness import preset_named
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate
from psos.core.release.genome import Genome
from psos.core.release.program import Example, Program
from psos.core.release.remit import MOST_PRECEDENTS

FENCE, LOG = "A {} m fence has a post every 2 m. How many posts?", "Saw a log into {} pieces, with what cuts?"


def precedent(task, reply="worked out"):
    return Example(given={"task": task}, reply=reply, is_precedent=True)


def test_a_request_is_shown_the_nearest_precedent_after_the_cached_prefix_and_others_none():
    bare = Program(version=1, segments=(), request="$task")
    examples = precedent(LOG.format(4), "3"), precedent(FENCE.format(8), "5"), precedent(FENCE[:-16], "?")
    program, like, unlike = bare.but(examples=examples), {"task": FENCE.format(30)}, {"task": "Who won?"}
    prompt = program.render("p", like)
    assert [m.text for m in prompt.messages[prompt.public :]] == [FENCE.format(8), "5", like["task"]]
    assert program.render("p", unlike) == bare.render("p", unlike)


def test_precedents_cost_model_calls_only_for_the_cases_that_are_shown_them(trials_of, engine):
    trials, engine.replies["reason"] = trials_of("reason", Reasoning()), "4-1=3. Answer: 3"
    tasks = [(FENCE.format(8), "5"), *((f"{LOG.format(4)} Try {n}.", "3") for n in range(11))]
    batch = [Case(skill="reason", given={"task": t}, expected=[key], worked="So.") for t, key in tasks]
    genome = Genome.of(trials.base, trials.remit)
    start = Candidate(genome=genome, operator="active").scored(
        [trials.mark(genome, case) for case in batch], trials.preset
    )
    lab = Laboratory(trials, trials.base, batch, [start], lambda candidate: candidate, 0)
    settings, calls = Settings.of(lab.door()), lab.calls
    child = raced(lab, settings, variations.precedents(lab, settings, start), 1)
    assert child.genome.examples[-1] == precedent(FENCE.format(8), "So.\nAnswer: 5")
    assert (child.tried, lab.calls - calls, child.taught) == (len(batch), 1, {batch[0].id})
    assert variations.precedents(lab, settings, child) is None


@pytest.mark.parametrize(
    ("count", "chars", "fits"),
    [(MOST_PRECEDENTS, 400, True), (MOST_PRECEDENTS + 1, 9, False), (1, 6000, False)],
)
def test_precedents_are_limited_in_number_and_each_in_size(trials_of, count, chars, fits):
    trials = trials_of("reason", Reasoning())
    genome = Genome.of(trials.base, trials.remit)
    grown = genome.but(examples=(*genome.examples, *[precedent("x" * chars)] * count))
    assert (not grown.trespasses(trials.base, trials.remit)) is fits


def test_variants_that_know_their_cases_by_heart_do_not_crowd_out_a_better_setting():
    plain = Genome(segments=(), examples=(), parameters={"bias": 0})
    tuned = Candidate(genome=plain.but(parameters={"bias": 1}), operator="tune", fitness=0.6)
    crammed = [
        Candidate(genome=plain.but(examples=(precedent(str(n)),)), operator="precedent", fitness=0.9)
        for n in range(5)
    ]

    def validate(genomes):
        return [
            [Marked(aspect="plain", right=genome == tuned.genome, declined=False, confidence=0.5)]
            for genome in (plain, *genomes)
        ]

    archive = [Candidate(genome=plain, operator="active", fitness=0.5), *crammed, tuned]
    assert finalist_among(archive, preset_named("equal"), validate) == tuned


@pytest.mark.parametrize("example", [precedent("1"), precedent("1").but(is_precedent=False)])
def test_words_that_no_other_case_bears_out_do_not_ride_along_with_a_setting(example):
    plain = Genome(segments=(), examples=(), parameters={"bias": 0})
    both = plain.but(examples=(example,), parameters={"bias": 1})
    archive = [Candidate(genome=g, operator="", fitness=f) for g, f in ((plain, 0.5), (both, 0.9))]

    def validating(helps):
        return lambda genomes: [
            [Marked(aspect="plain", right=helps(genome), declined=False, confidence=0.5)]
            for genome in (plain, *genomes)
        ]

    assert not finalist_among(archive, preset_named("equal"), validating(lambda g: g.parameters["bias"]))
    assert finalist_among(archive, preset_named("equal"), validating(lambda g: bool(g.examples)))


def test_a_skill_whose_cases_differ_by_a_word_keeps_no_precedent(trials_of):
    trials = trials_of("mark", Reasoning())
    genome = Genome.of(trials.base, trials.remit)
    grown = genome.but(examples=(genome.examples[0].but(is_precedent=True),))
    assert grown.trespasses(trials.base, trials.remit) == {"examples"}
    assert b"precedent" not in genome.canonical


def test_the_first_move_keeps_the_development_cases_that_there_was_no_time_to_try(trials_of):
    trials = trials_of("reason", Reasoning())
    tried, spare, hidden = (
        Case(skill="reason", given={"task": LOG.format(n)}, expected=["3"], worked="So.", state=state)
        for n, state in enumerate(("development", "development", "held out"))
    )
    genome = Genome.of(trials.base, trials.remit)
    start = Candidate(genome=genome, operator="active").scored([trials.mark(genome, tried)], trials.preset)
    evolve(lab := Laboratory(trials, trials.base, [tried], [start], lambda c: c, 0, [spare, hidden]), 1)
    assert lab.archive[1].taught == {tried.id, spare.id}
