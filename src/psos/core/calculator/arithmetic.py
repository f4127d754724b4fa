"""Arithmetic as people ask for it. Each turn of phrase becomes an expression, which is the working."""

import re
from decimal import Decimal
from fractions import Fraction

from psos.core.calculator import expressions
from psos.core.calculator.figures import NUMBER, NotUnderstood, Reckoning, read_number, rounded, shown
from psos.core.calculator.terms import Term, outside_brackets
from psos.text.dates import parse_dated
from psos.text.numbers import parse_amount, spell

_A, _B = r"(?P<a>.+?)", r"(?P<b>.+?)"
_PERCENT = r"(?:%|per ?cent(?:age)?)"
_P = rf"(?:an? )?(?P<p>{NUMBER}) ?{_PERCENT}"
_EXTRA = r"(?:vat|gst|(?:sales )?tax|tip|service(?: charge)?|markup|surcharge|raise|increase)"
_BILL = rf"(?:an? |the )?(?:(?:bill|cost|total) of )?{_A}(?: bill)?"
_WAYS = (
    rf"(?:(?:evenly|equally) )?(?:(?:between|among|amongst|by|into) )?(?P<n>{NUMBER})"
    r"(?: (?:ways|people|persons|friends|of us|(?:equal )?(?:parts|shares)))?(?: evenly| equally)?"
)
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}


def _forms(*forms: tuple[str, str]) -> tuple[tuple[re.Pattern[str], str], ...]:
    return tuple((re.compile(words, re.IGNORECASE), expression) for words, expression in forms)


_AMOUNTS = _forms(
    (rf"(?:increase|raise|mark up) {_A} by {_P}", "({a}) + {p}%"),
    (rf"{_A} (?:increased|raised) by {_P}", "({a}) + {p}%"),
    (rf"add {_P}(?: {_EXTRA})? (?:to|on|onto) {_BILL}", "({a}) + {p}%"),
    (rf"{_A} ?(?:\+|plus|with) ?{_P} {_EXTRA}(?: added)?", "({a}) + {p}%"),
    (rf"{_P} more than {_A}", "({a}) + {p}%"),
    (rf"(?:decrease|reduce|lower|discount|cut) {_A} by {_P}", "({a}) - {p}%"),
    (rf"{_A} (?:decreased|reduced|discounted) by {_P}", "({a}) - {p}%"),
    (rf"(?:take )?{_P} (?:off(?: of)?|less than) {_A}", "({a}) - {p}%"),
    (rf"{_A} (?:with|after|minus|less) {_P} (?:off|discount)", "({a}) - {p}%"),
    (rf"(?:remove|take) {_P} (?:vat|gst|sales tax) (?:from|off|out of) {_A}", "({a}) / (100% + {p}%)"),
    (rf"{_A} (?:without|before|excluding) {_P} (?:vat|gst|sales tax)", "({a}) / (100% + {p}%)"),
    (rf"{_P} (?:vat|gst|(?:sales )?tax|tip|discount) (?:on|of|for) {_BILL}", "{p}% of ({a})"),
    (rf"(?:split|share|divide) {_BILL} {_WAYS}", "({a}) / {n}"),
    (rf"{_A} (?:split|shared|divided) {_WAYS}", "({a}) / {n}"),
    (rf"divide {_A} by {_B}", "({a}) / ({b})"),
    (rf"multiply {_A} (?:by|and|with) {_B}", "({a}) * ({b})"),
    (rf"add {_A} to {_B}", "({b}) + ({a})"),
    (rf"(?:subtract|take|deduct) {_A} (?:away )?from {_B}", "({b}) - ({a})"),
    (rf"remainder (?:of|when) {_A} (?:is )?(?:divided by|/) {_B}", "({a}) mod ({b})"),
    (rf"(?:double|twice) {_A}", "2 * ({a})"),
    (rf"square of {_A}", "({a})^2"),
    (rf"cube of {_A}", "({a})^3"),
    (rf"factorial of {_A}", "({a})!"),
    (rf"{_A} to the (?P<n>\d+)(?:st|nd|rd|th)(?: power)?", "({a})^{n}"),
    (rf"(?P<n>\d+)(?:st|nd|rd|th) root of {_A}", "({a})^(1/{n})"),
    *((rf"(?:an? |one )?{word} of {_A}", f"({{a}}) / {parts}") for word, parts in _FRACTIONS.items()),
)
_PERCENTAGES = _forms(
    (rf"{_A} (?:is what|as an?) {_PERCENT} of {_B}", "({a}) / ({b})"),
    (rf"(?:what )?{_PERCENT} of {_B} is {_A}", "({a}) / ({b})"),
    (rf"(?:what )?{_PERCENT} is {_A} (?:out )?of {_B}", "({a}) / ({b})"),
    (rf"{_A} (?:out of|/) ?{_B} (?:as an?|in) {_PERCENT}", "({a}) / ({b})"),
    (rf"{_PERCENT} (?:change|increase|growth) from {_A} to {_B}", "(({b}) - ({a})) / ({a})"),
    (rf"{_PERCENT} (?:decrease|drop) from {_A} to {_B}", "(({a}) - ({b})) / ({a})"),
)
_LIST = re.compile(
    r"(?P<what>sum|total|add|average|mean|median|product)(?: up| together)?(?: of)?"
    r"(?: (?:these|the)(?: following)?(?: numbers)?)?:? (?P<items>.+?)(?: together)?",
    re.IGNORECASE,
)
_ITEM = re.compile(rf"-?{expressions.CURRENCY}? ?{NUMBER}(?: ?{expressions.CURRENCY})?", re.IGNORECASE)
_DIFFERENCE = re.compile(rf"difference (?:between|of) {_A} and {_B}", re.IGNORECASE)
_ROUNDED = re.compile(
    rf"(?:round )?{_A},? (?:rounded )?to (?P<places>\d\d?|one|two|three|four) "
    r"(?:decimals?(?: places?)?|places|dp)",
    re.IGNORECASE,
)
# Ranges of years, telephone numbers and names.
_NO_SUM = re.compile(r"\+?\d{3,4}-\d{4}|(?:19|20)\d\d[-/]\d\d|\+?[\d-]*\d{3}-\d{3}-\d{4}|9/11|24/7")
_DATE_LIKE = re.compile(r"\d+([-/])\d+\1\d+")
_TRUSTED_DIGITS = 50  # of the 60 that a root is worked out to
_LONE = re.compile(r"-?[\d.]+%?")


