import pytest

from psos.agents.learning.conversation import Correction, converse
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

ASKED = "¿Qué te gusta comer?"


@pytest.fixture
def say(host, engine):
    def say(said, replies="¡Qué bien! ¿Y qué bebes?", mended=None, language="Spanish", words=("queso",)):
        engine.replies |= {"converse": replies, "converse_correct": mended or ""}
        door = host.doors.for_study(Scope(), Watch())
        return converse(door, language, "food", words, [("", ASKED)] if said else [], said)

    return say


def test_the_partner_opens_with_a_question_on_the_topic_and_its_words(say, engine):
    exchange = say("", f"{ASKED} Yo como")
    assert (exchange.reply, exchange.corrections) == (ASKED, ())
    assert "food, queso" in engine.prompts("converse")[0].messages[-1].text


@pytest.mark.parametrize("language", ["Spanish", "español", "es-MX"])
def test_missing_accents_are_put_right_by_the_dictionary(say, language):
    corrections = say("Tambien bebo cafe todos los dias.", language=language).corrections
    assert [(each.better, each.verified) for each in corrections] == [
        ("También", True),
        ("café", True),
        ("días", True),
    ]


def test_verbs_plurals_and_names_that_the_dictionary_lacks_are_left_alone(say):
    assert say("Practico con Marek y comimos manzanas rojas.").corrections == ()


def test_a_misspelt_word_is_corrected_where_the_dictionary_has_every_form(say):
    (correction,) = say("Je mange du fromaje.", "Et tu bois quoi ?", language="French").corrections
    assert correction == Correction(said="fromaje", better="fromage", verified=True)


def test_the_models_correction_is_unverified_and_its_rewriting_is_dropped(say):
    (correction,) = say("Yo come pan.", mended="Yo como pan.").corrections
    assert (correction.better, correction.verified) == ("Yo como pan.", False)
    assert say("Yo come pan.", mended="Me encanta la fruta fresca.").corrections == ()


@pytest.mark.parametrize("bad", [f"¡Muy bien, amigo! {ASKED}", "Como pan.", "What do you like to eat?", ""])
def test_a_line_that_repeats_or_is_in_english_is_tried_again_and_then_replaced(say, bad):
    assert say("Como pan.", [bad, "¿Y qué bebes?"]).reply == "¿Y qué bebes?"
    assert say("Como pan.", bad).reply == "¿Puedes contarme más?"


def test_a_language_without_a_dictionary_has_only_the_model(say):
    assert say("Lubię chleb.", "A co pijesz?", language="Polish").reply == "A co pijesz?"
    with pytest.raises(PsosError, match="could not keep up a conversation in Polish"):
        say("Lubię chleb.", "What do you drink?", language="Polish")


def test_a_speech_is_refused(say):
    with pytest.raises(PsosError, match="at most 300 characters"):
        say("muy " * 100)
