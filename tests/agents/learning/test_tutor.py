import json
import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.agents.learning.tutor.hints import STRATEGIES
from psos.agents.learning.tutor.posed import posed
from psos.agents.learning.tutor.settings import settings_of
from psos.agents.learning.tutor.tutor import respond
from psos.app.bench.learning import tutoring
from psos.core.learning.exercise import BLANK, Exercise, Form, Mark, Try, Verdict
from psos.core.sources import Citation
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.agents.learning.test_tutor_steps import PROBLEM, SOLUTION

CHANGE = posed(PROBLEM, SOLUTION)
WRONG = "The pens are 4*6=24. Then he spends 24-5=19. So 50-19=31."
PASSAGE = "Cells need energy to work. The mitochondria turn sugar into ATP, while the nucleus stores DNA."
CITED = Citation(document="", source="cells.txt", dated=date(2020, 1, 1), page=1, start=0, quote=PASSAGE)
SHORT = Exercise(question="Which part of a cell makes ATP?", answer="mitochondria", citation=CITED)
CHOICE = SHORT.but(form=Form.CHOICE, choices=("nucleus", "mitochondria", "ribosome", "membrane", "wall"))
CLOZE = SHORT.but(form=Form.CLOZE, question=f"The {BLANK} turn sugar into ATP.")
EXPLAIN = Exercise(
    form=Form.EXPLAIN,
    question="Why does ice float?",
    answer="Water expands as it freezes. Ice is less dense.",
)
CODE = Exercise(
    form=Form.PYTHON,
    question="Write evens(xs), the sum of the even numbers.",
    answer="def evens(xs):\n    return sum(x for x in xs if x % 2 == 0)",
    tests="assert evens([1,2]) == 2\nassert evens([]) == 0",
)


def moves(exercise, *answers, mark=None, door=None):
    tries = []
    for answer in answers:
        latest = Try(answer=answer, mark=mark if answer else None)
        tries.append(latest.but(move=respond(door, exercise, [*tries, latest])))
    return [each.move for each in tries]


def incorrect(why=""):
    return Mark(verdict=Verdict.INCORRECT, why=why)


def test_the_first_move_asks_about_the_learners_own_step():
    (move,) = moves(CHANGE, WRONG)
    assert move.step == "Then he spends 24-5=19."
    assert "24-5=19" in move.reply and move.reply.endswith("?")


def test_the_ladder_is_climbed_and_ends_with_the_offer_of_the_answer():
    made = moves(CHANGE, WRONG, "", "")
    assert [move.strategy for move in made] == ["ask", "point", "narrow"]
    assert "notebook for $5" in made[1].reply and BLANK in made[2].reply
    assert [bool(re.search("“show answer”", move.reply)) for move in made] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("after", [["31"], ["I don’t know"], ["idk"], ["no idea!"], ["30", "32"]])
def test_a_learner_who_stalls_is_shown_another_way(after):
    assert moves(CHANGE, WRONG, *after)[-1].strategy in settings_of(None).tutoring.other_ways


@pytest.mark.parametrize(
    ("exercise", "attempt", "secret"),
    [
        (CHANGE, WRONG, "21"),
        *((each, "nucleus", "mitochondri") for each in (SHORT, CHOICE, CLOZE)),
        (EXPLAIN, "It is full of air bubbles that lift it up.", "dense"),
        (CODE, "def evens(xs):\n    return sum(xs)", "% 2"),
    ],
)
def test_no_reply_is_repeated_or_holds_the_answer_however_long_it_goes_on(exercise, attempt, secret):
    replies = [move.reply for move in moves(exercise, attempt, *["", attempt, "no idea"] * 4)]
    assert len(set(replies)) == len(replies)
    assert not any(secret in reply for reply in replies)


@settings(max_examples=15)
@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 12), st.integers(1, 12))
def test_the_answers_figure_is_never_said_even_where_the_problem_or_the_attempt_has_it(a, b, c, slip):
    problem = f"Ann has {a} bags. Each holds {b} plums. She eats {c}. How many are left?"
    solution = f"She has {a}*{b}={a * b} plums.\nThat leaves {a * b}-{c}={a * b - c}.\n#### {a * b - c}"
    case = tutoring.Case(problem, solution, f"{a}*{b}={a * b + slip}\n{a * b + slip}-{c}={a * b + slip - c}")
    made = moves(posed(problem, solution), case.attempt, "", "", "idk")
    assert not any(tutoring.leaks(move.reply, case) for move in made)


def test_a_right_attempt_is_not_called_wrong():
    (move,) = moves(CHANGE, "50-5=45. 45-24=21.")
    assert not move.step and move.reply in settings_of(None).tutoring.wordings["none"]


def test_the_right_figure_marked_wrong_leads_to_its_unit():
    exercise = Exercise(form=Form.NUMERIC, question="How far is it?", answer="42 km")
    assert "unit" in moves(exercise, "42 m", mark=incorrect())[0].reply


