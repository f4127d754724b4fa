"""Picks the mathematics out of prose, such as "3 boxes x $4/box = $12 in all"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, pairwise

from psos.agents.learning.tutor.figures import DIGITS, meanings
from psos.core.calculator import expressions
from psos.errors import PsosError

MOST_TOKENS = 60
MOST_OPERANDS = 8
_FIGURE_NEXT = r"(?= ?[$€£(]? ?\.?[0-9])"
_SIGNS = {
    "+": rf"\+|plus{_FIGURE_NEXT}",
    "-": rf"[-−–]|minus{_FIGURE_NEXT}",
    "^": r"\^|\*\*",
    "*": rf"[*×·]|(?:x|times|multiplied by){_FIGURE_NEXT}|(?:(?<=% )|(?<=/[0-9] ))of{_FIGURE_NEXT}",
    "/": r"[/÷]|divided by",
    "=": rf"[=≈]|(?<=[0-9] )(?:equals|is|gives|makes){_FIGURE_NEXT}",
    "(": r"[(\[]",
    ")": r"[)\]]",
}
_TOKEN = re.compile(
    r"(?P<clock>[0-9]+:[0-9]{2})"
    r"|(?P<unit>(?<!= )(?<![=0-9])[0-9]+(?:st|nd|rd|th)\b"
    r"|(?:/ ?|(?<=\w)-)[^\W\d]{2,}|\([^\W\d]{2}[^\d()+*=]*\))"
    rf"|(?P<number>{DIGITS})(?P<percent> ?%)?"
    rf"|(?P<sign>{'|'.join(_SIGNS.values())})"
    r"|(?P<word>[^\W\d]+(?:['’]\w+)?)|(?P<stop>[,;:!?<>\n]|\.(?!\w))",
    re.IGNORECASE,
)
_UNKNOWN = re.compile(r"(?i)(?:^|(?<![\d\s]) *(?<![\w'’/.])|\blet )([a-z])(?= ?[-+*/=^]| be\b)|= ?([b-z])\b")
OPERATORS = ("+", "-", "*", "/", "^")


@dataclass(frozen=True)
class Token:
    symbol: str  # a sign, a letter or a number
    start: int
    end: int
    value: Fraction | None = None
    after_words: bool = False

    @property
    def is_term(self) -> bool:
        return self.value is not None or self.symbol.isalpha()


@dataclass(frozen=True)
class Side:
    """What stands on one side of an equals sign."""

    tokens: tuple[Token, ...]

    @property
    def numbers(self) -> tuple[Fraction, ...]:
        return tuple(token.value for token in self.tokens if token.value is not None)

    @property
    def signs(self) -> tuple[str, ...]:
        """A bracket that follows a number multiplies it."""
        return tuple(
            "*" if token.symbol == "(" else token.symbol
            for before, token in pairwise(self.tokens)
            if token.symbol in OPERATORS or (token.symbol == "(" and before.is_term)
        )

    @property
    def letters(self) -> set[str]:
        return {token.symbol for token in self.tokens if token.symbol.isalpha()}

    def value(self, unknown: Fraction = Fraction(0), percent: str = "%") -> Fraction | None:
        spelt = ""
        for token in self.tokens:
            opens = token.is_term or token.symbol == "("
            spelt += "*" * (opens and spelt.endswith((")", "%")))
            if token.is_term:
                number = unknown if token.value is None else token.value
                spelt += f"({number})" + percent * token.symbol.endswith("%")
            else:
                spelt += token.symbol
        try:
            return expressions.read(spelt)[0].value
        except PsosError:
            return None

    def partial_results(self) -> Iterator[Fraction]:
        """Of each stretch from one of its first numbers to a later one."""
        places = [place for place, token in enumerate(self.tokens) if token.value is not None]
        for first, last in combinations(places[:MOST_OPERANDS], 2):
            if (value := Side(self.tokens[first : last + 1]).value()) is not None:
                yield value


def unknowns(text: str) -> frozenset[str]:
    """The letters that stand for numbers. Any other may be a unit, as in "5m"."""
    return frozenset("xy").union((first or last).lower() for first, last in _UNKNOWN.findall(text))


def chains(text: str, letters: frozenset[str] = frozenset()) -> Iterator[list[Side]]:
    """Each run of sides that equals signs join. A lone expression is a run of one."""
    sides: list[list[Token]] = [[]]
    for token in (*_tokens(text, letters), None):
        if token is None or _starts_afresh(sides[-1], token):
            if found := [Side(tidy) for side in sides if (tidy := _tidied(side))]:
                yield found
            sides = [[token] if token else []]
        elif token.symbol == "=":
            sides.append([])
        else:
            sides[-1].append(token)


def _tokens(text: str, letters: frozenset[str]) -> Iterator[Token | None]:
    """None ends an expression."""
    after_words = False
    for place in _TOKEN.finditer(text):
        token, word = Token("", *place.span(), after_words=after_words), (place["word"] or "").lower()
        is_letter = word in letters and not re.match(r" [a-z]{2}", text[place.end() :] * (word in "ai"))
        after_words = bool(place["unit"] or (word and not is_letter))
        if place["number"]:
            yield replace(token, symbol=place[0], value=meanings(place["number"])[0])
        elif place["sign"]:
            rest = (
                sign for sign, form in _SIGNS.items() if re.compile(form, re.I).match(text, place.start())
            )
            yield replace(token, symbol=next(rest))
        elif is_letter:
            yield replace(token, symbol=word)
        elif place["clock"]:
            yield replace(token, symbol=":")  # which no calculation reads
        elif place["stop"]:
            yield None


def _starts_afresh(side: list[Token], token: Token) -> bool:
    if not side or not (side[-1].is_term or side[-1].symbol == ")"):
        return False
    if token.value is not None:
        return True
    return (token.is_term or token.symbol == "(") and (token.after_words or token.start > side[-1].end)


def _tidied(side: list[Token]) -> tuple[Token, ...]:
    """Without the signs and brackets that belong to the sentence around it."""
    tokens = side[: MOST_TOKENS + 1]
    while tokens:
        unclosed = sum((token.symbol == "(") - (token.symbol == ")") for token in tokens)
        if tokens[-1].symbol in (*OPERATORS, "(") or (unclosed < 0 and tokens[-1].symbol == ")"):
            tokens.pop()
        elif unclosed > 0 and tokens[0].symbol == "(":
            tokens.pop(0)
        else:
            break
    return tuple(tokens) if len(side) <= MOST_TOKENS else ()
