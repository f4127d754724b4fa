import pytest

from psos.agents.writing import revising
from psos.agents.writing.pieces import pieces
from psos.core.governance.constitution import Purpose
from psos.core.inference.jobs import Reply
from psos.core.sources import Labelled
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

RENT = "The monthly rent that Anna pays for the flat is 1,940 euros."


@pytest.fixture
def revise(host, engine):
    def revise(program, text, replies, *how):
        engine.replies[program] = replies
        door = host.doors.open(Scope(), Watch(), purpose=Purpose.WRITING)
        return getattr(revising, program)(door, Labelled(text, frozenset()), *how)

    return revise


def test_marks_stay_with_their_sentences_and_never_reach_the_model(revise, engine):
    text = "# Rent\n\n- It is 940 euros. [2] It is due [1] today.[unverified] Pay it."
    replies = ["Miete", "Es sind 940 Euro.[7]", "Sie ist heute fällig.", "Zahle sie."]
    revision = revise("translate", text, replies, "german")
    assert (
        revision.text == "# Miete\n\n- Es sind 940 Euro.[2] Sie ist heute fällig.[1][unverified] Zahle sie."
    )
    assert not revision.warnings
    assert not any("[" in prompt.messages[-1].text for prompt in engine.prompts("translate"))


def test_code_is_left_alone_and_tables_and_wrapped_lines_are_cut_as_they_read():
    text = "```\nprint(one)\n```\n| Item | 12 |\n|---|---|\n" + "This line was wrapped by a mail program " * 2
    found = [piece.words for piece in pieces(text.strip() + "\nin the middle.")]
    assert found == ["Item", "This line was wrapped by a mail program " * 2 + "in the middle."]


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("The rent that Anna pays for the flat is high.", "lost “1,940”"),
        ("The monthly rent for the flat is 1,940 euros.", "lost “Anna”"),
        ("The rent Anna pays for flat 7 is 1,940 euros.", "made up “7”"),
        ("The rent Anna pays Bob for the flat is 1,940 euros.", "made up “Bob”"),
        ("Here is the text: Anna pays 1,940 euros.", "talked about the text"),
        ("The rent Anna pays for the flat is not 1,940 euros.", "“not”"),
        ("Cats chase Anna over the 1,940 moonlit roofs.", "changed the meaning"),
        (f"{RENT} That is the rent.", "no shorter"),
        ("", "wrote nothing"),
    ],
)
def test_a_piece_that_fails_a_check_keeps_its_words_and_the_owner_is_told(revise, reply, why):
    revision = revise("shorten", RENT, reply)
    assert revision.text == RENT
    assert why in revision.warnings[0]


def test_a_figure_may_change_its_spelling(revise):
    before, after = "The rent of 1,940 euros is 3 days late.", "The rent of 1940 euros is three days late."
    assert revise("rewrite", before, after).text == after


def test_a_cited_sentence_must_follow_from_its_old_words(revise, engine):
    engine.choices["verify"] = "No"
    revision = revise("rewrite", f"{RENT}[1]", "The monthly rent that Anna gets for the flat is 1,940 euros.")
    assert revision.text == f"{RENT}[1]"


def test_a_translation_is_not_its_source_again_unless_that_is_a_name(revise):
    revision = revise("translate", f"{RENT}\nTom Weller", [RENT, "Tom Weller"], "French")
    assert len(revision.warnings) == 1
    assert "untranslated" in revision.warnings[0]


def test_a_reply_that_was_cut_off_is_not_used(revise, engine, monkeypatch):
    monkeypatch.setattr(engine, "_generate", lambda *_: Reply("Anna zahlt 1.940 Euro für", cut=True))
    assert "ran out of room" in revise("translate", RENT, "", "German").warnings[0]


@pytest.mark.parametrize(
    ("text", "language", "problem"),
    [("Word. " * 3000, "German", "a part at a time"), ("12 + 3", "German", "no words"), (RENT, " ", "Name")],
    ids=["long", "wordless", "no language"],
)
def test_what_cannot_be_done_is_refused_before_the_model_runs(revise, engine, text, language, problem):
    with pytest.raises(PsosError, match=problem):
        revise("translate", text, "", language)
    assert not engine.prompts("translate")
