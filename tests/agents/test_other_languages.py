"""Questions that the reader cannot check. The scripted model copies what it is told to, and agrees."""

import pytest

from psos.agents.answering.answer import Status
from psos.core.inference import models
from psos.core.inference.jobs import Choice, Choose


@pytest.fixture
def answered(add, ask, engine):
    def answered(text, question, reply):
        add("text.txt", text)
        engine.replies["answer"] = reply
        return ask(question)

    return answered


@pytest.mark.parametrize(
    ("text", "question", "reply"),
    [
        ("Hunde und Katzen duldet der Vermieter nicht.", "Wie heißt der Vermieter?", "Hunde und Katzen"),
        ("Eine Kopie geht an den Notar.", "Wer ist der Notar?", "Eine Kopie"),
        ("Die Kaution liegt auf dem Sparbuch.", "Wie hoch ist die Kaution?", "auf dem Sparbuch"),
        ("Das Zelt hat zwölf Stangen.", "Was kostet das Zelt?", "zwölf"),
        ("Die Gäste bekommen zum Abschied ein Bild.", "Wie viele Gäste?", "bekommen zum Abschied ein Bild"),
        ("Der Umzug ist Sache des Mieters.", "Wann ist der Umzug?", "Sache des Mieters"),
        ("Un conductor del hotel le espera.", "¿Cómo se llama el hotel?", "Un conductor"),
        ("La cena, de una hora, es el 3 de mayo.", "¿A qué hora es la cena?", "el 3 de mayo"),
        ("La obra cuesta 900 euros.", "¿Por qué hay obra?", "900 euros"),
        ("Le loyer se paie par virement.", "Combien est le loyer ?", "par virement"),
    ],
)
def test_a_reply_of_another_kind_than_was_asked_for_is_declined(answered, text, question, reply):
    answer = answered(text, question, reply)
    assert (answer.status, answer.nearest.quote) == (Status.DECLINED, text)


@pytest.mark.parametrize(
    ("text", "question", "reply"),
    [
        ("Der Vermieter heißt Berg.", "Wie heißt der Vermieter?", "Berg"),
        ("Als Notar wirkt Jana Roth mit.", "Wer ist der Notar?", "Jana Roth"),
        ("Die Kaution beträgt zwei Monatsmieten.", "Wie hoch ist die Kaution?", "zwei Monatsmieten"),
        ("Die Kaution ist eine Monatsmiete.", "Wie hoch ist die Kaution?", "eine Monatsmiete"),
        ("Der Umzug ist nach Ostern.", "Wann ist der Umzug?", "nach Ostern"),
        ("Die Reinigung kostet nichts.", "Was kostet die Reinigung?", "nichts"),
        ("Kundennummer: K-4711", "Was ist meine Kundennummer?", "K-4711"),
        ("Su hotel es el Miramar.", "¿Cómo se llama el hotel?", "el Miramar"),
        ("La cena anual es a las nueve.", "¿Cuándo es la cena anual?", "a las nueve"),
        ("Hay obra porque el techo gotea.", "¿Por qué hay obra?", "porque el techo gotea"),
        ("Le loyer est de six cents euros.", "Combien est le loyer ?", "six cents euros"),
    ],
)
def test_a_reply_of_the_right_kind_needs_no_second_opinion(answered, engine, text, question, reply):
    assert answered(text, question, reply).text == reply
    assert not engine.prompts("holds_answer")


@pytest.fixture
def finding_it(engine, monkeypatch):
    def likely(yes):
        run, choice = engine.run, Choice({"Yes": yes, "No": 1 - yes})
        monkeypatch.setattr(
            engine, "run", lambda job, *a, **k: choice if isinstance(job, Choose) else run(job, *a, **k)
        )

    return likely


@pytest.mark.parametrize(("yes", "status"), [(0.3, Status.ANSWERED), (0.03, Status.DECLINED)])
def test_the_model_is_asked_where_code_knows_no_kind(answered, finding_it, yes, status):
    finding_it(yes)
    assert answered("Der Zähler hängt im Flur.", "Wo ist der Zähler?", "im Flur").status is status


@pytest.mark.parametrize(("yes", "status"), [(0.9, Status.ANSWERED), (0.3, Status.DECLINED)])
def test_it_must_be_sure_of_a_sentence_that_is_only_close_in_meaning(
    answered, engine, finding_it, monkeypatch, yes, status
):
    meaning = engine._vector("Bus")
    monkeypatch.setattr(engine, "_vector", lambda text: meaning)
    monkeypatch.setattr(models, "MULTILINGUAL", "scripted-embedding")
    finding_it(yes)
    assert answered("Der Bus fährt um 7 Uhr ab.", "Wann kommt der Bus zurück?", "um 7 Uhr").status is status


def test_was_means_what_in_german_and_asks_for_a_yes_or_no_in_english(answered):
    german = "Neue Gäste erhalten am Empfang einen Stadtplan, den sie nach der Abreise gern behalten dürfen."
    assert answered(german, "Was erhalten neue Gäste?", "einen Stadtplan").text == "einen Stadtplan"
    assert answered("Rent was paid in May.", "Was rent paid?", "in May").text == "Yes"


def test_a_yes_or_no_is_not_pieced_together_from_two_sentences(answered):
    answer = answered("Es gibt Urlaub. Es gibt eine Probezeit.", "Gibt es Urlaub in der Probezeit?", "")
    assert len(answer.citations) == 1


def test_english_keywords_are_not_taken_for_another_language(answered, engine):
    engine.choices["holds_answer"] = "No"
    assert answered("The monthly rent is 940 euros.", "monthly rent", "940 euros").text == "940 euros"
    assert not engine.prompts("holds_answer")
