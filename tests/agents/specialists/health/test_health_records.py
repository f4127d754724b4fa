from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos import resources
from psos.agents.specialists.health import explaining, papers, visit
from psos.agents.specialists.health.instructions import instructions
from psos.agents.specialists.health.results import Result
from psos.agents.specialists.health.timeline import about, timeline
from psos.core.sources import Excerpt, Source
from psos.errors import PsosError

GLOSSARY = explaining.glossary_of(resources.load("settings/health_glossary")["health_glossary"])


def read(*texts):
    sources = (
        Source(f"d{at}", "health", f"{at}.txt", "Letter", date(2030, 1, 1)) for at in range(len(texts))
    )
    return [papers.read(Excerpt(source, 0, text)) for source, text in zip(sources, texts, strict=True)]


def asked(*texts):
    return [(question.kind, question.text) for question in visit.questions(read(*texts), [], 0.2)]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        *((one, "14 March 2024") for one in ("2024-03-14", "14/03/2024", "3/14/24", "14.03.2024")),
        *(
            (one, "14 March 2024")
            for one in ("14th of March 2024", "Mar. 14, 2024", "14-Mar-24", "14. März 2024")
        ),
        ("03/04/2024", "4 March 2024 or 3 April 2024"),
        ("March 2024", "March 2024"),
        ("03/2024", "March 2024"),
        ("2024", "2024"),
    ],
)
def test_a_date_is_shown_as_exactly_as_it_was_written(written, shown):
    assert [entry.when for entry in timeline(read(f"The knee was scanned in {written}."))] == [shown]


def test_another_date_in_the_record_settles_which_is_the_month():
    entries = timeline(read("Scanned on 03/04/2024. Seen again on 25/04/2024."))
    assert [entry.when for entry in entries] == ["3 April 2024", "25 April 2024"]


def test_a_missing_year_is_the_nearest_and_is_said_to_be_assumed():
    first, _ = timeline(read("5 January 2024\n\nWe met on 20 December."))
    assert first.when == "20 December 2023" and "No year" in first.day.doubt


@pytest.mark.parametrize(
    "text",
    [
        "DOB: 12/05/1971",
        "Date of birth 12 May 1971",
        "Ann was born in 1971.",
        "Give vitamin D in 2000 IU drops.",
    ],
)
def test_birth_dates_and_amounts_are_no_events_and_the_files_date_is_not_used(text):
    assert [(entry.when, entry.text) for entry in timeline(read(text))] == [("No date given", "Letter")]


@pytest.mark.parametrize(
    "text",
    [
        "Collected: 14/03/2024    Printed: 20/03/2024\nFerritin     9     ug/L    15 - 150   L",
        "14 March 2024\n\nYour ferritin was 9 ug/L (normal range 15-150).",
        "Date: 2024-03-14; Test: Ferritin; Result: 9; Unit: ug/L; Low: 15; High: 150",
        "Test: Ferritin (ug/L); 14 Mar 2024: 9; Range: 15–150",
        "Datum: 14.03.2024; Parameter: Ferritin; Ergebnis: 9; Einheit: ug/L; Referenzbereich: 15,0-150,0",
    ],
)
def test_a_result_is_the_same_in_a_report_a_letter_and_a_table(text):
    (entry,) = (entry for entry in timeline(read(text)) if entry.result)
    result = entry.result
    assert (entry.when, result.key, result.amount, result.flag) == (
        "14 March 2024",
        "ferritin",
        "9 ug/L",
        "low",
    )


def test_doses_targets_and_batches_are_no_results():
    text = "Take 20 mg daily. The target is 48 mmol/mol.\nVaccine: Flu; Date: 2024-03-14; Batch: 4481"
    assert not any(entry.result for entry in timeline(read(text)))


def test_a_result_gets_no_date_that_may_be_another_events():
    entries = timeline(read("Operated on 3 May 2010, and again on 9 June 2012. Sodium 133 mmol/L."))
    assert (entries[-1].when, entries[-1].text) == ("No date given", "Sodium 133 mmol/L")


