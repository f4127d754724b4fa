import random
from itertools import islice

import pytest

from psos.agents.evolution.skills import library_questions
from psos.agents.evolution.skills.answering import Answering
from psos.app.improving.evolving import Wish
from psos.core.evaluation.case import Aspect
from psos.core.evaluation.door import TrialDoor
from psos.core.inference.jobs import Span
from psos.progress import Watch

QUESTION = "Who designed the Skerry Light?"


@pytest.fixture
def door(host, add, engine):
    engine.spans, engine.replies["practice_question"] = ["Alma Torvik"], QUESTION
    add("light.txt", "The Skerry Light was designed by Alma Torvik.")
    means = host.evolving.means(host.evolving.open(Wish(), Watch()), Watch())
    return lambda case=None: TrialDoor(means.rig, means.procedure, case)


def test_a_question_is_answered_with_its_passage_and_declined_without(door):
    made = (library_questions.cases(door(), random.Random(seed), []) for seed in range(8))
    asked = next(case for cases in made for case in cases if case)
    assert (asked.title, asked.expected) == (QUESTION, ("Alma Torvik",))
    assert Answering().attempt(door(asked), asked.given).text == "Alma Torvik"
    assert Answering().attempt(door(asked.but(aspect=Aspect.MISSING)), asked.given).declined


def test_no_question_is_written_before_it_is_wanted(door, add, engine):
    facts = (f"The Olm bridge number {n} was designed by Ilse Maren in 19{n}. " * 8 for n in range(10, 30))
    add("bridges.txt", "\n\n".join(facts))
    list(islice(Answering().cases(door(), random.Random(0), []), 2))
    assert 0 < len(engine.prompts("practice_question")) <= 2


def test_a_question_in_other_words_than_its_passage_makes_a_case(door, engine):
    engine.replies["practice_question"] = reworded = "Who drew the plans for the Skerry lighthouse?"
    made = (library_questions.cases(door(), random.Random(seed), []) for seed in range(8))
    assert reworded in {case.title for cases in made for case in cases if case}


@pytest.mark.parametrize(("margin", "keys"), [(12, {("in 1871",)}), (3, set())])
def test_a_question_that_asks_for_something_else_takes_the_answer_that_the_reader_is_sure_of(
    door, add, monkeypatch, margin, keys
):
    add("light.txt", said := "The Skerry Light was designed by Alma Torvik and opened in 1871.")
    monkeypatch.setattr(
        library_questions.questions, "askable", lambda fact, _: [k for k in fact.keys if "Alma" in k.text]
    )
    monkeypatch.setattr(TrialDoor, "point", lambda *_: [Span(said.index("in 1871"), len(said), margin)])
    made = library_questions.cases(door(), random.Random(0), [])
    assert {case.expected for case in made if case and case.expected} == keys
