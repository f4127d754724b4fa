"""Finds misspelt words. The dictionary suspects and suggests, and the model picks what fits the sentence."""

import functools
import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from psos.agents.tools.job import Job
from psos.core.door import Value
from psos.core.sources import Labelled
from psos.errors import PsosError

if TYPE_CHECKING:
    from spellchecker import SpellChecker

# A word that is no part of a contraction, an address, a path or a compound.
WORD = re.compile(r"(?<![\w'’./@\\-])[^\W\d_]{3,24}(?![\w'’@/-]|\.\w)")
SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\w))+")
# Before a word that has a capital only because it comes first.
SENTENCE_START = re.compile(r"(^|[.!?\n\"'#])\W*$")
LANGUAGES = ("en", "de", "es", "fr")
# From a right spelling that the dictionary lacks to one that it has: British to American, plural to singular.
VARIANTS = (
    ("our", "or"),
    ("is(e|ing|ation)", r"iz\1"),
    ("ys(e|ing)", r"yz\1"),
    ("re(s?)$", r"er\1"),
    ("ll(ed|ing|er)", r"l\1"),
    ("ence", "ense"),
    ("ogue", "og"),
    ("mme", "m"),
    ("ae|oe", "e"),
    ("que", "ck"),
    ("(?<=[a-z]{3}[bdgkmnpt])s$", ""),
)
JARGON = 3  # a word that comes this often is meant
FOREIGN = 4  # so many unknown words, if they are a large share, are another language
COMMON = 1000  # uses in the dictionary's corpus. A rarer word is seldom what was meant
MOST_SUSPECTS = 30
MOST_SUGGESTIONS = 5


@dataclass(frozen=True)
class Slip:
    wrong: str
    right: str
    likelihood: float


def slips(job: Job, text: str) -> tuple[list[Slip], int]:
    """The likeliest first, and how many unknown words went unchecked."""
    words = {word.lower() for word in WORD.findall(text)}
    dictionary = _dictionary_for(job, words)
    suspects = _suspects(job, text, dictionary)
    found = []
    for done, place in enumerate(suspects[:MOST_SUSPECTS]):
        job.door.watch.report("Checking the spelling", done, len(suspects))
        if slip := _slip(job, place, dictionary):
            found.append(slip)
    return sorted(found, key=lambda slip: -slip.likelihood), len(suspects[MOST_SUSPECTS:])


@functools.cache
def _dictionary(language: str) -> "SpellChecker":
    from spellchecker import SpellChecker  # slow to load

    return SpellChecker(language)


def _dictionary_for(job: Job, words: set[str]) -> "SpellChecker":
    if sum(not _is_known(job, word, _dictionary("en")) for word in words) <= len(words) / 3:
        return _dictionary("en")
    best = min(map(_dictionary, LANGUAGES), key=lambda dictionary: len(dictionary.unknown(words)))
    if _is_foreign(words, best):
        raise PsosError("I can check the spelling of English, German, Spanish and French only.")
    return best


def _is_foreign(words: Collection[str], dictionary: "SpellChecker") -> bool:
    unknown = len(dictionary.unknown(words))
    return unknown >= FOREIGN and unknown > 0.4 * len(words)


def _suspects(job: Job, text: str, dictionary: "SpellChecker") -> list[re.Match[str]]:
    """One place for each unknown word. Names, jargon and sentences in another language are left out."""
    counts = Counter(word.lower() for word in WORD.findall(text))
    suspects = {}
    for sentence in SENTENCE.finditer(text):
        places = list(WORD.finditer(text, *sentence.span()))
        if _is_foreign({place[0] for place in places if place[0].islower()}, dictionary):
            continue
        for place in places:
            word = place[0].lower()
            if counts[word] < JARGON and _is_no_name(place) and not _is_known(job, word, dictionary):
                suspects[place[0]] = place
    return list(suspects.values())


def _is_no_name(place: re.Match[str]) -> bool:
    before = place.string[max(0, place.start() - 4) : place.start()]
    return place[0].islower() or (place[0].istitle() and bool(SENTENCE_START.search(before)))


def _is_known(job: Job, word: str, dictionary: "SpellChecker") -> bool:
    if word in dictionary or word.removesuffix("s") in job.lexicon.spelt_right:
        return True
    return any(re.sub(variant, usual, word) in dictionary for variant, usual in VARIANTS)


def _slip(job: Job, place: re.Match[str], dictionary: "SpellChecker") -> Slip | None:
    wrong, quoted = place[0], set(WORD.findall(" ".join(job.request.values("text")).lower()))
    near = dictionary.known(dictionary.edit_distance_1(wrong.lower()))
    further = dictionary.candidates(wrong.lower()) if not near and len(wrong) > 5 else None
    options = sorted(near or further or (), key=lambda word: (-dictionary[word], word))
    options = [w for w in options if w in quoted] or [w for w in options if "'" not in w][:MOST_SUGGESTIONS]
    if not options:
        return None
    is_likely = options[0] in quoted or (near and dictionary[options[0]] > COMMON)
    if len(options) == 1 and wrong.islower() and is_likely:
        right = options[0]
    elif (right := _fitting(job, place, options)) == wrong:
        return None
    # A word that the owner quoted comes first, then one letter off before two, and a name last.
    weight = 10 * bool({right.lower(), wrong.lower()} & quoted) + bool(near) + wrong.islower()
    return Slip(wrong, right, weight + dictionary.word_usage_frequency(right.lower()) ** 0.1)


def _fitting(job: Job, place: re.Match[str], suggestions: list[str]) -> str:
    """The model may also leave the word as it is."""
    options = [word.capitalize() if place[0].istitle() else word for word in suggestions]
    around = " ".join(place.string[max(0, place.start() - 60) : place.end() + 40].split())
    choices = " | ".join(json.dumps(f" {word}", ensure_ascii=False) for word in (*options, place[0]))
    values: dict[str, Value] = {
        "text": Labelled(around, frozenset()),
        "word": Labelled(place[0], frozenset()),
    }
    reply = job.door.generate("respell", values, grammar=f"root ::= {choices}").text.strip()
    return reply if reply in options else place[0]
