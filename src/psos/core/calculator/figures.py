"""Numbers as they are typed in a calculation, and as its result shows them."""

import re
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from psos.errors import PsosError
from psos.text.numbers import parse_amount
from psos.text.times.words import SPELLED, count

DIGITS = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\.\d+|\d+(?:[.,]\d+)*)(?:e[-+]?\d{1,2})?"
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
NUMBER = rf"(?:{DIGITS}(?: (?:{'|'.join(SCALES)})\b)?|{SPELLED}\b)"
PRECISE = Context(prec=60)
_LONGEST_EXACT = 20  # decimal places


class NotUnderstood(PsosError):
    """The text is no calculation, as opposed to one that has no result."""

    def __init__(self, text: str) -> None:
        super().__init__(f'"{text[:60]}" is not a calculation that can be read with certainty.')


@dataclass(frozen=True)
class Reckoning:
    value: str
    working: str


def read_number(text: str) -> Fraction:
    """What NUMBER matches. As the request is in English, "1,200" is a thousand and more; "1,5" is 1.5."""
    if text[0].isalpha():
        return Fraction(count(text))
    digits, _, scale = text.lower().rpartition(" ") if text[-1].isalpha() else (text, "", "")
    amount = parse_amount(digits)
    # With a leading zero it is a date, a telephone number or a code.
    if amount is None or re.match(r"0\d", digits):
        raise NotUnderstood(text)
    number = amount.with_comma if amount.with_point is None else amount.with_point
    return Fraction(number or 0) * SCALES.get(scale, 1)


def decimal(number: Fraction) -> Decimal:
    """Exact if it ends at all, and otherwise to 60 digits."""
    places = number.denominator.bit_length()
    if 10**places % number.denominator:
        return PRECISE.divide(number.numerator, number.denominator)
    return Context(prec=number.numerator.bit_length() + places + 1).divide(
        number.numerator, number.denominator
    )


def rounded(number: Fraction, places: int) -> Fraction:
    """Halves go away from zero, as they do on a bill."""
    return Fraction(int(abs(number) * 10**places + Fraction(1, 2)) * (-1 if number < 0 else 1), 10**places)


def shown(number: Fraction, places: int = 6, longest: int = _LONGEST_EXACT) -> tuple[str, bool]:
    """The digits, and whether they are exact. A small number keeps as many digits as a large one."""
    exact = rounded(number, longest) == number
    if not exact:
        places += max(-decimal(number).adjusted() - 1, 0)
        number = rounded(number, places)
    return f"{decimal(number):f}", exact
