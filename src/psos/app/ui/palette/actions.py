"""What the window can be told to do by name, and how a few typed letters pick among those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from psos.text.terms import words

TYPO_FROM_CHARS = 4


@dataclass(frozen=True)
class Action:
    name: str
    picture: str
    run: Callable[[], object]
    keys: str = ""
    also: str = ""  # other words that the owner may look for it by


def matching(actions: Sequence[Action], typed: str) -> list[Action]:
    """Best first. Equals keep their order."""
    if not (wanted := words(typed)):
        return [] if typed.strip() else list(actions)
    ranks = {action: rank for action in actions if (rank := _rank(action, wanted))}
    return sorted(ranks, key=ranks.__getitem__)


def _rank(action: Action, wanted: list[str]) -> int:
    """From 1, for its very name. 0 is no match."""
    own, letters = words(action.name), "".join(wanted)
    known = own + words(action.also)
    ways = (
        "".join(own) == letters,
        "".join(own).startswith(letters),
        all(any(word.startswith(one) for word in own) for one in wanted),
        all(any(word.startswith(one) for word in known) for one in wanted),
        _abbreviates(letters, own),
        all(any(_nearly_begins(word, one) for word in known) for one in wanted),
    )
    return ways.index(True) + 1 if any(ways) else 0


def _abbreviates(letters: str, name: list[str]) -> bool:
    """As "nc" does "New chat", and "stngs" does "Settings"."""
    left = iter("".join(name))
    return letters[0] == name[0][0] and all(letter in left for letter in letters)


def _nearly_begins(word: str, typed: str) -> bool:
    slips = int(len(typed) >= TYPO_FROM_CHARS and typed[0] == word[0])
    return any(OSA.distance(word[: len(typed) + more], typed) <= slips for more in (-1, 0, 1))
