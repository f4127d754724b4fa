"""Reads an expression of numbers, signs and their words. Every character must have a meaning."""

import re
from dataclasses import replace

from psos.core.calculator import terms
from psos.core.calculator.figures import NUMBER, NotUnderstood, read_number, shown
from psos.core.calculator.terms import Term
from psos.errors import PsosError
from psos.text.numbers import parse_amount

_CURRENCIES = {"$": r"\$|dollars?|usd", "€": r"€|euros?|eur", "£": r"£|pounds?|gbp", "¥": r"¥|yen|jpy"}
_CURRENCIES |= {"INR": r"₹|rupees?|inr", "CHF": r"chf|francs?", "CAD": "cad", "AUD": "aud"}
CURRENCY = rf"(?:{'|'.join(_CURRENCIES.values())})"
_SIGNS = {
    "^": r"\*\*|\^|(?:raised )?to the power(?: of)?",
    "+": r"\+|plus",
    "-": r"-|minus|less|negative",
    "*": r"[*×·]|x(?![a-z])|times|multiplied by",
    "/": r"[/÷]|divided by|over",
    "mod": r"mod(?:ulo)?",
    "%": r"%|per ?cent",
    "²": r"²|squared",
    "³": r"³|cubed",
    "!": r"!|factorial",
    "√": r"√|sqrt(?: of)?|(?:the )?square root(?: of)?",
    "∛": r"∛|cbrt|(?:the )?cube root(?: of)?",
    "of": r"of",
    "(": r"[(\[]",
    ")": r"[)\]]",
}
_PRICED = rf"(?P<before>{CURRENCY})? ?(?P<number>{NUMBER})(?: ?(?P<after>{CURRENCY})(?![a-z]))?"
_TOKEN = re.compile(rf" ?(?:{_PRICED}|(?P<sign>{'|'.join(_SIGNS.values())}))", re.IGNORECASE)
_TWO_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_BY_FRACTION = re.compile(r"( / |÷ ?| by | over )(\d+/\d+)(?![\d.,/^])")  # "1/2 / 1/4" is 2
_DEEPEST = 40


def read(text: str) -> tuple[Term, str]:
    """The value with its working, and the currency if one is named."""
    tokens, currency = _tokens(_BY_FRACTION.sub(r"\1(\2)", text))
    return _Reader(text, tokens).whole(), currency


def _named(table: dict[str, str], words: str) -> str:
    return next(name for name, pattern in table.items() if re.fullmatch(pattern, words, re.IGNORECASE))


def _tokens(text: str) -> tuple[list[Term | str], str]:
    tokens: list[Term | str] = []
    currencies: set[str] = set()
    numbers: list[str] = []
    place = 0
    while place < len(text):
        if not (found := _TOKEN.match(text, place)):
            raise NotUnderstood(text)
        place = found.end()
        if found["sign"]:
            tokens.append(_named(_SIGNS, found["sign"]))
            continue
        named = {_named(_CURRENCIES, words) for words in found.group("before", "after") if words}
        value = read_number(found["number"])
        tokens.append(Term(value, shown(value, longest=200)[0], money=len(named)))
        currencies |= named
        numbers.append(found["number"])
    if len(currencies) > 1:
        raise PsosError("The amounts are in different currencies, and no exchange rate is known here.")
    # Next to a decimal comma or a euro sign, "1.200" may well be a thousand and more.
    commas = any((amount := parse_amount(number)) and amount.with_point is None for number in numbers)
    doubtful = [number for number in numbers if _TWO_WAY.fullmatch(number)]
    if any(commas or ("€" in currencies and "." in number) for number in doubtful):
        raise PsosError(
            f'"{doubtful[0]}" can be read in two ways here. Write it without grouping the digits.'
        )
    return tokens, next(iter(currencies), "")


class _Reader:
    """Recursive descent, with the usual precedence."""

    def __init__(self, text: str, tokens: list[Term | str]) -> None:
        self._text = text
        self._left = tokens[::-1]
        self._depth = 0

    def whole(self) -> Term:
        term = self._sum()
        if self._left:
            raise NotUnderstood(self._text)
        return term

    def _take(self, *signs: str) -> str:
        return str(self._left.pop()) if self._left and self._left[-1] in signs else ""

    def _sum(self) -> Term:
        term = self._product()
        while sign := self._take("+", "-"):
            term = terms.add(term, sign, self._product())
        return term

    def _product(self) -> Term:
        term, sign = self._share(), ""
        while True:
            # People disagree about 6/2(1+2), so only a product may go on without a sign.
            implied = sign in ("", "*") and self._left[-1:] == ["("]
            if not (sign := "*" if implied else self._take("*", "/", "mod")):
                return term
            term = terms.multiply(term, sign, self._share())
            if sign == "/" and abs(term.value) < 1 and self._take("of"):
                term = terms.multiply(term, "of", self._share())

    def _share(self) -> Term:
        term = self._signed()
        while term.percent and self._take("of"):
            term = terms.multiply(term, "of", self._signed())
        return term

    def _signed(self) -> Term:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise PsosError("The calculation is nested too deeply.")
        if sign := self._take("-", "+"):
            term = self._signed()
            term = replace(term, value=-term.value, text=f"-{term.text}") if sign == "-" else term
        elif sign := self._take("√", "∛"):
            term = terms.root(sign, self._signed())
        else:
            term = self._suffixed()
            term = terms.power(term, self._signed()) if self._take("^") else term
        self._depth -= 1
        return term

    def _suffixed(self) -> Term:
        term = self._atom()
        match self._take("%", "²", "³", "!"):
            case "%":
                # In "10 % -3" the sign may be a remainder.
                if re.search(r"\d % ?[-+(]\S", self._text):
                    raise NotUnderstood(self._text)
                return replace(term, value=term.value / 100, text=f"{term.text}%", percent=True)
            case "!":
                return terms.factorial(term)
            case "":
                return term
            case sign:
                exponent = "2" if sign == "²" else "3"
                return terms.power(term, Term(read_number(exponent), exponent))

    def _atom(self) -> Term:
        token = self._left.pop() if self._left else ""
        if isinstance(token, Term):
            return token
        if token == "(":
            inner = self._sum()
            if self._take(")"):
                alone = re.fullmatch(r"[\d.]+%?", inner.text)
                return inner if alone else replace(inner, text=f"({inner.text})")
        raise NotUnderstood(self._text)
