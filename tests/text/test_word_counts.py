from spellchecker import SpellChecker

from psos.text.word_counts import word_counts


def test_counts_read_in_pieces_are_the_dictionarys_own():
    assert word_counts("ru") == SpellChecker(language="ru").word_frequency.dictionary
