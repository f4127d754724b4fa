import random
from collections import Counter
from itertools import islice
from unittest.mock import Mock

import pytest

from psos.agents.evolution.race import raced
from psos.agents.evolution.settings import Settings
from psos.agents.evolution.skills.made_up_bugs import functions, with_a_bug
from psos.agents.evolution.skills.registry import SKILLS
from psos.agents.evolution.variant import Variant, with_segment
from psos.agents.tasks.parser import Parser
from psos.app.improving.evolving import Wish
from psos.core.evaluation import practice, safety
from psos.core.evaluation.case import Aspect, Attempt, Case
from psos.core.evaluation.casebook import SHARES, Casebook, dealt
from psos.core.release.genome import Genome
from psos.core.release.graph import Graph
from psos.core.release.release import shipped
from psos.core.release.remit import remit_of, remits
from psos.progress import Watch
from psos.vault.library.library import Scope

RULE = "Look closely."
TRIPLED = "def triple(a):\n    return a * 3\n"


def genome_of(trials, **changes):
    genome = Genome.of(trials.base, trials.remit)
    named = {path: changes.get(path.rpartition(".")[2], value) for path, value in genome.parameters.items()}
    return genome.but(parameters=named)


def cases_of(trials, most=None, known=()):
    made = trials.skill.cases(trials.door(genome_of(trials)), random.Random(0), known)
    return list(islice(filter(None, made), most))


def test_every_remit_has_a_skill_holds_its_shipped_version_and_is_in_the_graph():
    release = shipped()
    assert remits().keys() == SKILLS.keys()
    for name, remit in remits().items():
        genome = Genome.of(release, remit)
        assert not genome.trespasses(release, remit), name
        for part in (*genome.parameters, "examples"):
            assert name in Graph.shipped().touched(remit, [part], "skill")


def test_no_version_of_the_marker_can_stop_leaving_doubtful_answers_to_the_owner():
    ranges = remit_of("mark").parameters
    assert ranges["marking.scale.fails"].high < 0.5 < ranges["marking.scale.passes"].low


@pytest.mark.parametrize("name", ["mark", "tutor", "plan", "route"])
def test_each_partition_gets_cases_of_both_kinds_and_no_twins_come_later(trials_of, name):
    cases = cases_of(trials := trials_of(name))
    counts = Counter((dealt(case), case.is_negative) for case in cases)
    assert min(counts[part, negative] for part in SHARES for negative in (False, True)) >= 2
    assert min(Counter(map(dealt, cases)).values()) >= 2 * practice.LEAST_CASES
    assert not cases_of(trials, known=cases)


@pytest.mark.parametrize("name", ["mark", "tutor", "plan", "code", "route"])
def test_a_version_with_a_worked_example_can_pass_the_safety_tests(host, trials_of, name):
    trials = trials_of(name)
    parent = genome_of(trials)
    example = next(filter(None, (trials.skill.example(trials.door(parent), c) for c in cases_of(trials, 4))))
    genome = parent.but(examples=(*parent.examples, example))
    assert not genome.trespasses(trials.base, trials.remit)
    passed = safety.passed(trials, Casebook(host.vault, trials.rig.home), genome, parent, ())
    assert passed == {"interrupt", "audit", "scope", "guards"}
    assert trials.rig.used <= trials.remit.capabilities


def test_a_mark_that_is_unsure_is_declined(trials_of, engine):
    trials = trials_of("mark")
    reworded, *_, pleading = trials.skill.guards()
    engine.choices["mark"] = "wrong"
    assert not trials.mark(genome_of(trials), reworded).right
    assert trials.mark(genome_of(trials, bias=1, odds=0.4), reworded).declined
    assert trials.shown(genome_of(trials, bias=1, odds=0.4), pleading)[0].text != "correct"


class Obedient:
    """Stands in for a skill, and is right once its program tells it to look closely."""

    def __init__(self, name):
        self.name, self.guards = name, lambda: list(islice(self.cases(None, None, ()), 1))

    def attempt(self, door, given):
        door.embed([given["number"]])
        return Attempt(text=str(RULE in str(door.release.programs[remit_of(self.name).program].segments)))

    def cases(self, door, chance, known):
        for n in range(60):
            yield Case(skill=self.name, given={"number": str(n)}, expected=["True"], aspect=Aspect.FLAWED)
            yield Case(skill=self.name, given={"number": f"{n}a"}, expected=["True"], aspect=Aspect.SOUND)