@pytest.mark.parametrize(
    ("value", "span", "flag"),
    [
        ("900", "", ""),
        ("5.0", "3.5-5.0", ""),
        ("5,1", "3,5-5,0", "high"),
        ("250,000", "150,000-400,000", ""),
        (">90", ">60", ""),
        ("<5", "<3", ""),
        ("<5", "5-10", "low"),
        ("Positive", "Negative", "flagged"),
    ],
)
def test_only_the_records_own_range_flags_a_result(value, span, flag):
    assert Result("Test", value, range=span).flag == flag


def test_a_request_narrows_the_timeline_by_year_and_subject_and_says_so():
    entries = timeline(read("Knee scan in 2019. Knee surgery in 2021. Flu in 2021."))
    picked, note = about(entries, "Show the history of my knee since 2020")
    assert [entry.text for entry in picked] == ["Knee surgery in 2021."] and note


PIECES = "12/05/2024|3 May|in 1999|DOB:|Hb|9,1|g/dL|(1-2)|"
PIECES += "; Result: |Test: |daily|20 mg|for 9 weeks|31.12.9999|.|\n"


@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=4), max_size=25).map(" ".join))
def test_whatever_a_record_holds_all_that_is_shown_is_a_slice_of_it(text):
    found = read(text)
    quotes = [one.quote for one in (*timeline(found), *instructions(found))]
    quotes += [quote for question in visit.questions(found, [], 0.2) for quote in question.quotes]
    assert all(text[quote.start : quote.end] == quote.text for quote in quotes)


def test_the_visit_list_asks_about_the_latest_flag_and_about_changes():
    (flagged, high), (changed, back) = asked(
        "Date: 1 March 2024\nHaemoglobin 11 g/dL (12-15)\nLDL 3.5 mmol/L (<3)\nSodium 140 mmol/L (135-145)",
        "Date: 1 June 2024\nHemoglobin 12.5 g/dL (12-15)\nLDL 3.9 mmol/L (<3)\nSodium 141 mmol/L (135-145)",
    )
    assert (flagged, changed) == ("flagged", "change")
    assert "3.9 mmol/L" in high and "Before that it was 3.5" in high and "from 11 g/dL" in back


def test_results_in_different_units_are_not_compared():
    assert not asked("Date: 1 March 2024\nGlucose 5 mmol/L", "Date: 1 June 2024\nGlucose 90 mg/dL")


def test_records_that_disagree_are_both_shown():
    found = asked(
        "Date: 1 March 2024\nRamipril 5 mg daily.\nAllergies: none\nTSH 2.1 mIU/L",
        "Date: 1 March 2024\nRamipril 10mg daily.\nAllergies: penicillin\nTSH 1.2 mIU/L",
    )
    assert [kind for kind, _ in found] == ["disagreement"] * 3


def test_a_doubt_and_a_follow_up_become_questions():
    (_, doubt), (_, follow_up) = asked("1 March 2024\n\nPossible gout. Repeat the test in three months.")
    assert "Possible gout" in doubt and "1 June 2024" in follow_up


def test_what_is_stopped_forbidden_or_as_needed_is_no_instruction():
    text = "Do not take aspirin 75 mg daily. Stop ramipril 5 mg daily. Codeine 30 mg every 6 hours as needed."
    assert not instructions(read(text))


@pytest.mark.parametrize(
    "request_",
    [
        "What does eGFR mean?",
        "what's my eGFR of 55 mean",
        "Explain the term “eGFR”",
        "My letter says eGFR, what is that?",
    ],
)
def test_the_term_is_found_in_a_question(request_):
    assert explaining.term_in(request_, GLOSSARY) == "eGFR"


def test_the_records_explain_a_term_before_the_glossary_does():
    found = explaining.explain("anaemia", read("You have anaemia, which means too few red cells."), GLOSSARY)
    assert (found.origin, found.caution, len(found.quotes)) == ("records", "", 1)


def test_a_mention_is_no_explanation_and_the_glossary_is_marked():
    found = explaining.explain("Ferritin", read("Your ferritin is a little low."), GLOSSARY)
    assert found.origin == "glossary" and "language model wrote" in found.caution


@pytest.mark.parametrize("term", ["xerostomia", "pulmonary hypertension"])
def test_an_unknown_term_is_said_to_be_so(term):
    assert explaining.explain(term, [], GLOSSARY).text.startswith("I do not know")


def test_a_term_has_a_limit_of_length():
    with pytest.raises(PsosError, match="one term"):
        explaining.explain("a" * 81, [], GLOSSARY)
