"""Rewrites English number words in digits, so that one reader serves for both."""

import re
from collections.abc import Callable

from psos.core.calculator.figures import SCALES
from psos.text.times.words import ORDINALS, SPELLED, count

_LATER = "eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
_PLACES = {word: n for n, word in enumerate((*ORDINALS, *_LATER.split(), "twentieth"), 1)} | {"thirtieth": 30}
_PARTS = {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000}
_PARTS |= {word: n for word, n in _PLACES.items() if n > 2}
_SCALE, _PLACE = "|".join(SCALES), "|".join(_PLACES)
_SMALL = rf"{SPELLED}\b"
_HUNDREDS = rf"(?:(?:{_SMALL}|a)[- ]hundred\b(?:(?: and)? {_SMALL})?|{_SMALL})"
_CARDINAL = rf"(?:{_HUNDREDS}|a(?= (?:{_SCALE})\b))(?: (?:{_SCALE})\b(?:,?(?: and)? {_HUNDREDS})?){{0,4}}"
_TENS_UP = r"(?=ten|eleven|twelve|\w+teen|\w+ty)"
NUMBER_WORDS = (*re.findall(r"[a-z]{3,}", SPELLED), "hundred", *SCALES)


def _cardinal(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words.lower()):
        if word in SCALES:
            total, group = total + group * SCALES[word], 0
        elif word == "hundred":
            group *= 100
        elif word != "and":
            group += 1 if word == "a" else count(word)
    return total + group


def _fraction(found: re.Match[str]) -> str:
    above = 1 if found[1].lower() in ("a", "an") else count(found[1])
    return f"{above}/{_PARTS[found[2].lower()]}"


def _ordinal(found: re.Match[str]) -> str:
    return f"{_PLACES[found[2].lower()] + count(found[1] or 'zero')}th"


def _decimal(found: re.Match[str]) -> str:
    return f"{_cardinal(found[1])}." + "".join(str(count(word)) for word in found[2].split())


_RULES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"half a dozen", "6"),
    (rf"(?:({_SMALL}) |a )?dozen", lambda found: str(12 * count(found[1] or "one"))),
    (r"an? (\w+) and a half", r"1.5 \1"),
    (rf"(?!\w+ty\b)(an?|{_SMALL})[- ]({'|'.join(_PARTS)})s?(?: of an?)?", _fraction),
    (r"half(?: an?)?(?![- ]li[fv]e)", "1/2"),
    # After a number or "per", a second is a unit.
    (rf"(?!(?:(?<=\d )|(?<=per |one )|(?<=/))second)(?:(twenty|thirty)[- ])?({_PLACE})", _ordinal),
    (rf"({_CARDINAL}) point((?: {_SMALL})+)", _decimal),
    (rf"{_TENS_UP}({_SMALL}) {_TENS_UP}({_SMALL})", lambda found: f"{count(found[1])}{count(found[2])}"),
    (_CARDINAL, lambda found: str(_cardinal(found[0]))),
    (r"(\d+) and (\d+/\d+)", r"\1 \2"),
    (r"(?<!\d )(?:minus|negative) (?=\d)", "-"),
)


def in_digits(text: str) -> str:
    for pattern, digits in _RULES:
        text = re.sub(rf"\b{pattern}\b", digits, text, flags=re.IGNORECASE | re.ASCII)
    return text
