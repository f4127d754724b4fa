"""Finds the words of a sentence that are worth asking for: dates, numbers, names and terms."""

import re
from collections.abc import Iterator

from psos.agents.learning.authoring.key import TOKEN, Key, Kind, is_content, word_after, word_before
from psos.agents.learning.authoring.nouns import names_in, terms_in
from psos.agents.learning.authoring.settings import Tongue
from psos.text.dates import month_number
from psos.text.terms import fold, terms

# A term with its explanation, as in a glossary.
LABEL = re.compile(
    r"(?P<term>[^\W\d][\w'’ ()-]{1,40}?)(?:: | (?:[-–—=→]|[-=]>) |—|\t+)(?P<meaning>[^=×*^]{10,})"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(rf"\b(?:{_DAY} (?:de |of )?)?([^\W\d]{{3,}})(?: {_DAY})?,? (?:de )?\d{{4}}\b")
_NUMBER = re.compile(r"(?<![\w.,/:^–−-])[-−]?\d+(?:[.,]\d+| \d{3}\b)*(?![\w/^–-]|[.,:]\d)")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_ERA = re.compile(r" ?(?:BCE?|AD|CE|v\. Chr|a\. ?C)\b")


def keys_in(text: str, tongue: Tongue) -> list[Key]:
    """No two overlap. The surer kinds come first."""
    found: list[Key] = []
    for finder in (_dates, _defined, names_in, _numbers, terms_in):
        for key in finder(text, tongue):
            if all(key.end <= other.start or other.end <= key.start for other in found):
                found.append(key)
    return found


def definition(text: str, tongue: Tongue) -> re.Match[str] | None:
    """With the groups "term" and "meaning"."""
    for found in (LABEL.fullmatch(text), tongue.defines.match(text)):
        said = fold(found["term"]).split() if found else []
        if 0 < len(said) <= 4 and tongue.function.isdisjoint({said[0], said[-1]}):
            inner = tongue.function.intersection(said) - tongue.prepositions
            symbol = "=" in text and len(said[-1]) == 1
            if not inner and not symbol and not tongue.trivial.issuperset(terms(said[-1])):
                return found
    return None


def _defined(text: str, tongue: Tongue) -> Iterator[Key]:
    if found := definition(text, tongue):
        term = found["term"].partition(" (")[0]
        yield Key(term, found.start("term"), Kind.TERM, "label" if found.re is LABEL else "defined", True)


def _dates(text: str, tongue: Tongue) -> Iterator[Key]:
    for found in _DATE.finditer(text):
        if month_number(found[1]):
            yield Key(found[0], found.start(), Kind.DATE, f"{len(found[0].split())} parts")


def _numbers(text: str, tongue: Tongue) -> Iterator[Key]:
    for found in _NUMBER.finditer(text):
        before, after = word_before(text, found.start()), word_after(text, found.end())
        counts = after.isalpha() and fold(after) not in tongue.function
        dated = fold(before) in tongue.function or month_number(before) or not counts
        priced = before in ("$", "€", "£")
        if _ERA.match(text, found.end()) or (_YEAR.fullmatch(found[0]) and dated and not priced):
            yield Key(found[0], found.start(), Kind.YEAR)
        elif month_number(before) or month_number(after) or (before.istitle() and not counts):
            continue
        elif counts or after in ("%", "°", "€") or priced or fold(before) in tongue.function:
            yield Key(found[0], found.start(), Kind.NUMBER, _unit(after, tongue))
    for found in TOKEN.finditer(text):
        after = word_after(text, found.end())
        plain = after.isalpha() and fold(after) not in tongue.function | tongue.scales
        counted = ":" in text[found.end() :] or word_before(text, found.start()) == "the"
        if fold(found[0]) in tongue.numbers and plain and not counted:
            yield Key(found[0], found.start(), Kind.NUMBER, _unit(after, tongue))


def _unit(after: str, tongue: Tongue) -> str:
    is_name = len(after) > 2 and after.istitle() and not tongue.capital_nouns
    return after if after in "%°€" or (is_content(after, tongue) and not is_name) else ""
