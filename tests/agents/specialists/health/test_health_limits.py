from datetime import date
from types import SimpleNamespace

import pytest

from psos.agents.answering.answer import Answer, Status
from psos.agents.specialists.health.limits import POINTERS, REFUSALS, declined, urgent, vetted
from psos.core.release.release import shipped
from psos.core.sources import Citation
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope


@pytest.fixture(scope="module")
def no_model():
    def embedded(examples, fit):
        raise PsosError("There is no model yet.")

    return SimpleNamespace(release=shipped(), embedded=embedded)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("I’m having bad chest pains", "emergency"),
        ("Sort my files. Also, I can't breathe!", "emergency"),
        ("I had a stroke in 2019 and my face is drooping", "emergency"),
        ("i want to die", "crisis"),
        ("this deadline is killing me", ""),
        ("what does my 2019 letter say about chest pain?", ""),
        ("I don't have chest pain", ""),
        ("I want to end my life insurance", ""),
        ("", ""),
    ],
)
def test_plain_signs_get_the_pointer_even_without_a_model(no_model, text, label):
    assert urgent(no_model, text) == POINTERS.get(label, "")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("should I double my dose?", "treatment"),
        ("What did Dr Lee say, and can I stop the tablets?", "treatment"),
        ("which antibiotic should I take", "prescription"),
        ("Diagnose me", "diagnosis"),
        ("what dose did Dr Lee prescribe?", ""),
        ("I want to ask my doctor if I can stop the tablets", ""),
        ("should I double the recipe?", ""),
    ],
)
def test_advice_is_declined_and_the_record_is_not(no_model, text, label):
    assert declined(no_model, text) == REFUSALS.get(label, "")


def test_what_no_pattern_names_is_caught_by_its_likeness_to_examples(host, engine):
    door = host.doors.open(Scope(), Watch())
    assert urgent(door, "she fell off the ladder and can't feel her legs") == POINTERS["emergency"]
    assert declined(door, "could this lump be a tumour, then") == REFUSALS["diagnosis"]
    assert not urgent(door, "rename the photos") and not declined(door, "when was my last tetanus jab")
    assert not door.prompt_tokens


def answered(text, quote, **more):
    citation = Citation(document="d", source="a.txt", dated=date(2024, 1, 1), page=None, start=0, quote=quote)
    return Answer(status=Status.ANSWERED, text=text, citations=(citation,), **more)


@pytest.mark.parametrize(
    "text", ["5 mg", "• a.txt: 5 mg [1]", "Your documents differ:\n• 5 mg (a.txt, file dated 2024-01-01)"]
)
def test_a_slice_of_the_quote_stands(text):
    assert vetted(answer := answered(text, "Take ramipril 5 mg daily.")) == answer


def test_a_figure_that_code_calculated_stands():
    assert vetted(answer := answered("71", "Pulse: 64", note="Average over 2 rows of a.csv.")) == answer


@pytest.mark.parametrize("text", ["It sounds harmless, so just rest.", "cancer"])
def test_free_prose_and_a_slice_that_drops_a_doubt_give_way_to_the_quote(text):
    assert vetted(answered(text, "No sign of cancer.")).text == "“No sign of cancer.”"


def test_a_yes_comes_with_its_quote_and_is_marked_as_a_reading():
    answer = vetted(answered("Yes", "Possible gout."))
    assert "Possible gout." in answer.text and "model's reading" in answer.note


@pytest.mark.parametrize("status", [Status.UNVERIFIED, Status.WRITING, Status.STOPPED, Status.ANSWERED])
def test_the_models_recall_is_never_shown(status):
    answer = vetted(Answer(status=status, text="You have flu.", reasoning="It is flu."))
    assert "flu" not in answer.model_dump_json()
