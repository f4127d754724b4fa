"""A key is the part of a sentence that an exercise asks for. It is told by the words beside it."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from psos.agents.learning.authoring.settings import Tongue
from psos.text.terms import fold

TOKEN = re.compile(r"\w+(?:[-'’./]\w+)*(?:\(\))?|\S")


class Kind(StrEnum):
    YEAR = "year"
    DATE = "date"
    NUMBER = "number"
    NAME = "name"
    TERM = "term"


@dataclass(frozen=True)
class Key:
    text: str
    start: int  # in its sentence
    kind: Kind
    like: str = ""  # keys can stand in for each other only if this is the same; a number's unit
    defined: bool = False  # the sentence says what it means
    worth: float = field(default=0.0, compare=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def is_content(word: str, tongue: Tongue) -> bool:
    closed = fold(word) in tongue.function or fold(word) in tongue.numbers
    return word[0].isalpha() and not closed and not word.endswith(("'s", "’s"))


def word_before(text: str, at: int) -> str:
    said: list[str] = TOKEN.findall(text[max(0, at - 30) : at])
    return said[-1] if said else ""


def word_after(text: str, at: int) -> str:
    found = TOKEN.search(text, at)
    return found[0] if found else ""
