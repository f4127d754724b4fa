"""Conversions between units. Pint does them, in exact fractions."""

import re
from fractions import Fraction
from functools import cache
from typing import Any

from psos.core.calculator.expressions import CURRENCY
from psos.core.calculator.figures import NUMBER, NotUnderstood, Reckoning, read_number, shown
from psos.core.calculator.unit_names import UNITS
from psos.errors import PsosError
from psos.text.numbers import CURRENCY as CURRENCY_CODE

_AMOUNT = rf"(?:\d+ )?\d+/[1-9]\d*|-?{NUMBER}|half an?\b|an?\b"
_SOURCE = rf"(?P<source>{CURRENCY}? ?(?:{_AMOUNT}).*?)"
_TARGET = r"(?P<target>[^\d]+?[23]?)"
_FORMS = tuple(
    re.compile(words, re.IGNORECASE)
    for words in (
        rf"(?:convert |change )?{_SOURCE} (?:in|to|into|as|=|->|is how many|equals how many) "
        rf"(?!in |to ){_TARGET}",
        rf"how many {_TARGET} (?:(?:are|is)(?: there)?(?: in)?|in|make(?: up)?|to) {_SOURCE}",
    )
)
_MEASURE = re.compile(
    rf"(?P<amount>{_AMOUNT}) ?(?P<unit>[^\d,.]+(?:(?<=[mt^])[23](?![\d.]))?)"
    r"(?:,? (?=\d)|$|(?<=['a-z ])(?=\d))",
    re.IGNORECASE,
)
_MONEY = re.compile(
    rf"(?:(?:us|canadian|swiss) )?(?:{CURRENCY}|{CURRENCY_CODE.pattern}|pesos?|yuan)", re.IGNORECASE
)


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    registry.define("international_acre = 4840 * yard ** 2")  # Pint's own is the old survey acre
    return registry


def convert(text: str) -> Reckoning:
    """Raises `NotUnderstood` unless all of `text` is one conversion."""
    found = next((found for form in _FORMS if (found := form.fullmatch(text))), None)
    if found is None:
        raise NotUnderstood(text)
    source, target = found["source"], found["target"]
    named = re.sub(rf"(?i)-?{NUMBER}|^an? ", "", source).strip()
    if _MONEY.fullmatch(named) and _MONEY.fullmatch(target):
        raise PsosError("Currencies cannot be converted, as no exchange rate is known here.")
    measures = [(_amount(amount), _unit(words)) for amount, words in _measures(source)]
    units = [*(unit for _, unit in measures), _unit(target)]
    if any(re.search(r"\bton\b", name) for _, name in units):
        raise PsosError('"Ton" has more than one meaning. Say tonnes, US tons or UK tons.')
    registry = _registry()
    # Next to a volume, an ounce is a fluid ounce.
    if any(registry.Quantity(1, name).check("[volume]") for _, name in units):
        units = [UNITS["fl oz"] if name == "oz" else (label, name) for label, name in units]
    if len({registry.get_root_units(name)[1] for _, name in units}) > 1:
        raise PsosError(f"The units {units[0][0]} and {units[-1][0]} measure different things.")
    parts = [(amount, *unit) for (amount, _), unit in zip(measures, units, strict=False)]
    if len(parts) > 1 and any(amount < 0 or name.startswith("deg") for amount, _, name in parts):
        raise NotUnderstood(text)
    total = sum(
        Fraction(registry.Quantity(amount, name).to(units[-1][1]).magnitude) for amount, _, name in parts
    )
    digits, exact = shown(Fraction(total), 4, 6)
    value = _labelled(digits, units[-1][0])
    given = " ".join(_labelled(shown(amount)[0], label) for amount, label, _ in parts)
    lengths = {name in ("month", "year") for _, name in units}
    note = " (with an average year of 365.25 days)" if len(lengths) > 1 else ""
    return Reckoning(value, f"{given} {'=' if exact else '≈'} {value}{note}")


def _labelled(digits: str, label: str) -> str:
    return f"{digits} {label.removesuffix('s') if digits == '1' and len(label) > 3 else label}"


def _measures(source: str) -> list[tuple[str, str]]:
    """One for "26.2 miles", two for "5 ft 11 in"."""
    found = list(_MEASURE.finditer(source))
    if not found or "".join(each[0] for each in found) != source:
        raise NotUnderstood(source)
    return [(each["amount"], each["unit"].strip().removesuffix(" and")) for each in found]


def _amount(written: str) -> Fraction:
    written = written.lower()
    if written.startswith(("a", "half")):
        return Fraction(1, 1 if written[0] == "a" else 2)
    if "/" in written:
        return sum(map(Fraction, written.split()), Fraction())
    return -read_number(written[1:]) if written[0] == "-" else read_number(written)


def _unit(written: str) -> tuple[str, str]:
    words = re.sub(r"(met|lit)re", r"\1er", written.lower())
    words = re.sub(r"^(?:° ?|deg(?:rees?)? )(?=[cfk])", "", words)
    singular = words.removesuffix("s") if len(words) > 2 else words
    if unit := UNITS.get(written) or UNITS.get(words) or UNITS.get(singular):
        return unit
    if found := re.fullmatch(r"(.+?)(?: per | an |/)(.+)", written):
        above, below = _unit(found[1]), _unit(found[2])
        if "deg" not in above[1] + below[1]:
            return f"{above[0]}/{_labelled('1', below[0])[2:]}", f"({above[1]})/({below[1]})"
    if found := re.fullmatch(r"(?:square |sq ?)(.+)|(.+?)\^?[2²]|cubic (.+)|(.+?)\^?[3³]", words):
        (label, name), cubed = _unit(found[found.lastindex or 0]), (found.lastindex or 0) > 2
        if _registry().Quantity(1, name).check("[length]"):
            return label + ("³" if cubed else "²"), f"{name}**{3 if cubed else 2}"
    raise NotUnderstood(written)
