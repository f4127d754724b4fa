"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

_CURRENCY = (
    r"(?:US|CA|AU|NZ|HK|MX|[ACRS])?\$|[€£¥₹₩₽₺₪₴฿]|zł|Kč|kr\.?|Fr\.|(?i:euros?|dollars?|eur|usd|gbp|chf)"
    r"|AED|ARS|AUD|BRL|CAD|CLP|CNY|COP|CZK|DKK|HKD|HUF|ILS|INR|JPY|KRW|MXN|NOK|NZD|PEN|PLN|RON|RUB|SEK|SGD"
    r"|THB|TRY|UAH|ZAR"
)
_MEASURE = (
    r"%|[mk]?g|lbs?|oz|[mck]?m|m[23]|mi|miles|ft|m?[lL]|gal|[kM]?Wh?|kcal|°[CF]|[kKMGT]B"
    r"|m?s|min|h|hrs?|hours?|days?|Std\.?|pcs|Stk\.?"
)
CURRENCY = re.compile(_CURRENCY)
UNIT = re.compile(f"{_CURRENCY}|{_MEASURE}")

_WRITTEN = re.compile(
    rf"(?P<lead>[-+(]?) ?(?:(?P<before>{_CURRENCY}) ?(?P<inner>[-+(]?))?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?:[.,]-|(?P<exponent>[eE][-+]?[0-9]{1,2}))?"
    rf"(?P<trail>[-)]?) ?(?P<after>{_CURRENCY}|{_MEASURE})? ?(?P<end>[-)]?)"
)
# Most cells of a long table look like this, and are read several times faster for it.
_SIMPLE = re.compile(r"(-?[0-9]+(?:([.,])[0-9]{1,2})?)(?: ?([€%]))?")
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_TYPOGRAPHY = str.maketrans("−–‒’", "---'")
_LONGEST = 48


def _notation(decimal: str, grouping: str) -> re.Pattern[str]:
    groups = rf"[1-9]\d{{0,2}}(?P<mark>[{grouping}' ])\d{{3}}(?:(?P=mark)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{grouping}]\d\d)+,\d{{3}}"
    return re.compile(rf"(?P<whole>\d*|{groups}|{lakhs})(?:[{decimal}](?P<fraction>\d+))?")


_WITH_POINT = _notation(".", ",")
_WITH_COMMA = _notation(",", ".")
_GROUPING = str.maketrans("", "", ".,' ")


class Amount(NamedTuple):
    """What a written number means under each decimal mark. "1.234" has two meanings, "12,5" has one."""

    with_point: Decimal | None
    with_comma: Decimal | None
    unit: str = ""

    @property
    def value(self) -> Decimal | None:
        """The meaning, if there is only one."""
        if self.with_point is None:
            return self.with_comma
        return self.with_point if self.with_comma in (None, self.with_point) else None


def parse_number(text: str) -> Decimal | None:
    """A lone number, such as "1.234,50 €" or "(12.5)". None for anything else, and for "1,234"."""
    amount = parse_amount(text)
    return amount.value if amount else None


def parse_amount(text: str) -> Amount | None:
    if len(text) > _LONGEST:
        return None
    if simple := _SIMPLE.fullmatch(text):
        number = Decimal(simple[1].replace(",", "."))
        return Amount(
            None if simple[2] == "," else number, None if simple[2] == "." else number, simple[3] or ""
        )
    if not text.isascii():
        if text.rstrip()[-1:] in "¹²³" and "m" not in text:
            return None  # a power or a footnote mark, which NFKC would turn into one more digit
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    found = _WRITTEN.fullmatch(text.strip())
    if not found:
        return None
    lead, before, inner, digits, exponent, trail, after, end = found.groups("")
    sign = _SIGNS.get(lead + inner + trail + end)
    if sign is None:
        return None
    with_point = _meaning(_WITH_POINT, sign, digits, exponent)
    with_comma = _meaning(_WITH_COMMA, sign, digits, exponent)
    if exponent and with_point is not None and with_comma is not None and not digits.isdigit():
        # Nobody groups thousands in front of an exponent.
        with_point, with_comma = (with_point, None) if "." in digits else (None, with_comma)
    if with_point is None and with_comma is None:
        return None
    return Amount(with_point, with_comma, after or before)


def _meaning(notation: re.Pattern[str], sign: str, digits: str, exponent: str) -> Decimal | None:
    found = notation.fullmatch(digits)
    if not found:
        return None
    return Decimal(f"{sign}{found['whole'].translate(_GROUPING)}.{found['fraction'] or ''}{exponent}")


def spell(number: Decimal, unit: str = "") -> str:
    """The one spelling that tables use: a decimal point, no grouping, and the unit where it is usual."""
    digits = f"{number:f}"
    if unit in ("$", "£", "¥"):
        return f"-{unit}{digits[1:]}" if number.is_signed() else unit + digits
    return digits + unit if unit in ("", "%") else f"{digits} {unit}"
