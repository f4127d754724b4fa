"""Operations on exact fractions, which keep track of money, percentages and how to write the working."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction

from psos.core.calculator.figures import PRECISE, decimal
from psos.errors import PsosError

_MOST_DIGITS = 400
_HIGHEST_ROOT = 1000


@dataclass(frozen=True)
class Term:
    value: Fraction
    text: str
    percent: bool = False
    money: int = 0  # the power of the currency: a price is 1, and a ratio of prices 0
    exact: bool = True

    def __post_init__(self) -> None:
        if _digits(self.value) > _MOST_DIGITS:
            raise _too_large()


def _digits(number: Fraction) -> float:
    return math.log10(max(abs(number.numerator), number.denominator))


def _too_large() -> PsosError:
    return PsosError(f"The calculation needs numbers of more than {_MOST_DIGITS} digits, which is the limit.")


def _by_zero() -> PsosError:
    return PsosError("The calculation divides by zero.")


def outside_brackets(text: str) -> str:
    while (shorter := re.sub(r"\([^()]*\)", "#", text)) != text:
        text = shorter
    return text


def add(left: Term, sign: str, right: Term) -> Term:
    if right.percent and not left.percent:
        # As on a pocket calculator, and the working says so.
        base = f"({left.text})" if " " in outside_brackets(left.text) else left.text
        right = multiply(right, "of", replace(left, text=base))
    return Term(
        left.value + right.value if sign == "+" else left.value - right.value,
        f"{left.text} {sign} {right.text}",
        left.percent and right.percent,
        left.money or right.money,
        left.exact and right.exact,
    )


def multiply(left: Term, sign: str, right: Term) -> Term:
    if sign in ("/", "mod") and not right.value:
        raise _by_zero()
    if sign == "/":
        value, money = left.value / right.value, left.money - right.money
    elif sign == "mod":
        value, money = left.value % right.value, left.money
    else:
        value, money = left.value * right.value, left.money + right.money
    percent = right.percent if sign == "of" else left.percent and right.percent and sign != "/"
    text = f"{left.text} {'×' if sign == '*' else sign} {right.text}"
    return Term(value, text, percent, money, left.exact and right.exact)


def power(base: Term, exponent: Term) -> Term:
    value, exact = _raised(base.value, exponent.value)
    return Term(value, f"{base.text}^{exponent.text}", exact=exact and base.exact and exponent.exact)


def root(sign: str, of: Term) -> Term:
    value, exact = _raised(of.value, Fraction(1, 2 if sign == "√" else 3))
    return Term(value, sign + of.text, exact=exact and of.exact)


def factorial(of: Term) -> Term:
    if of.value < 0 or of.value.denominator > 1:
        raise PsosError("Only a whole number that is not negative has a factorial.")
    if of.value > _MOST_DIGITS:
        raise _too_large()
    return Term(Fraction(math.factorial(int(of.value))), f"{of.text}!", exact=of.exact)


def _raised(base: Fraction, exponent: Fraction) -> tuple[Fraction, bool]:
    if not base and exponent <= 0:
        raise _by_zero() if exponent else PsosError("Zero to the power of zero has no agreed value.")
    whole = exponent.denominator == 1
    # The size is judged first, as the power itself could take for ever.
    if whole and abs(exponent) * Fraction(_digits(base)) <= _MOST_DIGITS / 2:
        return base ** int(exponent), True
    if base < 0 and exponent.denominator % 2 == 0:
        raise PsosError("A negative number has no even root.")
    if not base:
        return base, True
    if abs(exponent) * abs(Fraction(decimal(abs(base)).log10(PRECISE))) > _MOST_DIGITS:
        raise _too_large()
    if whole and base.denominator == 1:
        return base ** int(exponent), True
    near = Fraction(PRECISE.power(decimal(abs(base)), decimal(exponent)))
    near *= -1 if base < 0 and exponent.numerator % 2 else 1
    if not whole and max(exponent.denominator, abs(exponent.numerator)) <= _HIGHEST_ROOT:
        simple = near.limit_denominator(10**15)
        if simple**exponent.denominator == base**exponent.numerator:
            return simple, True
    return near, False
