"""The figures in a text, whether they are written in digits or in words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from psos.core.calculator.figures import SCALES
from psos.text.numbers import parse_amount
from psos.text.times.words import ORDINALS, SPELLED, count

DIGITS = (
    r"(?<![0-9])(?:[1-9][0-9]{0,2}(?:[,' \xa0\u202f][0-9]{3}){1,6}(?![0-9])(?:\.[0-9]{1,12})?"
    r"|[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,6}(?![0-9])"
    r"|(?<![0-9],)[0-9]{1,24},[0-9]{1,2}(?!,?[0-9])"
    r"|[0-9]{1,24}(?:\.[0-9]{1,20})?|(?<![\w.])\.[0-9]{1,20})"
)
_SCALES = {"hundred": 100, "dozen": 12, "k": 1000, **SCALES}
_SCALE = rf"(?:hundred|dozen|{'|'.join(SCALES)})"
_PARTS = {"half": 2, "quarter": 4} | {word: n for n, word in enumerate(ORDINALS[2:], 3)}
_MULTIPLES = {"twice": 2, "double": 2, "pair": 2, "couple": 2, "thrice": 3, "triple": 3, "quadruple": 4}
_FIGURE = re.compile(
    rf"(?P<digits>{DIGITS})(?:(?P<percent> ?%| per ?cent)| ?(?P<scale>{_SCALE}|k)\b)?"
    rf"|\b(?P<spelled>(?:{SPELLED}|{_SCALE})\b"
    rf"(?:[ -](?:{_SCALE}\b|(?<=[dn][ -])(?:and )?{SPELLED}\b)){{0,12}})"
    rf"(?:[ -](?P<of>{'|'.join(_PARTS)})s?\b|(?P<half> and a half)| point (?P<tenths>{SPELLED})\b)?"
    rf"|\b(?P<part>{'|'.join(_PARTS)})s?\b|\b(?P<multiple>{'|'.join(_MULTIPLES)})[sd]?\b",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Figure:
    written: str
    start: int
    value: Fraction
    others: frozenset[Fraction] = frozenset()  # what else it can stand for: "5%" is also 0.05

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def readings(self) -> frozenset[Fraction]:
        return self.others | {self.value}

    @property
    def in_digits(self) -> bool:
        return not self.written[0].isalpha()


def normal(text: str) -> str:
    """With plain digits, and without invisible characters."""
    visible = "".join(each for each in text if unicodedata.category(each) != "Cf")
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", visible).replace("²", "^2").replace("³", "^3")
    return unicodedata.normalize("NFKC", spaced).replace("⁄", "/")


def figures(text: str) -> list[Figure]:
    """Without their signs."""
    found = []
    for place in _FIGURE.finditer(text):
        value, *others = _readings(place)
        found.append(Figure(place[0], place.start(), value, frozenset(others)))
    return found


def readings(text: str) -> set[Fraction]:
    return {reading for figure in figures(text) for reading in figure.readings}


def meanings(digits: str) -> list[Fraction]:
    """Of what `DIGITS` matches. "1,200" is first a thousand and more, and then 1.2."""
    amount = parse_amount(digits)
    if amount is None:
        return [Fraction(re.sub(r"[^0-9]", "", digits))]
    return [Fraction(each) for each in (amount.with_point, amount.with_comma) if each is not None]


def _readings(place: re.Match[str]) -> Iterator[Fraction]:
    if place["digits"]:
        yield from (values := meanings(place["digits"]))
        if place["percent"]:
            yield values[0] / 100
        if place["scale"]:
            yield values[0] * _SCALES[place["scale"].lower()]
    elif place["spelled"]:
        whole, parts = _spelled(place["spelled"].lower()), _PARTS.get((place["of"] or "").lower(), 1)
        tenths = 5 if place["half"] else count(place["tenths"] or "0")
        yield Fraction(whole, parts) + Fraction(f"0.{tenths}")
        yield Fraction(whole)
        yield from [Fraction(parts)] * (parts > 1)
        yield from (Fraction(count(each)) for each in re.findall(rf"{SPELLED}\b", place["spelled"].lower()))
    elif place["part"]:
        yield from (Fraction(1, parts := _PARTS[place["part"].lower()]), Fraction(parts))
    else:
        yield Fraction(_MULTIPLES[place["multiple"].lower()])


def _spelled(words: str) -> int:
    total = group = 0
    for word in re.findall(rf"(?:{SPELLED}|{_SCALE})\b", words):
        if word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        elif word in _SCALES:
            group = (group or 1) * _SCALES[word]
        else:
            group += count(word)
    return total + group
