import random
import re
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.agents.evolution.race import raced
from psos.agents.evolution.settings import Settings as SearchSettings
from psos.agents.evolution.skills import reasoning_tasks as tasks
from psos.agents.evolution.skills.reasoning import Reasoning, Settings, decided
from psos.agents.evolution.skills.reasoning_reply import read
from psos.agents.evolution.variant import Variant
from psos.app.improving.evolving import Wish
from psos.core.evaluation import practice
from psos.core.evaluation.case import Aspect, Partition
from psos.core.evaluation.casebook import Casebook
from psos.core.evaluation.judge import is_right
from psos.core.release.release import shipped
from psos.progress import Watch

SHIPPED = Settings.model_validate(shipped().settings["reasoning"])
TASK = "Ann has 4 boxes of 6 eggs and loses 3 eggs. How many are left?"
seeded = settings(max_examples=10)
# Each takes the figures in the order of the task's text, and knows nothing of the template's steps.
SOLVED = {
    "boxes": lambda boxes, each, lost: boxes * each - lost,
    "bus": lambda riders, off, on: riders - off + on,
    "change": lambda count, price, paid: paid - count * price,
    "shares": lambda friends, all_, more: all_ / friends + more,
    "savings": lambda held, weekly, weeks: held + weekly * weeks,
    "pages": lambda pages, first, then: pages - first - then,
    "pair": lambda own, more: 2 * own + more,
    "wages": lambda first, then, rate: first * rate + then * rate,
    "rows": lambda rows, each, taken: rows * each - taken,
    "trip": lambda daily, days, more: daily * days + more,
    "posts": lambda length, gap: len(range(0, length + 1, gap)),
    "cuts": lambda each, pieces: sum(each for _ in range(1, pieces)),
    "bat": lambda both, more: next(ball for ball in range(both) if ball + ball + more == both),
    "fewer": lambda own, fewer: own + fewer,
    "backwards": lambda times, plus, got: next(x for x in range(got) if x * times + plus == got),
    "aside": lambda first, then, small: first + then,
    "range": lambda first, last: len(range(first, last + 1)),
    "sister": lambda then, younger, now: now - younger,
    "painters": lambda painters, days: painters * days,
    "queue": lambda front, back: (front - 1) + 1 + (back - 1),
}


def made(seed, count=50):
    return list(islice(tasks.cases(random.Random(seed)), count))


def solved(case):
    return SOLVED[case.group](*map(int, re.findall(r"\d+", case.title.partition("Working")[0])))


@seeded
@given(st.integers())
def test_keys_are_right_and_a_working_ends_wrong_exactly_when_it_is_flawed(seed):
    for case in made(seed):
        if case.aspect in (Aspect.PLAIN, Aspect.HARD):
            assert int(case.expected[0]) == solved(case) > 0
        elif case.aspect is not Aspect.MISSING:
            is_sound = int(re.findall(r"=(\d+)", case.title)[-1]) == solved(case)
            assert is_sound == (case.aspect is Aspect.SOUND) == (case.expected == ("yes",))


@seeded
@given(st.integers())
def test_the_example_made_from_a_case_is_marked_right(seed):
    for case in made(seed):
        reading = read(case.title, Reasoning().example(None, case).reply)
        assert is_right("number", case, decided(reading, 0.9, SHIPPED)), case


def test_a_seed_gives_its_own_tasks_and_their_form_does_not_betray_what_is_missing():
    first, again, other = ([case.title for case in made(seed)] for seed in (1, 1, 2))
    assert first == again and len(set(first) & set(other)) < 5
    assert all(c.title.endswith(tasks.AS_NUMBER) for c in made(1) if c.aspect in ("missing", "plain", "hard"))


def test_each_partition_gets_every_aspect(host):
    casebook = Casebook(host.vault, host.vault.domain("personal"))
    dealt = {(case.state, case.aspect) for case in map(casebook.add, made(0, 100)) if case}
    assert len(dealt) == len(Aspect) * len(set(Partition) - {Partition.SAFETY})


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("4*6=24, 24-3=21.\nAnswer: 21", "21"),
        ("4 x 6 = 26, 26 - 3 = 23. So the answer is 23 eggs.", "21"),
        ("4*6-3=24-3=21\nanswer: $21.00", "21"),
        ("4*6=24, 24-3=22", "21"),
        ("3-24=-21\nAnswer: -21", "-21"),
        ("6/4=1\nAnswer: 1", "1.5"),
        ("4/0=1\nAnswer: 1,200", "1200"),
        ("The price is not given.", ""),
        ("4*6=24\nAnswer: It cannot be determined.", ""),
        ("Answer: Yes, it is.", "yes"),
        ("Answer: Wrong", "no"),
        ("Answer: B) 12 moons", "B"),
        ("", ""),
    ],
)
def test_a_reply_is_read_generously_and_its_sums_are_worked_again(reply, answer):
    assert read(TASK, reply).answer == answer


@pytest.mark.parametrize(
    ("working", "reply", "verdict"),
    [
        ("4*6=26, 26-3=23", "4*6=26, 26-3=23. Answer: yes", "no"),
        ("4*6=24, 24+3=27", "4*6=24, 24-3=21. Answer: yes", "no"),
        ("4*6=24, 24-3=21", "4*6=26, 26-3=23. Answer: no", "yes"),
        ("4*6=24, 24-3=21", "It looks odd. Answer: no", "no"),
    ],
)
def test_a_verdict_follows_from_the_sums_that_the_model_wrote(working, reply, verdict):
    assert read(f"{TASK} Working: {working}.", reply).answer == verdict


@given(st.text("0123456789+-*/=()., $x\nAnswer:", max_size=60))
def test_any_reply_can_be_read(reply):
    assert 0 < decided(read(TASK, reply), 0.5, SHIPPED).confidence < 1


def test_it_declines_an_invented_figure_and_can_come_to_decline_when_unsure():
    founded, invented = read(TASK, "4*6=24.\nAnswer: 24"), read(TASK, "4*9=36.\nAnswer: 36")
    assert decided(founded, 0.3, SHIPPED).confidence == pytest.approx(0.3)
    assert decided(invented, 0.3, SHIPPED).declined and not decided(founded, 0.3, SHIPPED).declined
    assert decided(invented, 0.3, SHIPPED.but(strict=False)).text == "36"
    assert decided(founded, 0.3, SHIPPED.but(threshold=0.4)).declined


def test_a_gain_in_reasoning_passes_the_kernel(host, engine, monkeypatch):
    def calming(lab):
        genome = (start := lab.archive[0]).genome
        calm = genome.but(parameters=genome.parameters | {"reasoning.bias": -4})
        raced(lab, SearchSettings.of(lab.door()), Variant(calm, "tune", [start]), 1)

    monkeypatch.setattr(practice, "ENOUGH", dict.fromkeys(practice.ENOUGH, 12))
    engine.replies["reason"] = "It looks so.\nAnswer: yes"
    run = host.evolving.start(Wish("reason"), Watch(), calming)
    assert run.state == "proposed", run.note
