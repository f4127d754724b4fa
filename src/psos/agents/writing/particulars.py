"""The figures and names of a text, which a model may neither lose nor make up."""

import re
from decimal import Decimal

from psos.text.numbers import parse_amount
from psos.text.terms import terms, words

FIGURE = re.compile(r"\d{1,3}(?:[ '\u00a0\u202f]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
ADDRESS = re.compile(r"(?:https?://|[\w.+-]{1,64}@)[^\s<>()\"]*[\w/]")
TITLES = "Mr|Mrs|Ms|Dr|Prof|Herrn?|Frau|Sra?|Señora?|Mme|Monsieur|Madame"
NAME = re.compile(rf"(?:(?<=[\w,;] )|\b(?:{TITLES})\. )(?!(?:{TITLES})\b)([A-ZÀ-Þ]\w+)")
PERSON = re.compile(rf"\b(?:{TITLES})\.? (?!(?:{TITLES})\b)([A-ZÀ-Þ]\w+)")
# Without "one", which is more often a pronoun.
_SPELLED = "two three four five six seven eight nine ten eleven twelve"
SPELLED = {word: Decimal(number) for number, word in enumerate(_SPELLED.split(), 2)}


def figures_beyond(text: str, known: str, spelled: bool = True) -> list[str]:
    """The figures of `text` that `known` lacks. "2,820" is "2.820", and "three" is "3"."""
    there: set[object] = {SPELLED[word] for word in words(known) if word in SPELLED}
    there |= {Decimal(1)} if "one" in words(known) else set()
    there = there.union(*map(_meanings, FIGURE.findall(known)))
    beyond = [figure for figure in FIGURE.findall(text) if there.isdisjoint(_meanings(figure))]
    return beyond + [
        word for word in words(text) if spelled and word in SPELLED and SPELLED[word] not in there
    ]


def names_beyond(text: str, known: str, english: bool = True) -> list[str]:
    """Outside English, or between languages, a capital proves nothing: only a title marks a name."""
    there = set(terms(known))
    names = (NAME if english else PERSON).findall(text)
    addresses = [address for address in ADDRESS.findall(text) if address not in known]
    return addresses + [name for name in names if not there.issuperset(terms(name))]


def _meanings(figure: str) -> set[object]:
    amount = parse_amount(figure)
    return {figure, *(value for value in (amount[:2] if amount else ()) if value is not None)}
