"""A question as a row of words, from which each step of reading takes those that it understands."""

import re
from collections.abc import Container, Iterable

from psos.text.terms import fold, terms

TOKEN = re.compile(r"\d+(?:[-./,]\d+)*|[^\W\d_][^\W_]*")
LOOK_BACK = 3  # words in which "over", "except" or "per" may stand before what they govern


class Phrase:
    def __init__(self, question: str, little: Container[str]) -> None:
        """`little` are the stems that may stand between a cue and what it governs."""
        self.words = TOKEN.findall(fold(question))
        self.stems = [" ".join(terms(word)) for word in self.words]
        self._free, self._little = set(range(len(self.words))), little

    def free(self) -> list[int]:
        return sorted(self._free)

    def is_free(self, at: int) -> bool:
        return at in self._free

    def take(self, places: Iterable[int]) -> None:
        self._free.difference_update(places)

    def take_stems(self, stems: Container[str]) -> list[int]:
        self.take(places := [at for at in self.free() if self.stems[at] in stems])
        return places

    def take_cue(self, at: int, cues: Container[str]) -> bool:
        """Take one of these words if it stands before `at`, with only little words between."""
        for before in range(at - 1, max(-1, at - 1 - LOOK_BACK), -1):
            if self.words[before] in cues and before in self._free:
                self._free.discard(before)
                return True
            if self.stems[before] not in self._little:
                break
        return False

    def listed_on(self, end: int, start: int, joiners: Container[str]) -> bool:
        """Whether the words from `start` go on with a list that ended at `end`: "rent, fuel and food"."""
        return all(word in joiners for word in self.words[end:start])
