"""Answers with several items: a list that was asked for, or a list of guesses."""

import re

from psos.agents.learning.marking.key import SHORT, Key
from psos.agents.learning.marking.spelling import Likeness
from psos.agents.learning.marking.verdicts import GUESSES, PARTIAL, RIGHT, unsure, wrong
from psos.agents.learning.marking.wording import content, is_negative, tokens, words_of
from psos.core.learning.exercise import BLANK, Mark

ORDERED = re.compile(
    rf"\b(?:order|sequence|respectively|rank|sort|arrange|print|output|return|next)|{BLANK}.*{BLANK}", re.I
)
ALTERNATIVE = re.compile(
    r"\b(?:or|maybe|perhaps|possibly|otherwise|(?:could|might) be)\b|(?<=\D\D)/(?=\D\D)|\? ", re.IGNORECASE
)
_SEPARATOR = re.compile(r"[,;&/+] ?|\b(?:and|or|then)\b", re.IGNORECASE)
_GLOSS = re.compile(r"\(or |, or (?!maybe|perhaps|poss)")


def items(text: str) -> list[str]:
    return [item for item in _SEPARATOR.split(text) if content(item)]


def listed(key: Key, answer: str) -> Mark | None:
    """Where the key is a list, its items may come in any order, unless one is asked for."""
    wanted = [Key(key.question, item) for item in items(key.text)]
    longest = max((len(words_of(item.text)) for item in wanted), default=0)
    if len(wanted) < 2 or longest > 3 or is_negative(f"{key.text} {answer}"):
        return None
    words, joiners = words_of(answer), tokens(key.text)
    found = [(item, *item.find(words)) for item in wanted]
    spans = [
        range(start, start + len(item.core)) for item, start, spelt in found if spelt >= Likeness.MISSPELT
    ]
    rest = [word for n, word in enumerate(words) if not any(n in span for span in spans)]
    others, starts = key.adds([word for word in rest if word not in ("then", "+")]), [s.start for s in spans]
    if others or not starts:
        is_padded = len(starts) == len(wanted) < len(items(answer)) and len(others) <= SHORT
        return wrong("The list has more in it than was asked for.") if is_padded else None
    if len(set(starts)) < len(wanted):
        if "or" in joiners:
            return RIGHT if key.is_short and not key.is_offered else None
        is_plain = longest < 3 and not content(" ".join(rest))
        return PARTIAL if is_plain and ("and" in joiners or len(wanted) > 2) else None
    if starts == sorted(starts):
        return RIGHT
    if ORDERED.search(key.question) or "then" in joiners:
        return wrong("The order is not right.")
    return RIGHT if longest < 3 else None


def guessed(key: Key, answer: str) -> Mark | None:
    """The key is one thing, and the answer offers it among others."""
    if not key.is_short or len(items(key.text)) > 1 or ALTERNATIVE.search(key.text):
        return None
    parts = [part for item in ALTERNATIVE.split(answer) for part in items(item)]
    rivals = [part for part in parts if not key.is_in(part) and key.adds(content(part))]
    if not rivals or len(rivals) == len(parts) or any(len(key.adds(content(part))) > 3 for part in parts):
        return None
    if len(parts) == 2 and _GLOSS.search(answer):
        return unsure("That may be two names for one thing, or two guesses.")
    is_bare = all(len(words_of(part)) <= len(words_of(key.text)) + 1 for part in parts)
    is_list = is_bare and (len(rivals) > 1 or "and" in tokens(answer))
    return GUESSES if is_list or ALTERNATIVE.search(answer) else None
