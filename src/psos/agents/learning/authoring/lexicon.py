"""What the spelling dictionaries' counts tell of a word: how rare it is, and whether it could be a noun."""

import functools
import math
import re
from collections import Counter

from psos.text.word_counts import word_counts

RAREST = 4.0
_NO_NOUN = re.compile(
    r".{2,}[^e]ed|.{3,}ly|.{3,}(?:ous|ful|less|[ai]ble|ical|est)|(?:back|for|up|down|in|out|on)ward|.{2,}(?<!re)(?<!ste)(?<!co)wards"
)


@functools.cache
def _dictionary(code: str) -> Counter[str]:
    return word_counts(code)


@functools.cache
def _total(code: str) -> int:
    return _dictionary(code).total()


def _uses(word: str, code: str = "en") -> int:
    return _dictionary(code)[word.lower()]


def rarity(word: str, code: str) -> float:
    """0 for one word in a thousand, and 1 more for each tenfold fall."""
    if not code:
        return min(RAREST, len(word) / 4)
    uses = max(_uses(word, code), _uses(re.sub(r"ies$", "y", word).removesuffix("s"), code))
    share = uses / _total(code)
    return min(RAREST, max(0.0, -math.log10(share) - 3)) if uses else RAREST


def may_be_verb(word: str) -> bool:
    """An English word whose "-ing" form is in fair use."""
    bare = re.sub(r"(?<!s)s$|ed$|ing$", "", re.sub(r"ie[sd]$", "y", word.lower().rpartition("-")[2]))
    doing = max(_uses(f"{stem}ing") for stem in (bare, bare.removesuffix("e"), bare + bare[-1:]))
    return doing > 40 and 25 * doing > _uses(word)


def is_comparative(word: str) -> bool:
    """An English word such as "thicker", which has its "thickest"."""
    return word.endswith("er") and 100 * _uses(f"{word[:-2]}est") > _uses(word)


def may_be_noun(word: str) -> bool:
    """An English word that does not look like a participle, an adverb or an adjective."""
    word = word.lower().rpartition("-")[2]
    adverb = max(_uses(f"{word}ly"), _uses(f"{word}ally"))
    plural = _uses(f"{word}s")
    adjective = adverb > plural or (
        word.endswith(("al", "ic", "ive", "ar", "ary")) and 20 * plural < _uses(word)
    )
    return not (adjective or _NO_NOUN.fullmatch(word))
