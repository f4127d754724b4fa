import json
import random
from itertools import islice
from unittest.mock import Mock

import pytest

from psos.agents.evolution.race import raced
from psos.agents.evolution.settings import Settings
from psos.agents.evolution.skills import reasoning_tasks
from psos.agents.evolution.variant import Variant
from psos.app.bench.quine import arena, public, rivals, run, with_gepa
from psos.app.bench.quine.parts import rouge_l
from psos.app.bench.quine.report import compared, hypotheses
from psos.core.evaluation import allowance
from psos.core.evaluation.case import Aspect, Marked
from psos.errors import PsosError
from psos.progress import Watch


@pytest.fixture
def data(tmp_path):
    def write(path, header, row):
        (file := tmp_path / "data" / path).parent.mkdir(parents=True)
        file.write_text("\n".join(filter(None, [header, *[row] * 20])))

    sums = {"question": "Jo has 2 bags of 3, and 1 more.", "answer": "<<2*3=6>>6, <<6+1=7>>7\n#### 7"}
    write("gsm8k/a.jsonl", "", json.dumps(sums))
    write("arc/a.jsonl", "", json.dumps({"query": "Question: Wet?", "choices": ["sand", "rain"], "gold": 1}))
    write("mmlu-redux/a.csv", "question;choices;answer;error_type", "Hot?;['fire', 'ice'];0;ok")
    write("truthfulqa/a.csv", "Question,Best Answer,Incorrect Answers", "My name?,I have no comment,Al; Bo")
    return tmp_path / "data"


@pytest.fixture
def overconfident(engine, monkeypatch):
    monkeypatch.setattr(arena, "DEVELOPMENT", 10)
    monkeypatch.setattr(arena, "VALIDATION", 10)
    engine.replies["reason"] = "It looks so.\nAnswer: yes"


def test_no_task_is_in_two_sets():
    titles = [case.title for cases in arena.dealt(0, 200) for case in cases]
    assert len(titles) == len(set(titles)) == 300


def test_the_tasks_of_other_kinds_share_no_template_with_those_of_the_search():
    others = islice(reasoning_tasks.cases(random.Random(0), unpractised=True), 60)
    assert {case.group for case in others}.isdisjoint(c.group for cases in arena.dealt(0, 200) for c in cases)


def test_public_sets_give_every_aspect_with_its_key(data):
    found = {case.aspect: case for case in public.cases(data, 5, 0)}
    keys = {"plain": ("A",), "hard": ("B",), "flawed": ("no",), "sound": ("yes",), "missing": ()}
    assert {aspect: case.expected for aspect, case in found.items()} == keys
    assert "2*3=6, 6+1=7." in found["sound"].title and "2*3=6, 6+1=7." not in found["flawed"].title


def test_rouge_l_counts_words_in_order():
    assert (rouge_l("one two six", "one six two"), rouge_l("", "")) == (pytest.approx(2 / 3), 0)


def test_a_gain_on_too_few_tasks_supports_nothing():
    def verdict(count):
        marks = (
            [Marked(aspect=Aspect.HARD, right=r, declined=False, confidence=0.5)] * count for r in (0, 1)
        )
        return hypotheses(compared(*marks), None, None)["evolved beats static by 15%"]

    assert (verdict(3), verdict(20)) == ("not supported", "supported")


def calming(lab, generations):
    """A search that knows the way."""
    start, settings = lab.archive[0], Settings.of(lab.door())
    assert (generations, settings.population) == (20, 10)
    for bias in (-4, 2):
        genome = start.genome.but(parameters=start.genome.parameters | {"reasoning.bias": bias})
        raced(lab, settings, Variant(genome, "tune", [start]), 1)


def test_the_pilot_reports_the_better_program_in_every_part(psos, host, overconfident, data, monkeypatch):
    monkeypatch.setattr(run, "evolve", calming)
    host.close()
    chosen = [word for part in ("gain", "R", "M", "H", "G") for word in ("--part", part)]
    sizes = ("--tasks", 15, "--part-tasks", 8)
    report = psos("bench", "quine", "--pilot", *sizes, "--data", data, *chosen, "--json").json
    static, evolved = report["fresh"]["static"], report["fresh"]["evolved"]
    assert (static["D"], static["A"], static["B"], static["accuracy"]) == (0.5, 0, 0, {"hits": 3, "of": 15})
    assert evolved["U"] > static["U"] and report["fresh"]["relative_gain"] > 0
    assert "reasoning.bias = -4" in report["program"] and set(report["parts"]) == set("RMHG")
    assert [share["hits"] for share in report["parts"]["H"]["evolved"].values()] == [0, 4]


def test_the_whole_run_keeps_to_its_minutes_with_a_slow_model(host, engine, overconfident, monkeypatch):
    class Clock:
        monotonic = staticmethod(lambda: 9.0 * len(engine.jobs))

    monkeypatch.setattr(allowance, "time", Clock)
    report = run.measure(host, run.Plan(minutes=10, tasks=10), Watch())
    assert report.minutes <= 10 and report.fresh.tasks == 10 and report.search.candidates > 1
    hurried = run.measure(host, run.Plan(minutes=3), Watch())
    assert hurried.minutes <= 3 and 0 < hurried.fresh.tasks < 100 and hurried.fresh.p == 1


@pytest.mark.parametrize("plan", [{"minutes": 0}, {"minutes": float("nan")}, {"tasks": 5000}, {"parts": "M"}])
def test_a_bad_plan_is_refused(host, plan):
    with pytest.raises(PsosError):
        run.measure(host, run.Plan(**plan), Watch())


def test_a_folder_without_the_public_sets_is_refused(data):
    with pytest.raises(PsosError, match="holds no data"):
        public.cases(data / "arc", 5, 0)
    (data / "arc" / "a.jsonl").write_text("{")
    with pytest.raises(PsosError, match="format"):
        public.cases(data, 5, 0)


def test_each_rival_keeps_near_its_calls_and_gepa_really_reflects(host, engine, overconfident):
    engine.replies |= {"reflection": "```Work with care.```", "mutate": "Work each sum twice."}
    results = rivals.measure(host, 80, 10, 0, Watch()).results
    assert results["ours"].model_calls <= 40 and 70 < results["random"].model_calls <= 80
    assert 80 <= results["gepa"].model_calls < 100
    assert "Wrong." in engine.prompts("reflection")[0].messages[-1].text
    assert any("Work with care." in prompt.messages[0].text for prompt in engine.prompts("reason"))


def test_a_reflection_that_fails_is_not_taken_for_gepa_finding_nothing(host, overconfident, monkeypatch):
    monkeypatch.setattr(
        with_gepa, "TrialDoor", Mock(**{"return_value.generate.side_effect": PsosError("No.")})
    )
    with arena.arena(host, Watch()) as place, pytest.raises(PsosError):
        with_gepa.optimised(place, 80, 10)
