"""Cheap signs that an answer does, or does not, say what its key says. A small model misses most of them."""

import re
from collections.abc import Collection, Sequence
from itertools import combinations, pairwise

from psos.agents.learning.marking.key import Key
from psos.agents.learning.marking.lists import ALTERNATIVE
from psos.agents.learning.marking.spelling import Likeness, likeness
from psos.agents.learning.marking.wording import (
    LITTLE,
    NEGATORS,
    content,
    is_figure,
    is_negative,
    stem,
    stems,
    tokens,
)

Opposites = Sequence[tuple[Collection[str], Collection[str]]]  # of stems
_UNDOING = ("un", "in", "im", "ir", "il", "dis", "non", "de", "anti", "a")
_PASSIVE = re.compile(r"\b(?:\w+ed|\w+en|made|held) by\b")


def signals(key: Key, answer: str, opposites: Opposites) -> dict[str, float]:
    wanted, said = content(key.text), _respelt(content(key.text), content(answer))
    own, its = ({stem(word) for word in words} - NEGATORS for words in (wanted, said))
    needed = own - key.asked or own
    missing, added = needed - its, its - own - key.asked
    covered, known = 1 - len(missing) / (len(needed) or 1), 1 - len(added) / (len(its - key.asked) or 1)
    # In a long answer with little of the key in it, opposites turn up by chance.
    is_opposed = (key.is_short or covered > 0.4) and _opposed(own - its, its - own, opposites)
    is_denied = _denies(answer, key.text) or _denies(key.text, answer)
    is_swapped = _swapped(stems(key.text), [stem(word) for word in said])
    is_passive = bool(_PASSIVE.search(key.text)) != bool(_PASSIVE.search(answer))
    names = [_names(text) - key.asked for text in (key.text, answer)]
    return {
        "covered": covered,
        "part": bool(missing) and not added,
        # The key's own sentence with a word or two changed is the usual near miss.
        "substituted": covered * known if missing and added else 0.0,
        "denied": is_denied and not is_opposed,
        # Two reversals cancel: "less dense than water" is "water is denser".
        "opposed": is_opposed and not is_denied and not is_swapped,
        "swapped": is_swapped and not is_opposed and not is_passive,
        "other_number": any(map(is_figure, missing)) and any(map(is_figure, added)),
        "other_name": bool(names[0] - its) and bool(names[1] - own),
        "confused": any(likeness(*pair) is Likeness.CONFUSED for pair in _replaced(wanted, said)),
        "stuffed": key.is_short and not missing and len(added) > 1 and _is_string_of_words(answer),
        "hedged": _hedged(key, answer, opposites),
    }


def _respelt(wanted: Sequence[str], said: Sequence[str]) -> list[str]:
    known = dict.fromkeys(wanted[:60])
    return [
        word
        if word in known
        else next((own for own in known if likeness(own, word) >= Likeness.MISSPELT), word)
        for word in said
    ]


def _replaced(wanted: Sequence[str], said: Sequence[str]) -> list[tuple[str, str]]:
    """Long words that start and end alike. Short ones look alike by chance, and endings are grammar."""
    gone, new = set(wanted[:60]) - set(said), set(said) - set(wanted)
    return [
        (own, its) for own in gone for its in new if len(own) > 5 and (own[0], own[-1]) == (its[0], its[-1])
    ]


def _denies(text: str, other: str) -> bool:
    """It has a "not" before a word that the other affirms."""
    denied = {word for before, word in pairwise(stems(text)) if before in NEGATORS}
    return not is_negative(other) and not denied.isdisjoint(stems(other))


def _is_string_of_words(text: str) -> bool:
    """Several candidates in a row, as opposed to a sentence or a longer name."""
    return LITTLE.isdisjoint(tokens(text)) and not re.search(r"[,(]", text)


def _names(text: str) -> set[str]:
    """A capital at the start counts only where the next word has one too."""
    found = re.findall(r"(?<=[\w,] )[A-Z][a-z]+|^[A-Z][a-z]+(?= [A-Z])", text)
    return set(stems(" ".join(found)))


def _opposed(gone: set[str], new: set[str], opposites: Opposites) -> bool:
    for one, other in (*opposites, *((other, one) for one, other in opposites)):
        if not gone.isdisjoint(one) and not new.isdisjoint(other) and new.isdisjoint(one):
            return True
    pairs = ((gone, new), (new, gone))
    return any(
        prefix + word in those
        for these, those in pairs
        for word in these
        for prefix in _UNDOING
        if len(word) > 3
    )


def _swapped(wanted: Sequence[str], said: Sequence[str]) -> bool:
    """Two things have changed places around a third, as in "the dog bit the man"."""
    shared = [word for word in wanted if wanted.count(word) == said.count(word) == 1][:30]
    if len(shared) < 0.7 * len({word for word in wanted if wanted.count(word) == 1}):
        return False
    return any(first > middle > last for first, middle, last in combinations(map(said.index, shared), 3))


def _hedged(key: Key, answer: str, opposites: Opposites) -> bool:
    """An "or" in a long explanation is a hedge only between opposites."""
    if not ALTERNATIVE.search(answer) or "or" in tokens(key.text):
        return False
    said = set(stems(answer))
    is_both = any(not said.isdisjoint(one) and not said.isdisjoint(other) for one, other in opposites)
    return (
        is_both
        or key.is_short
        or bool(re.search(r"(?i)\b(?:maybe|perhaps|either|or (?:else|because|it|they|that))\b", answer))
    )
