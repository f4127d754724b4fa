"""Finds misspelt words. The dictionary suspects and suggests, and the model picks what fits the sentence."""

import functools
import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from psos.agents.tools.job import Job
from psos.core.sources import Labelled

WORD = re.compile(r"(?<![\w'’./@\\-])[^\W\d_]{3,24}(?![\w'’@/-]|\.\w)")
LANGUAGES = ("en", "de", "es", "fr")
BRITISH = (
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
)
JARGON = 3  # a word that comes this often is meant
MOST_SUSPECTS = 30
MOST_SUGGESTIONS = 5


@dataclass(frozen=True)
class Slip:
    wrong: str
    right: str
    likelihood: float


@functools.cache
def _dictionary(language: str) -> Any:
    from spellchecker import SpellChecker  # slow to load

    return SpellChecker(language)


def slips(job: Job, text: str) -> list[Slip]:
    """The likeliest first."""
    found = list(WORD.finditer(text))
    counts, dictionary = Counter(word[0].lower() for word in found), _dictionary("en")
    if len(dictionary.unknown(counts)) > len(counts) / 3:
        dictionary = min(map(_dictionary, LANGUAGES), key=lambda other: len(other.unknown(counts)))
    meant = {word.lower() for word in WORD.findall(" ".join(job.request.values("text")))}
    suspects = {
        word[0]: word
        for word in found
        if (
            word[0].islower()
            or (
                word[0].istitle()
                and re.search(r"(^|[.!?\n\"'#])\W*$", text[max(0, word.start() - 4) : word.start()])
            )
        )
        and counts[word[0].lower()] < JARGON
        and not _is_known(word[0].lower(), dictionary)
    }
    result = []
    for done, (wrong, place) in enumerate(list(suspects.items())[:MOST_SUSPECTS]):
        job.door.watch.report("Checking the spelling", done, len(suspects))
        near = dictionary.known(dictionary.edit_distance_1(wrong.lower()))
        options = sorted(
            near or (len(wrong) > 5 and dictionary.candidates(wrong.lower())) or (),
            key=lambda w: -dictionary[w],
        )
        options = [word for word in options if word in meant] or [w for w in options if "'" not in w][
            :MOST_SUGGESTIONS
        ]
        options = [word.capitalize() if wrong.istitle() else word for word in options]
        if options and (right := _fitting(job, text, place, options)) != wrong:
            weight = (
                (2 if near else 1) + wrong.islower() + 10 * (bool({right.lower(), wrong.lower()} & meant))
            )
            result.append(Slip(wrong, right, weight + dictionary.word_usage_frequency(right.lower()) ** 0.1))
    return sorted(result, key=lambda slip: -slip.likelihood)


def _is_known(word: str, dictionary: Any) -> bool:
    return word in dictionary or any(
        re.sub(british, american, word) in dictionary for british, american in BRITISH
    )


def _fitting(job: Job, text: str, place: re.Match[str], options: list[str]) -> str:
    if len(options) == 1 and place[0].islower():
        return options[0]
    around = " ".join(text[max(0, place.start() - 60) : place.end() + 40].split())
    grammar = "root ::= " + " | ".join(
        json.dumps(f" {word}", ensure_ascii=False) for word in (*options, place[0])
    )
    values = {"text": Labelled(around, frozenset()), "word": Labelled(place[0], frozenset())}
    reply = job.door.generate("respell", dict(values), grammar=grammar).text.strip()
    return reply if reply in options else place[0]
