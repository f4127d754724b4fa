"""Reduces text to the terms by which it is matched."""

import re
import threading
import unicodedata
from itertools import pairwise

import Stemmer

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han and Hangul
WORD = re.compile(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+(?:\+\+|#)?)")
ACCENTS = re.compile("[\u0300-\u036f]")


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english")  # it has state, so threads may not share one


_per_thread = _PerThread()


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()


def words(text: str) -> list[str]:
    """Folded words. Scripts that put no spaces between words give each character and each pair."""
    found = []
    for run, word in WORD.findall(fold(text)):
        found += [word] if word else [*run, *map("".join, pairwise(run))]
    return found


def terms(text: str) -> list[str]:
    return list(_per_thread.stemmer.stemWords(words(text)))
