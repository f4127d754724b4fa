"""Tells a slip of the fingers from a different word."""

import functools
import re
from enum import IntEnum
from typing import TYPE_CHECKING

from rapidfuzz.distance import OSA

from psos.agents.learning.marking.wording import stem
from psos.agents.tools.spelling import VARIANTS

if TYPE_CHECKING:
    from spellchecker import SpellChecker

MOST_SLIPS = 3  # in the longest words
_VARIANTS = (*VARIANTS[:-1], ("sulph", "sulf"), ("inium", "inum"), ("grey", "gray"))
# Parts that make another term of a word, whether or not the dictionary has it.
_CONTRASTS = (
    r"^(?:hyper|hypo)",
    r"^(?:endo|exo|ecto)",
    r"^(?:inter|intra)",
    r"^(?:macro|micro)",
    r"^(?:homo|hetero)",
    r"(?:ate|ite|ide)$",
    r"(?:ane|ene|yne|anol)$",
    r"(?:ose|ase)$",
)


class Likeness(IntEnum):
    UNRELATED = 0
    CONFUSED = 1  # another word, which looks like it
    MISSPELT = 2
    SAME = 3


@functools.cache
def dictionary(language: str) -> "SpellChecker":
    from spellchecker import SpellChecker  # slow to load

    return SpellChecker(language)


def likeness(wanted: str, typed: str) -> Likeness:
    """Of two folded words."""
    if wanted == typed:
        return Likeness.SAME
    slips = OSA.distance(wanted, typed, score_cutoff=MOST_SLIPS)
    if slips > MOST_SLIPS or not (wanted + typed).isalpha() or min(len(wanted), len(typed)) < 3:
        return Likeness.UNRELATED
    if _is_plural(wanted, typed) or _is_plural(typed, wanted):
        return Likeness.SAME
    if any(_contrast(part, wanted, typed) for part in _CONTRASTS):
        return Likeness.CONFUSED
    if _american(wanted) == _american(typed) and max(len(wanted), len(typed)) > 4:
        return Likeness.SAME
    if slips > (1 if len(wanted) < 7 else 2 if len(wanted) < 13 else MOST_SLIPS):
        return Likeness.UNRELATED
    known = dictionary("en")
    if typed in known or _american(typed) in known:
        return Likeness.UNRELATED if stem(wanted) == stem(typed) else Likeness.CONFUSED
    if len(wanted) < 4 or (wanted[0] != typed[0] and len(wanted) < 7):
        return Likeness.UNRELATED
    if slips > 1 and any(stem(word) != stem(wanted) for word in known.known(known.edit_distance_1(typed))):
        return Likeness.UNRELATED  # a slip in some other word
    return Likeness.MISSPELT


def _is_plural(plural: str, singular: str) -> bool:
    endings = (("$", "s"), ("(?<=[sxho])$", "es"), ("y$", "ies"), ("(?:on|um)$", "a"), ("us$", "i"))
    return len(plural) > 4 and any(re.sub(old, new, singular, count=1) == plural for old, new in endings)


def _contrast(part: str, wanted: str, typed: str) -> bool:
    (own, found), (other, also) = re.subn(part, "", wanted), re.subn(part, "", typed)
    return bool(found and also) and own == other and len(own) > 2


def _american(word: str) -> str:
    for british, american in _VARIANTS:
        word = re.sub(british, american, word)
    return word
