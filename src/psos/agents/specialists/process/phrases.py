"""How a record's words are set in a sentence."""

from collections.abc import Sequence

from psos.core.process.account import Sentence
from psos.core.process.log import Entry
from psos.text.counting import listed

MOST_QUOTED = 240
INNER = str.maketrans("“”", "‘’")


def plain(text: str) -> str:
    return " ".join(text.translate(INNER).split())


def quoted(text: str) -> str:
    line = plain(text)
    return f"“{line if len(line) <= MOST_QUOTED else f'{line[: MOST_QUOTED - 1].rstrip()}…'}”"


def closing(text: str) -> str:
    """A quotation that ends its sentence."""
    return (quotation := quoted(text)) + ("" if quotation[-2] in ".?!…" else ".")


def joined(names: Sequence[str]) -> str:
    return listed(list(map(plain, names)))


def say(text: str, *entries: Entry, shown: Sequence[str] = ()) -> Sentence:
    about, is_setback = tuple(entry.id for entry in entries), any(entry.is_failure for entry in entries)
    return Sentence(text=text, about=about, shown=tuple(shown), is_setback=is_setback)


def excerpt(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], *["…"] * (len(lines) > most)]