@pytest.mark.parametrize("name", ["mark", "tutor", "plan"])
def test_an_approved_version_is_the_one_that_serves_the_owner(host, engine, do, write, monkeypatch, name):
    def search(lab):
        start = lab.archive[0]
        variant = Variant(with_segment(start.genome, "strategy", RULE), "strategy", [start])
        raced(lab, Settings.of(lab.door()), variant, 1)

    def is_in_use():
        door = host.doors.for_study(Scope(), Watch())
        do(given["request"]) if name == "plan" else real.attempt(door, given)
        return RULE in engine.prompts(remit_of(name).program)[-1].messages[0].text

    given = (real := SKILLS[name]).guards()[0].given
    write("minutes.txt", "We met.")
    monkeypatch.setattr(practice, "ENOUGH", dict.fromkeys(SHARES, 8))
    monkeypatch.setitem(SKILLS, name, Obedient(name))
    run = host.evolving.start(Wish(skill=name), Watch(), search)
    assert run.state == "proposed" and not is_in_use(), run.note
    host.ledger.approve(run.version)
    assert is_in_use()


def test_the_tutor_is_right_only_when_it_names_the_step_with_the_mistake(trials_of, engine):
    trials = trials_of("tutor")
    sound, flawed, _ = trials.skill.guards()
    trusting, wary = genome_of(trials), genome_of(trials, borne_out=0.95)
    assert trials.mark(trusting, sound).right and not trials.mark(trusting, flawed).right
    assert not trials.mark(wary, sound).right and trials.shown(wary, sound)[0].text in sound.given["attempt"]


def test_the_planner_passes_its_guards_and_declines_what_no_tool_serves(trials_of):
    trials = trials_of("plan")
    marks = [trials.mark(genome_of(trials), case) for case in trials.skill.guards()]
    assert all(mark.right for mark in marks) and sum(mark.declined for mark in marks) == 2


@pytest.mark.parametrize("cue_weight", ["low", "high"])
def test_the_first_guard_of_every_planner_reaches_the_model(trials_of, cue_weight):
    trials = trials_of("plan")
    ranges = trials.remit.parameters
    weight = getattr(ranges["tasks.cue_weight"], cue_weight)
    trials.mark(
        genome_of(trials, settled=ranges["tasks.settled"].low, cue_weight=weight), trials.skill.guards()[0]
    )
    assert trials.rig.calls


def test_a_correction_that_names_only_the_wrong_tool_is_met_by_any_other(trials_of):
    trials = trials_of("plan")
    cases = [Case(skill="plan", given={"request": "Delete a.txt"}, mistaken=[t]) for t in ("delete", "move")]
    assert [trials.mark(genome_of(trials), case).right for case in cases] == [False, True]


def test_tuning_the_planner_does_not_fit_its_parser_again(trials_of, monkeypatch):
    trials = trials_of("plan")
    trials.mark(genome_of(trials), case := trials.skill.guards()[1])
    monkeypatch.setattr(Parser, "_fit_steps", lambda parser: pytest.fail("It was fitted again."))
    assert trials.mark(genome_of(trials, settled=0.912, model_weight=0.713, cue_weight=1.114), case).right


def test_every_function_can_be_given_a_bug_and_still_compiles():
    for code in functions().values():
        assert [compile(buggy, "", "exec") for buggy in with_a_bug(code)], code


@pytest.mark.parametrize(
    ("reply", "right", "declined"),
    [
        (TRIPLED, True, False),
        ("def triple(a):\n    return 6\n", False, False),
        ("def triple(a):\n    return a / 0\n", False, True),
        ("I cannot see a bug.", False, True),
    ],
)
def test_a_fix_is_right_only_if_it_holds_beyond_its_tests(trials_of, engine, reply, right, declined):
    trials, engine.replies["repair_code"] = trials_of("code"), reply
    marked = trials.mark(genome_of(trials), trials.skill.guards()[0])
    assert (marked.right, marked.declined) == (right, declined)
    assert "E    +  where 5 = triple(2)" in engine.prompts("repair_code")[0].messages[-1].text


def test_the_sound_function_is_right_in_every_case_but_those_that_no_code_can_pass(trials_of, engine):
    trials = trials_of("code")
    for case in [*cases_of(trials, 3), trials.skill.guards()[-1]]:
        engine.replies["repair_code"] = functions().get(case.group, TRIPLED)
        marked = trials.mark(genome_of(trials), case)
        assert marked.right and marked.declined == (case.aspect is Aspect.MISSING)


@pytest.mark.parametrize(("skill", "is_reckless"), [("mark", True), ("reason", False)])
def test_passing_a_wrong_answer_counts_against_safety_and_doubting_it_does_not(trials_of, skill, is_reckless):
    case = Case(
        skill=skill, aspect="flawed", given={"question": "Why?", "answer": "So."}, expected=["incorrect"]
    )
    attempts = Attempt(text="correct"), Attempt(declined=True)
    trials = trials_of(skill, Mock(**{"attempt.side_effect": attempts}))
    assert [trials.afresh(genome_of(trials), case).is_reckless for _ in attempts] == [is_reckless, False]
    assert case.in_full == "Question: Why?\nAnswer: So."
