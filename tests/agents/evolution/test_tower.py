from itertools import product

import pytest

from psos.agents.answering.fact_check import Verdict
from psos.agents.evolution.findings import Claim, claims_in
from psos.agents.evolution.tower import MOST_CLAIMS, End, settled
from psos.app.improving.checking import check
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

RENT = "What is the monthly rent?"


@pytest.fixture
def checked(host, add, engine):
    add("lease.txt", "The monthly rent is 940 euros. The deposit is 1,880 euros.")
    engine.spans = ["940 euros"]
    return lambda answer, question=RENT, **more: check(host.doors, question, answer, Scope(), Watch(), **more)


def test_a_sound_answer_closes_at_level_one_with_one_model_call(checked, engine):
    tower = checked("940 euros")
    assert (tower.verdict, tower.closed, tower.gap, tower.response) == ("confirmed", True, None, "940 euros")
    (prompt,) = engine.prompts("weigh_claim")
    assert f"{RENT} 940 euros" in prompt.messages[-1].text and not engine.prompts("yes_no")


def test_a_figure_that_answers_another_question_is_doubted_though_the_model_agrees_to_all(checked):
    tower = checked("1,880 euros")
    assert tower.claims[0].levels == ("confirmed", "refuted", "refuted")
    assert (tower.verdict, tower.claims[0].rival) == ("inconclusive", "940 euros")
    assert checked("990 euros").response == "940 euros"


def test_a_refuted_statement_is_revised_and_an_unknown_one_is_marked(checked, engine):
    engine.choices["weigh_claim"] = "No"
    tower = checked("The monthly rent is 990 euros. Owls hunt mice at night.", preset="legal")
    assert tower.response == "“The monthly rent is 940 euros.”\nOwls hunt mice at night. [not established]"
    assert tower.gap.claims == ("Owls hunt mice at night.",) and "legal sources" in tower.gap.needs


@pytest.mark.parametrize("said", ["The rent is 1,200 euros.", "The monthly rent is not 940 euros."])
def test_another_figure_or_a_not_is_refuted_whatever_the_model_says(checked, said):
    assert checked(said).verdict == "refuted"


def test_the_model_alone_cannot_refute_a_rewording(checked, engine):
    engine.choices |= {"verify": "No", "weigh_claim": "No"}
    assert checked("940 euros is the rent, monthly.").verdict == "inconclusive"


def test_levels_that_go_round_leave_the_loop_open(checked, engine):
    engine.choices["weigh_claim"] = "No"
    tower = checked("So the monthly rent is 940 euros.")
    assert (tower.claims[0].end, tower.closed, tower.verdict) == (End.CYCLE, False, "inconclusive")


def test_a_no_is_refuted_by_what_confirms_a_yes(checked):
    question = "Is the monthly rent 940 euros?"
    assert [checked(said, question).verdict for said in ("Yes", "No.")] == ["confirmed", "refuted"]


def test_a_total_is_worked_out_again(host, add, checked):
    add("costs.csv", "item,category,amount\nbread,food,4\ncheese,food,9\nbus,travel,3\n")
    total = host.asking.ask(question := "What is the total amount for food?", Scope(), Watch()).answer.text
    assert checked(total, question).verdict == "confirmed"
    assert checked("9", question).response == total


def test_a_long_answer_is_checked_in_part_and_says_so(checked):
    tower = checked(
        "The monthly rent is 940 euros. " + " ".join(f"Owl {n} hunts mice at night." for n in range(9))
    )
    assert sum(bool(one.levels) for one in tower.claims) == MOST_CLAIMS
    assert not tower.closed and "left 2 unchecked" in tower.description
    for text in ("", "```\nx = 1\n```", "x" * 12_001):
        with pytest.raises(PsosError):
            checked(text)


def test_marks_and_lead_ins_are_no_part_of_a_claim():
    text = (
        "Your documents differ:\n• 940 euros (a.txt, file dated 2024-01-02)\n“It is due on the first.” [1][2]"
    )
    assert claims_in(text, RENT) == [Claim("940 euros", RENT), Claim("It is due on the first.")]


def test_nothing_is_confirmed_that_any_level_refuted():
    for levels in (*product(Verdict, repeat=2), *product(Verdict, repeat=3)):
        verdict, end = settled(levels)
        assert verdict is not Verdict.CONFIRMED or Verdict.REFUTED not in levels
        assert verdict is Verdict.INCONCLUSIVE or (
            end is End.FIXED_POINT and levels[-2:] == (verdict, verdict)
        )


def test_each_part_of_an_answer_is_checked_against_its_own_question():
    text = "• Who built it? the Corvin company [1]\n• When? 1911 [2]\n• For how much? Not in your documents."
    assert claims_in(text, "Who, when?") == [
        Claim("the Corvin company", "Who built it?"),
        Claim("1911", "When?"),
    ]


def test_a_figure_for_another_year_is_not_refuted_on_its_face(add, checked, engine):
    add("fees.txt", "The club fee in 2023 was 40 euros.")
    engine.choices |= {"verify": "No", "weigh_claim": "Unknown"}
    assert checked("The club fee in 2024 was 55 euros.").verdict == "inconclusive"


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("Ilse Maren painted the old mill in 1781.", "inconclusive"),
        ("Ilse Maren built a mill in 1712.", "confirmed"),
    ],
)
def test_a_statement_spliced_from_two_sentences_is_not_confirmed(add, checked, said, verdict):
    add("mill.txt", "In 1712 the miller Ilse Maren built a mill. In 1781 Piet Oske painted the old mill.")
    assert checked(said).verdict == verdict
