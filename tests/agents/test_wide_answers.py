import pytest

from psos.agents.answering.answer import Status
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.routing import Kind, kinds_of
from psos.progress import Watch
from psos.vault.library.library import Scope

REPORT = "Sales rose by 12 percent in spring. Maren lent the plans to Corvin. The depot will not close."


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Who signed the lease?", Kind.FACT),
        ("Could you summarize report.pdf?", Kind.SUMMARY),
        ("What’s the lease about?", Kind.SUMMARY),
        ("Fasse den Vertrag zusammen", Kind.SUMMARY),
        ("How do I reset the boiler?", Kind.EXPLANATION),
        ("Which of my files mention Anna?", Kind.SEVERAL),
        ("¿Cuánto gasté?", Kind.TABLE),
    ],
)
def test_a_plain_request_is_routed_without_the_model(host, engine, question, kind):
    assert kinds_of(Inquiry(host.doors.open(Scope(), Watch())), question) == [kind]
    assert engine.jobs == []


@pytest.mark.parametrize("kind", [Kind.FACT, Kind.SEVERAL])
def test_the_model_decides_where_there_is_only_a_hint(host, engine, kind):
    engine.choices["route"] = kind
    assert kinds_of(Inquiry(host.doors.open(Scope(), Watch())), "What does each tenant pay?")[0] is kind


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        ("Sales rose by 12 percent.", "Sales rose by 12 percent."),
        ("Sales rose by 21 percent.", "“Sales rose by 12 percent in spring.”"),
        ("Sales rose by 12 percent in Paris.", "“Sales rose by 12 percent in spring.”"),
        ("Sales rose in spring by 12.", "“Sales rose by 12 percent in spring.”"),
        ("Maren lent Corvin.", "“Maren lent the plans to Corvin.”"),
        ("The depot will close.", "“The depot will not close.”"),
        ("Corvin lent the plans to Maren.", "“Maren lent the plans to Corvin.”"),
        ("Sales rose by 12 percent. Everyone enjoyed a lovely picnic.", "Sales rose by 12 percent."),
    ],
)
def test_each_claim_of_a_summary_is_confirmed_replaced_or_dropped(add, ask, engine, claim, shown):
    add("report.txt", REPORT)
    engine.replies["summarise"], engine.choices["verify"] = claim, "No"
    answer = ask("Summarise the report")
    assert answer.text == shown
    assert all(citation.quote in REPORT for citation in answer.citations)


def test_a_summary_draws_on_the_whole_of_a_long_document(add, ask, engine):
    add(
        "diary.txt",
        "\n\n".join(f"On day {day} the crew mended nets and counted the gulls again." for day in range(400)),
    )
    ask("Summarise the diary")
    days = [
        int(line.split()[2])
        for line in engine.prompts("summarise")[0].messages[-1].text.splitlines()
        if "crew" in line
    ]
    assert days[0] < 50 < 349 < days[-1]
    assert len(days) < 12


def test_a_summary_asks_which_document_if_that_is_unclear(add, ask):
    add("a.txt", REPORT)
    add("b.txt", "Something else.")
    assert ask("Summarise this document").text == "Which document do you mean?"
    assert ask("Summarise the history of Peru").status is Status.DECLINED


@pytest.fixture
def warranties(add, engine):
    add("oven.txt", "The oven has a warranty of two years.")
    add("fridge.txt", "The fridge has a warranty of five years.")
    engine.spans = ["two years", "five years"]


def test_a_comparison_answers_each_part_from_its_own_source(warranties, ask, engine):
    engine.replies["split"] = "What is the oven's warranty?\nWhat is the fridge's warranty?\nWhat is love?"
    answer = ask("Compare the warranty of the oven and the fridge")
    assert (
        answer.text
        == "• What is the oven's warranty? two years [1]\n• What is the fridge's warranty? five years [2]"
    )
    assert [citation.source.endswith("oven.txt") for citation in answer.citations] == [True, False]


def test_one_question_to_all_documents_is_answered_by_each_that_can(warranties, add, ask, engine):
    add("cake.txt", "Bake it for an hour.")
    engine.replies["split"] = "How long is the warranty?"
    lines = ask("What is the warranty in each document?").text.splitlines()
    assert sorted(line[:-4] for line in lines) == ["• fridge.txt: five years", "• oven.txt: two years"]


def test_the_documents_that_mention_a_thing_are_listed_with_their_words(warranties, ask):
    answer = ask("Which of my files mention the fridge?")
    assert answer.text == "• fridge.txt: “The fridge has a warranty of five years.”"


def test_sentences_that_follow_each_other_make_one_citation(add, ask, engine):
    add("boiler.txt", "To reset the boiler, turn the dial. Wait ten seconds. It is blue. Hold the button.")
    engine.replies["explain"] = "1. Turn the dial.\n2. Wait ten seconds.\n3. Hold the button."
    answer = ask("How do I reset the boiler?")
    assert answer.text == "Turn the dial. [1]\nWait ten seconds. [1]\nHold the button. [2]"
    assert answer.citations[0].quote == "To reset the boiler, turn the dial. Wait ten seconds."
