"""Cloze deletions, as in "{{c1::Paris::a city}}". They may lie inside each other."""

import re
from dataclasses import dataclass, field

from psos.core.learning.exercise import BLANK

MOST_DEPTH = 20
_MARKS = re.compile(r"(\{\{c\d{1,4}(?:,\d{1,4})*::|\}\})")


@dataclass(frozen=True)
class Deletion:
    numbers: tuple[int, ...]
    text: str  # with those inside it revealed
    hint: str = ""


@dataclass
class Clozed:
    """A field, or a part of one, as one card has it."""

    opening: str = ""
    asked: str = ""
    revealed: str = ""
    hint: str = ""
    gaps: list[Deletion] = field(default_factory=list)  # this card's
    deletions: list[Deletion] = field(default_factory=list)  # every card's

    def add(self, text: str) -> None:
        if self.opening and "::" in text:
            text, self.hint = text.split("::", 1)
        self.asked += text
        self.revealed += text

    def close(self, inner: "Clozed", number: int) -> None:
        deletion = Deletion(tuple(map(int, inner.opening[3:-2].split(","))), inner.revealed, inner.hint)
        self.revealed += inner.revealed
        self.deletions += [*inner.deletions, deletion]
        if number in deletion.numbers:
            self.asked += f"{BLANK} ({inner.hint})" if inner.hint else BLANK
            self.gaps.append(deletion)
        else:
            self.asked += inner.asked
            self.gaps += inner.gaps


def clozed(markup: str, number: int) -> Clozed:
    nest = [Clozed()]
    for place, piece in enumerate(_MARKS.split(markup)):
        if piece == "}}" and len(nest) > 1:
            inner = nest.pop()
            nest[-1].close(inner, number)
        elif place % 2 and piece != "}}" and len(nest) <= MOST_DEPTH:
            nest.append(Clozed(piece))
        else:
            nest[-1].add(piece)
    for unclosed in nest[1:]:
        nest[0].add(unclosed.opening + unclosed.revealed)
    return nest[0]