def calculate(text: str) -> Reckoning:
    """Raises `NotUnderstood` unless all of `text` is one calculation."""
    if _NO_SUM.fullmatch(text) or any(parse_dated(found[0]) for found in _DATE_LIKE.finditer(text)):
        raise NotUnderstood(text)
    rounding = _ROUNDED.fullmatch(text)
    term, unit = _worked(rounding["a"] if rounding else text)
    if not rounding and _LONE.fullmatch(term.text):
        raise NotUnderstood(text)
    number = term.value * 100 if unit == "%" else term.value
    if rounding:
        places = int(read_number(rounding["places"]))
        digits = _padded(shown(rounded(number, places), longest=places)[0], places)
        exact = rounded(number, places) == number
    elif unit in ("", "%"):
        digits, exact = shown(number, 2 if unit else 6, 20 if term.exact else 0)
    else:
        digits, exact = shown(number, 2, 2)
        digits = _padded(digits, 2) if "." in digits else digits
    value = spell(Decimal(digits), unit)
    if not term.exact and len(digits) > _TRUSTED_DIGITS:
        value = f"{Decimal(digits):.9e} {unit}".rstrip()
    return Reckoning(value, f"{term.text} {'=' if exact and term.exact else '≈'} {value}")


def _padded(digits: str, places: int) -> str:
    whole, _, fraction = digits.partition(".")
    return f"{whole}.{fraction.ljust(places, '0')}" if places else whole


def _read(expression: str) -> tuple[Term, str]:
    term, currency = expressions.read(expression)
    return term, "%" if term.percent else currency if term.money == 1 else ""


def _worked(text: str) -> tuple[Term, str]:
    for forms, as_percentage in ((_PERCENTAGES, True), (_AMOUNTS, False)):
        for words, expression in forms:
            if found := words.fullmatch(text):
                # Each part must stand alone, and "half of 10 plus 2" could be 6 or 7.
                parts = (expressions.read(part)[0].text for part in found.groupdict().values())
                if any(re.search(" [-+] ", outside_brackets(part)) for part in parts):
                    raise NotUnderstood(text)
                term, unit = _read(expression.format(**found.groupdict()))
                return term, "%" if as_percentage else unit
    if found := _DIFFERENCE.fullmatch(text):
        if all(re.fullmatch(r"(?:19|20)\d\d", each) for each in found.groups()):
            raise NotUnderstood(text)  # two years, and the question is what changed
        smaller, larger = sorted(found.groups(), key=_value)
        return _read(f"({larger}) - ({smaller})")
    if found := _LIST.fullmatch(text):
        return _read(_over_list(found["what"].lower(), found["items"]))
    return _read(text)


def _value(expression: str) -> Fraction:
    return expressions.read(expression)[0].value


def _over_list(what: str, written: str) -> str:
    items = re.split(r",? and |[,;] |;| \+ ", written)
    if len(items) == 1:
        # Without spaces, commas can only separate if they cannot be part of one number.
        one_number = parse_amount(written) is not None
        items = [written] if one_number else written.split(" " if " " in written else ",")
    years = all(re.fullmatch(r"(?:19|20)\d\d", item) for item in items)
    # "1,2 and 3" and "100 200, 300" may be two numbers or three.
    unclear = any(re.search(r"\d \d|,(?!\d{3}\b)", item) for item in items) and ";" not in written
    if len(items) < 2 or years or unclear or not all(map(_ITEM.fullmatch, items)):
        raise NotUnderstood(written)
    if what == "median":
        items = sorted(items, key=_value)
        middle = (len(items) - 1) // 2
        return f"({items[middle]} + {items[-1 - middle]}) / 2"
    total = (" * " if what == "product" else " + ").join(f"({item})" for item in items)
    return f"({total}) / {len(items)}" if what in ("average", "mean") else total
