"""Which unit the words after a number name, and what the number comes to in another."""

import functools
import re
from fractions import Fraction
from typing import Any

from psos.agents.learning.marking.spelling import Likeness, likeness
from psos.core.calculator.unit_names import UNITS

PERCENT, DEGREES = "percent", "degree"
_MONEY = {"$": "dollar", "€": "euro", "£": "sterling", "¥": "yen", "₹": "rupee", "¢": "cent"}
_MONEY |= {
    "usd": "dollar",
    "eur": "euro",
    "gbp": "sterling",
    "buck": "dollar",
    "pence": "penny",
    "p": "penny",
}
MONEY = frozenset(_MONEY.values())
_SYMBOLS = {
    "N": "newton",
    "V": "volt",
    "A": "ampere",
    "Hz": "hertz",
    "Pa": "pascal",
    "J": "joule",
    "W": "watt",
}
_SYMBOLS |= {"Ω": "ohm", "mol": "mole", "eV": "electron_volt", "s": "second", "m": "meter", "g": "gram"}
_SYMBOLS |= {"L": "liter", "cal": "calorie"}
_PREFIXES = {
    "": "",
    "n": "nano",
    "μ": "micro",
    "m": "milli",
    "d": "deci",
    "k": "kilo",
    "M": "mega",
    "G": "giga",
}
_SCIENCE = {
    written: prefix + name
    for symbol, name in _SYMBOLS.items()
    for letter, prefix in _PREFIXES.items()
    for written in (letter + symbol, prefix + name)
}
_WORDS = {word: name for word, (_, name) in UNITS.items()} | _MONEY | {name: name for name in MONEY}
_WORDS |= {"%": PERCENT, "percent": PERCENT, "per cent": PERCENT, "amp": "ampere", "cc": "cc", "ton": "ton"}
_WORDS |= {
    "n": "newton",
    "v": "volt",
    "hz": "hertz",
    "pa": "pascal",
    "decade": "decade",
    "coulomb": "coulomb",
}
_WORDS |= {
    "light year": "light_year",
    "light-year": "light_year",
    "century": "century",
    "centuries": "century",
}
# Cents go with dollars and euros alike.
_SMALL_CHANGE = {"cent": ("dollar", "euro"), "penny": ("sterling",)}
_PIECE = re.compile(r" ?(?:[^\W\d]+(?:\^?-?[123](?![\d.]))?|[°%/$€£¥¢*'\"-])")


def leading_unit(text: str) -> tuple[str, int]:
    """The longest unit that the text starts with, in Pint's words, and where it ends."""
    ends = [0]
    while len(ends) < 8 and (piece := _PIECE.match(text, ends[-1])):
        ends.append(piece.end())
    for end in reversed(ends[1:]):
        words = text[:end].strip().removeprefix("-")
        is_preposition = words == "in" and re.match(r" \w", text[end:])
        if not is_preposition and (unit := _unit(words)):
            return unit, end
    return "", 0


def _unit(words: str) -> str:
    plain = re.sub(r"(met|lit)re", r"\1er", words.lower())
    plain = re.sub(r"^(?:° ?|deg(?:rees?)? )(?=[cfk])", "", plain)
    singular = plain.removesuffix("s") if len(plain) > 3 or plain == "hrs" else plain
    # Capitals count in a symbol, as in "mW" and "MW". A word may have them or not.
    spelt_out = _SCIENCE.get(singular) if len(singular) > 2 else None
    everyday, symbol = _WORDS.get(plain) or _WORDS.get(singular), _SCIENCE.get(words)
    if name := (everyday or symbol if words.islower() else symbol or everyday) or spelt_out:
        return name
    if len(plain) > 6 and plain.isalpha():
        spellings = ((known + ending, name) for known, name in _WORDS.items() for ending in ("", "s"))
        return next(
            (
                name
                for known, name in spellings
                if known[0] == plain[0] and likeness(known, plain) is Likeness.MISSPELT
            ),
            "",
        )
    if found := re.fullmatch(r"(.+)(?: per | an | a | ?/ ?)(.+)", words):
        above, below = _unit(found[1]), _unit(found[2])
        return f"({above})/({below})" if above and below else ""
    if found := re.fullmatch(r"(square|sq|cubic) (.+)|(.+?)(?: (squared|cubed)|\^?(-?[123]))", words):
        power = found[5] or (3 if (found[1] or found[4]).startswith("cub") else 2)
        if name := _unit(found[2] or found[3]):
            return f"({name})**{power}"
    if found := re.fullmatch(r"(\w+)[ *](\w+\^?-[123])", words):
        first, second = _unit(found[1]), _unit(found[2])
        return f"({first})*{second}" if first and second else ""
    return ""


@functools.cache
def _registry() -> Any:
    import pint  # slow to load

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    registry.define("international_acre = 4840 * yard ** 2")
    return registry


def converted(value: Fraction, unit: str, target: str) -> Fraction | None:
    """None if the two measure different things."""
    pair = {unit, target}
    if len(pair) == 1 or pair == {"lb", "sterling"} or pair in ({DEGREES, "degC"}, {DEGREES, "degF"}):
        return value
    if pair & MONEY:
        if target in _SMALL_CHANGE.get(unit, ()):
            return value / 100
        return value * 100 if unit in _SMALL_CHANGE.get(target, ()) else None
    import pint

    try:
        return Fraction(_registry().Quantity(value, unit).to(target).magnitude)
    except (pint.PintError, TypeError, ValueError, ArithmeticError):
        return None
