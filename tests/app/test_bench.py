import json
import random

import pytest

from psos.agents.answering.facts import Attempt
from psos.agents.answering.settings import logistic
from psos.app.bench import confidence, squad
from psos.app.bench.answers import calibration_error
from psos.app.bench.squad import Kind, Question


@pytest.mark.parametrize(
    ("answer", "right", "f1"),
    [
        ("the Red River.", True, 1.0),
        ("near the Red River", True, 0.8),
        ("Red", False, 2 / 3),
        ("Red Rivers", False, 0.5),
        ("Red River " + "x " * 39, False, 4 / 43),
    ],
)
def test_marking(answer, right, f1):
    assert (squad.is_right(answer, ["Red River"]), squad.token_f1(answer, ["Red River"])) == (
        right,
        pytest.approx(f1),
    )


def test_calibration_error_is_the_weighted_gap_in_each_bin():
    assert calibration_error([(0.95, True), (0.95, False), (0.25, True), (0.25, False)]) == pytest.approx(
        (0.45 + 0.25) / 2
    )


def test_fitting_recovers_known_weights():
    chance, trials = random.Random(0), []
    for _ in range(4000):
        signal = chance.gauss(3, 2)
        text = "yes" if chance.random() < logistic(0.8 * signal - 2) else "no"
        trials.append(
            confidence.Trial(Question("", Kind.ANSWERABLE, "", ("yes",)), Attempt(text, text, {"s": signal}))
        )
    fitted = confidence.fit(trials, ["s"])
    assert (fitted.weights["s"], fitted.bias) == pytest.approx((0.8, -2), abs=0.15)


def test_the_benchmark_marks_held_out_articles_and_leaves_the_vault_alone(psos, host, engine, tmp_path):
    def paragraph(tower):
        question = {"question": f"How tall is {tower}?", "answers": [{"text": "ninety feet"}]}
        return {
            "context": f"The tall {tower} is ninety feet. {'Nothing more was noted. ' * 14}",
            "qas": [question],
        }

    articles = [
        {"title": f"Town {n}", "paragraphs": [paragraph(f"tower{n}x{m}") for m in range(5)]} for n in range(4)
    ]
    (tmp_path / "set.json").write_text(json.dumps({"data": articles}))
    engine.spans = ["ninety feet"]
    host.close()
    report = psos("bench", "answers", "--data", tmp_path, "--stock", "0", "--json").json
    assert (report["ours"]["right"], report["ours"]["declined_removed"]["of"]) == ({"hits": 8, "of": 8}, 2)
    assert psos("library", "list", "--json").json == []
