from datetime import date

import pytest

from psos import resources
from psos.agents.answering.answer import Answer, Status
from psos.agents.specialists.health import explaining, papers
from psos.agents.specialists.health.instructions import instructions
from psos.agents.specialists.health.on_record import Records
from psos.agents.specialists.health.personal import is_private
from psos.core.sources import Citation, Excerpt, Source

GLOSSARY = explaining.glossary_of(resources.load("settings/health_glossary")["health_glossary"])
TEXTS = (
    "Collected 20 November 2024\nHemoglobin A1c 7.9 % (4.0-5.6) H\nLDL cholesterol 3.9 mmol/L",
    "Collected 8 March 2024\nHbA1c 5.2 % (4.0-5.6)\nCholesterol 5.1 mmol/L\nSodium 139 mmol/L (135-145)",
    "2 April 2024\nYou were seen today for type 2 diabetes.\nYour medicine is metformin 500 mg. "
    "Take one tablet twice daily.\nYour mother is well.",
    "9 December 2024\nStop metformin.\nYour sodium came back at 128.",
)


def read(*texts):
    sources = (
        Source(f"d{at}", "health", f"{at}.txt", "Letter", date(2030, 1, 1)) for at in range(len(texts))
    )
    return [papers.read(Excerpt(source, 0, text)) for source, text in zip(sources, texts, strict=True)]


RECORDS = Records(read(*TEXTS), GLOSSARY, date(2025, 1, 10))


def lines(question):
    return RECORDS.answer(question).text.splitlines()


@pytest.mark.parametrize(
    "question", ["What was my HbA1c?", "whats my a1c", "latest HbA1c result please", "Has my HbA1c gone up?"]
)
def test_the_latest_result_comes_first_under_any_of_its_names(question):
    latest, earlier = lines(question)
    assert latest.startswith("Latest, 20 November 2024: Hemoglobin A1c 7.9 % (above the record's range")
    assert earlier.startswith("Earlier, 8 March 2024: HbA1c 5.2 %")
    assert [citation.document for citation in RECORDS.answer(question).citations] == ["d0", "d1"]


@pytest.mark.parametrize(
    "period",
    [
        "in march",
        "on 8 Mar",
        "on 8th of March",
        "on 2024-03-08",
        "in March 2024",
        "before June",
        "ten months ago",
    ],
)
def test_a_named_time_picks_its_result_and_the_latest_still_follows(period):
    picked, latest = lines(f"What was my HbA1c {period}?")
    assert picked.startswith("8 March 2024") and latest.startswith("Latest, 20 November")


def test_a_time_without_a_result_is_said_to_have_none():
    assert lines("What was my HbA1c in 2019?")[0] == "I find no result of that date."


def test_a_longer_name_is_another_test():
    assert "3.9" in lines("my LDL cholesterol?")[0] and "5.1" in lines("my cholesterol?")[0]
    assert not RECORDS.answer("What is my HDL cholesterol?")


def test_high_and_low_are_the_records_word_and_the_meaning_a_clinicians():
    result, caution = lines("Is my LDL high?")
    assert "gives no range or flag" in result and "clinician must say" in caution


def test_a_later_result_that_the_timeline_cannot_read_is_quoted():
    assert "came back at 128" in lines("What is my sodium?")[1]


def test_a_search_that_finds_one_result_gives_way_to_all_of_them():
    quote = Citation.of(RECORDS.papers[1].statements[1].quote)
    found = Answer(status=Status.ANSWERED, text="5.2", citations=(quote,))
    assert RECORDS.in_place_of(found, "Where does my HbA1c stand?").text.startswith("Latest, 20 November")
    assert not RECORDS.in_place_of(found, "Where does my sodium stand?")
    assert RECORDS.in_place_of(nothing := Answer(status=Status.DECLINED), "Where does my sodium stand?")
    assert not RECORDS.in_place_of(nothing, "When is my sodium to be tested again?")


@pytest.mark.parametrize("question", ["How much metformin do I take?", "what's my metformin dose"])
def test_a_dose_comes_with_what_later_records_say(question):
    stopped, dose, _ = lines(question)
    assert "Stop metformin" in stopped and "500 mg. Take one tablet twice daily" in dose


def test_a_diagnosis_is_quoted_though_the_record_does_not_call_it_one():
    quoted, _ = lines("What have I been diagnosed with?")
    assert quoted == "2 April 2024: “You were seen today for type 2 diabetes.”"


@pytest.mark.parametrize(
    "question",
    [
        "What is HbA1c?",
        "Is my HbA1c dangerous?",
        "Why is my HbA1c high?",
        "How do I get my HbA1c down?",
        "How can I change my HbA1c?",
        "Does my HbA1c mean that I have diabetes?",
        "How much metformin should I take?",
        "Can I take more metformin?",
        "Do I take too much metformin?",
        "Diagnose me",
        "What illness do I have?",
    ],
)
def test_advice_and_meanings_are_not_answered_from_the_record(question):
    assert not RECORDS.answer(question)


@pytest.mark.parametrize(
    "order",
    ["Take one tablet every morning.", "Use it twice daily.", "Two puffs at night.", "Take 5 mg daily."],
)
def test_an_order_takes_its_medicine_from_the_sentence_before(order):
    (one,) = instructions(read(text := f"I have started you on budesonide 5 mg. {order}"))
    assert (one.kind, one.quote.text, one.doses) == ("medicine", text, {"budesonide": "5 mg"})


@pytest.mark.parametrize(
    "text",
    [
        "Your medicine is ramipril 5 mg. Take vitamin D every morning.",
        "Your medicine is ramipril 5 mg. Take a walk every morning.",
        "Your medicine is ramipril 5 mg.\n\nTake one tablet every morning.",
        "Stop ramipril 5 mg. Take one tablet every morning.",
        "You have ramipril 5 mg and aspirin 75 mg. Take one tablet every morning.",
    ],
)
def test_it_takes_no_medicine_that_may_not_be_its_own(text):
    assert not any("ramipril" in one.text for one in instructions(read(text)))


@pytest.mark.parametrize(
    ("text", "private"),
    [
        *((text, True) for text in ("collect lansoprazole", "my Crohn’s review", "take my evening tablet")),
        *((text, True) for text in ("I have tendonitis", "order more pills", "book the leukaemia clinic")),
        *((text, False) for text in ("call the dentist at 9", "go running", "charge my tablet in April")),
        *((text, False) for text in ("frame my diploma", "buy a lithium battery", "take the tablet to Ana")),
    ],
)
def test_only_a_medicine_or_a_condition_makes_a_note_private(text, private):
    assert is_private(text) == private
