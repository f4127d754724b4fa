"""A key in words, seen beside its question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from psos.agents.learning.marking.spelling import Likeness, dictionary, likeness
from psos.agents.learning.marking.wording import LITTLE, stem, stems, tokens, words_of

SHORT = 4  # words with a meaning, in a key that is a name or a term
COMMON = (
    2000  # uses in the dictionary's corpus. A commoner word, such as "Empire", is not taken for a surname
)
_PERSON = re.compile(r"(?:[A-Z][\w.]* ){1,2}(?:(?:da|de|van|von) )?[A-Z][^\W\dA-Z]{2,}")


@dataclass(frozen=True)
class Key:
    question: str
    text: str
    by_surname: bool = False

    @cached_property
    def asked(self) -> set[str]:
        return set(stems(self.question))

    @cached_property
    def is_offered(self) -> bool:
        """As in "Which is larger, Mars or Venus?". The question's other words are then not harmless."""
        return set(stems(self.text)) <= self.asked or "or" in tokens(self.question)

    @cached_property
    def core(self) -> list[str]:
        """Without the words at either end that only echo the question."""
        words, echoes = words_of(self.text), set() if self.is_offered else self.asked
        own = [n for n, word in enumerate(words) if word not in LITTLE and stem(word) not in echoes]
        if self.by_surname or not own:
            return words[-1:] if self.by_surname else words or tokens(self.text)
        start = own[0]
        while start and words[start - 1] not in LITTLE and len(words) <= SHORT:  # "carbon dioxide"
            start -= 1
        return words[start : own[-1] + 1]

    @property
    def is_short(self) -> bool:
        return sum(word not in LITTLE for word in self.core) <= SHORT

    @property
    def is_person(self) -> bool:
        if "who" not in tokens(self.question) or not _PERSON.fullmatch(self.text):
            return False
        return bool(dictionary("en")[tokens(self.text)[-1]] < COMMON)

    def find(self, words: Sequence[str]) -> tuple[int, Likeness]:
        """Where it stands among these words, and how well it is spelt there."""
        places = range(len(words) - len(self.core) + 1) if self.core else ()
        found = ((start, self._likeness(words, start)) for start in places)
        return max(found, key=lambda each: each[1], default=(0, Likeness.UNRELATED))

    def is_in(self, text: str) -> bool:
        return self.find(words_of(text))[1] >= Likeness.MISSPELT

    def adds(self, words: Sequence[str]) -> list[str]:
        """Those of these words that are neither the key's nor the question's."""
        free = set(stems(self.text)) | (set() if self.is_offered else self.asked)
        free |= {word[0] for word in words_of(self.text)} if self.by_surname else set()
        return [word for word in words if word not in LITTLE and stem(word).lower() not in free]

    def _likeness(self, words: Sequence[str], start: int) -> Likeness:
        worst = Likeness.SAME
        for place, wanted in enumerate(self.core, start):
            if not (worst := min(worst, likeness(wanted, words[place]))):
                break
        return worst
