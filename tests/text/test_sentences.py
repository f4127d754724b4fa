import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.text.sentences import MAX_CHARS, sentences
from psos.text.terms import terms
from psos.vault.library import passages

PIECES = [
    "Word",
    "word",
    " ",
    "  ",
    ". ",
    "? ",
    "\n",
    "\n\n",
    "# ",
    "。",
    "é",
    "x" * 700,
    "Dr. ",
    "3",
    "\u00a0",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def split(text):
    return [text[start:end] for start, end in sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Weber met J. R. Hart in the U.S. Navy.", "It cost 3.50 euros."],
        ["She said “Stop.”", "Did he?", "No!"],
        ["It fell in 1066.[12]", "Then came the tax."],
        ["Der Vertrag endet am 3. März 2025.", "Danach gilt er weiter."],
        ["1. Open the valve.", "Wait."],
    ],
)
def test_a_sentence_ends_where_a_reader_would_end_it(expected):
    assert split(" ".join(expected)) == expected


@given(TEXTS)
def test_sentences_hold_everything_but_white_space_and_none_is_too_long(text):
    found = split(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(sentence) <= MAX_CHARS and sentence == sentence.strip() for sentence in found)


@given(TEXTS, st.lists(st.integers(1, 3000), max_size=3))
def test_passages_are_slices_that_lose_nothing(text, breaks):
    cuts = list(passages.cut(text, [0, *sorted(breaks)]))
    assert all(text[cut.start :].startswith(cut.text) and len(cut.text) <= passages.MAX_CHARS for cut in cuts)
    assert "".join("".join(cut.text for cut in cuts).split()) == "".join(text.split())


def test_a_passage_knows_its_page_and_heading():
    text = "# Rent\n\nIt is due monthly.\n\nLate payment costs extra.\n\n# Pets\n\nNone."
    cuts = passages.cut(text, [0, text.index("Late")])
    assert [(cut.page, cut.heading) for cut in cuts] == [(1, "Rent"), (2, "Rent"), (2, "Pets")]


def test_terms_ignore_case_accents_and_endings():
    assert terms("CAFÉS Müller’s ﬁles") == terms("cafe muller's file")
