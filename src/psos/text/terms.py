"""Reduces text to the terms by which it is matched."""

import re
import threading
import unicodedata
from itertools import pairwise

import Stemmer

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han and Hangul
WORD = re.compile(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+(?:\+\+|#)?)")
ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#)?")  # the same, three times as fast
ACCENTS = re.compile("[\u0300-\u036f]")


class _PerThread(threading.local):
    def __init__(self) -> None:
        # It has state, so threads may not share one. Its cache costs more than it saves.
        self.stemmer = Stemmer.Stemmer("english", 0)


_per_thread = _PerThread()


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()


def words(text: str) -> list[str]:
    """Folded words. Scripts that put no spaces between words give each character and each pair."""
    if (folded := fold(text)).isascii():
        return ASCII_WORD.findall(folded)
    found = []
    for run, word in WORD.findall(folded):
        found += [word] if word else [*run, *map("".join, pairwise(run))]
    return found


def terms(text: str) -> list[str]:
    return list(_per_thread.stemmer.stemWords(words(text)))