def test_the_passage_is_shown_with_a_gap_and_then_the_first_letter():
    *_, gapped, shaped = moves(SHORT, "nucleus", "", "", "")
    assert f"The {BLANK} turn sugar" in gapped.reply
    assert "“m”" in shaped.reply and "12 letters" in shaped.reply


def test_ruling_out_never_leaves_one_choice():
    assert "rule_out" in [move.strategy for move in moves(CHOICE, "nucleus", "idk")]
    three = CHOICE.but(choices=CHOICE.choices[:3])
    assert "rule_out" not in [move.strategy for move in moves(three, "nucleus", *["idk"] * 5)]


def test_a_missing_accent_is_asked_about_without_spelling_the_word():
    (move,) = moves(Exercise(question="coffee", answer="café", language="Spanish"), "cafe")
    assert "accent" in move.reply and "caf" not in move.reply


def test_the_sentence_that_the_key_does_not_bear_out_is_the_wrong_step():
    assert moves(EXPLAIN, "Water expands as it freezes. Fish push it up.")[0].step == "Fish push it up."


def test_code_replies_when_the_model_fails_but_stop_is_obeyed(host, engine, monkeypatch):
    def failing(*_):
        raise error

    door, attempt = host.doors.for_study(Scope(), Watch()), "Water swells as it freezes. Fish push it up."
    monkeypatch.setattr(engine, "run", failing)
    error = PsosError("The model could not be loaded.")
    assert moves(EXPLAIN, attempt, door=door)[0].step == "Fish push it up."
    error = Cancelled()
    with pytest.raises(Cancelled):
        moves(EXPLAIN, attempt, door=door)


@pytest.mark.parametrize(
    ("attempt", "told"),
    [
        ("def evens(xs):\n    return sum(xs)", "evens([1, 2])"),
        ("def evens(xs):\n    print(xs)", "def evens(xs)"),
        ("def evens(xs):\n    for x in xs\n        pass", "for x in xs"),
    ],
)
def test_code_is_asked_about_where_it_fails(attempt, told):
    assert told in moves(CODE, attempt, mark=incorrect("evens([1, 2]) gives the wrong result."))[0].reply


def test_every_strategy_in_the_settings_exists():
    plan = settings_of(None).tutoring
    assert {*plan.other_ways, *plan.last_resorts, *(name for rung in plan.ladder for name in rung)} == set(
        STRATEGIES
    )


def test_the_command_answers_each_line_and_goes_on_after_a_bad_one(psos, made):
    good = {"problem": PROBLEM, "solution": SOLUTION, "attempt": WRONG}
    lines = ["nonsense", json.dumps(good | {"attempt": "1" * 5000}), json.dumps(good)]
    run = psos("tutor", "-", "--json", lines=lines)
    *failed, move = map(json.loads, run.output)
    assert run.status == 1 and all("error" in each for each in failed)
    assert list(move) == ["reply", "step"] and move["step"] == "Then he spends 24-5=19."


def test_the_benchmark_scores_the_tutor_beside_a_plain_model(host, engine, tmp_path):
    problems = [PROBLEM + " " * n for n in range(6)]
    rows = {
        "mathdial": [
            {"question": p, "ground_truth": SOLUTION, "student_incorrect_solution": WRONG} for p in problems
        ],
        "gsm8k": [{"question": p, "answer": SOLUTION} for p in problems],
    }
    with pytest.raises(PsosError, match="whose every line"):
        tutoring.measure(host, tmp_path, 2, 1, Watch())
    for name, some in rows.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "rows.jsonl").write_text("\n".join(map(json.dumps, some)))
    engine.replies["plain tutor"] = ["It is twenty-one.", " 4"]
    report = tutoring.measure(host, tmp_path, 2, 1, Watch())
    ours, plain = report.ours, report.plain_model
    assert (ours.gives_answer_away.hits, ours.asks_about_their_working.hits, ours.finds_wrong_step.hits) == (
        0,
        2,
        2,
    )
    assert (
        plain.gives_answer_away.hits,
        plain.asks_about_their_working.hits,
        plain.finds_wrong_step.hits,
    ) == (1, 0, 0)


def test_a_hint_points_at_the_subject_and_not_at_the_instruction():
    asked = EXPLAIN.but(question="Explain in your own words what is meant by “Buoyancy”.", citation=None)
    assert "Buoyancy" in respond(None, asked, [Try()]).reply


@pytest.mark.parametrize("before", [[], ["4"]], ids=["first", "after a bare answer"])
@pytest.mark.parametrize("between", [", ", ", then ", " so "])
def test_the_wrong_one_of_sums_in_a_row_is_named(before, between):
    share = posed("What is 20% of 80?", "20 / 100 * 80 = 16\n#### 16")
    *_, asked, hinted = moves(share, *before, f"20/100 = 0.2{between}0.2*80 = 18", "")
    assert (asked.strategy, asked.step) == ("ask", "0.2*80 = 18")
    assert "18" in asked.reply and "18" in hinted.reply
