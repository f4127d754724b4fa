"""Finds the words of a sentence that are worth asking for: dates, numbers, names and terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from psos.agents.learning.authoring import lexicon
from psos.agents.learning.authoring.settings import Tongue
from psos.text.dates import month_number
from psos.text.terms import fold, terms

TOKEN = re.compile(r"\w+(?:[-'’./]\w+)*(?:\(\))?|\S")
# A term with its explanation, as in a glossary.
LABEL = re.compile(
    r"(?P<term>[^\W\d][\w'’ ()-]{1,40}?)(?:: | (?:[-–—=→]|[-=]>) |—|\t+)(?P<meaning>[^=×*^]{10,})"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(rf"\b(?:{_DAY} (?:de |of )?)?([^\W\d]{{3,}})(?: {_DAY})?,? (?:de )?\d{{4}}\b")
_NUMBER = re.compile(r"(?<![\w.,/:^–−-])[-−]?\d+(?:[.,]\d+| \d{3}\b)*(?![\w/^–-]|[.,:]\d)")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_ERA = re.compile(r" ?(?:BCE?|AD|CE|v\. Chr|a\. ?C)\b")


class Kind(StrEnum):
    YEAR = "year"
    DATE = "date"
    NUMBER = "number"
    NAME = "name"
    TERM = "term"


@dataclass(frozen=True)
class Key:
    text: str
    start: int  # in its sentence
    kind: Kind
    like: str = ""  # keys can stand in for each other only if this is the same
    defined: bool = False  # the sentence says what it means
    worth: float = field(default=0.0, compare=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def keys_in(text: str, tongue: Tongue) -> list[Key]:
    """No two overlap. The surer kinds come first."""
    found: list[Key] = []
    for finder in (_dates, _defined, _names, _numbers, _terms):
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
        before, after = _word_before(text, found.start()), _word_after(text, found.end())
        counts = after.isalpha() and fold(after) not in tongue.function
        dated = fold(before) in tongue.function or month_number(before) or not counts
        priced = before in ("$", "€", "£")
        if _ERA.match(text, found.end()) or (_YEAR.fullmatch(found[0]) and dated and not priced):
            yield Key(found[0], found.start(), Kind.YEAR)
        elif month_number(before) or month_number(after) or (before.istitle() and not counts):
            continue
        elif counts or after in ("%", "°", "€") or priced or fold(before) in tongue.function:
            yield Key(found[0], found.start(), Kind.NUMBER, after)
    for found in TOKEN.finditer(text):
        after = _word_after(text, found.end())
        plain = after.isalpha() and fold(after) not in tongue.function | tongue.scales
        counted = ":" in text[found.end() :] or _word_before(text, found.start()) == "the"
        if fold(found[0]) in tongue.numbers and plain and not counted:
            yield Key(found[0], found.start(), Kind.NUMBER, after)


def _names(text: str, tongue: Tongue) -> Iterator[Key]:
    tokens = list(TOKEN.finditer(text))
    marks = "".join(_mark(token[0], at, tongue) for at, token in enumerate(tokens))
    for run in re.finditer(r"[Cc](?:j{0,2}C|(?<=C)\.(?=C))*", marks):
        first, last = tokens[run.start()], tokens[run.end() - 1]
        if run[0][0] == "c" and run[0][1:2] != "C":  # its capital may be that of the sentence
            if "C" not in run[0]:
                continue
            first = tokens[run.start() + run[0].index("C")]
        if tongue.capital_nouns and fold(_word_before(text, first.start())) not in tongue.prepositions:
            if run[0].count("C") < 3:
                continue
            first = tokens[run.start() + run[0].index("C", 1)]  # as in "der Ingenieur Johann Tulla"
        name = re.sub(r"['’]s$", "", text[first.start() : last.end()])
        before, after = fold(_word_before(text, first.start())), _word_after(text, last.end())
        single = " " not in name
        if "." in run[0] and not re.search(r"\b(?:\w|St|Dr|Mt)\. ", name):
            continue
        if (
            fold(name.split()[0]) in tongue.articles
            or fold(name) in tongue.function
            or re.search(" ['’]", name)
        ):
            continue
        if len(name) < 3 or len(name.split()) > 5 or month_number(name) or after[:1].isdigit():
            continue
        if tongue.capital_nouns and single and before not in tongue.places:
            continue
        if tongue.is_english and _modifies(name, after, tongue):
            continue
        like = "the" if before in tongue.articles else "place" if before in tongue.places else "bare"
        yield Key(name, first.start(), Kind.NAME, "acronym" if name.isupper() else like)


def _mark(word: str, at: int, tongue: Tongue) -> str:
    """C for a capital, c for the one that opens a sentence, and j for what joins the parts of a name."""
    if word[0].isupper() and (at or fold(word) not in tongue.function):
        return "c" if not at and not word.isupper() else "C"
    return "j" if word in tongue.joiners or word in "'’&" else "." if word == "." else " "


def _modifies(name: str, after: str, tongue: Tongue) -> bool:
    """As "French" does in "the French lands"."""
    follows = after[:1].isalpha() and after not in tongue.function
    verb = after.endswith("ed") or (lexicon.may_be_verb(after) and " " in name)
    return (follows and not verb) or bool(re.search(r"-[a-z]+$", name))


def _terms(text: str, tongue: Tongue) -> Iterator[Key]:
    """Runs of content words that stand where a noun does."""
    for is_content, group in groupby(TOKEN.finditer(text), lambda token: _is_content(token[0], tongue)):
        run = list(group)
        if is_content and (nouns := _nouns(run, text, tongue)):
            nouns = nouns[:-1] if len(nouns) > 1 and nouns[-1][0] in tongue.classifiers else nouns
            start, term = nouns[0].start(), text[nouns[0].start() : nouns[-1].end()]
            named = bool(tongue.naming.search(text[:start]))
            if len(term) > 2 and not tongue.trivial.issuperset(terms(nouns[-1][0])):
                before = fold(_word_before(text, start))
                like = f"{before if before in tongue.articles else ''} {'s' * term.endswith('s')}"
                yield Key(term, start, Kind.TERM, like, named)


def _nouns(run: list[re.Match[str]], text: str, tongue: Tongue) -> list[re.Match[str]]:
    before = fold(_word_before(text, run[0].start()))
    if tongue.capital_nouns:
        return [token for token in run if token[0][0].isupper() and token.start()][:1]
    opened = before in tongue.articles | tongue.prepositions or tongue.naming.search(text[: run[0].start()])
    if not tongue.is_english:
        return run if opened and len(run) <= 2 and run[0].start() and _closes(run[-1], text, len(run)) else []
    if opened and len(run) == 1:
        return run if lexicon.may_be_noun(run[0][0]) and run[0][0].islower() else []
    # The words after the last verb, or else those before the first.
    verbs = [at for at, token in enumerate(run) if _is_verb(token[0], at, run, bool(opened))]
    nouns = (run[verbs[-1] + 1 :] or run[: verbs[0]]) if verbs else run
    sure = nouns and (opened or not lexicon.may_be_verb(nouns[-1][0]) or len(nouns) > 1)
    bare_name = nouns and nouns[-1].start() and nouns[-1][0].istitle()
    return nouns if sure and len(nouns) <= 3 and lexicon.may_be_noun(nouns[-1][0]) and not bare_name else []


def _is_verb(word: str, at: int, run: list[re.Match[str]], opened: bool) -> bool:
    if word.endswith("ly") or (word.endswith("ing") and not at and len(run) > 1):
        return True
    if (opened and not at) or not word.islower():
        return False
    after_plural = at and run[at - 1][0].endswith("s")
    inflected = word.endswith(("ed", "s")) and not word.endswith("ss")
    return bool(inflected or after_plural or not at) and (lexicon.may_be_verb(word) or word.endswith("ed"))


def _closes(last: re.Match[str], text: str, length: int) -> bool:
    """A second word may be a verb, unless its clause ends there."""
    return length == 1 or not _word_after(text, last.end()).isalnum()


def _is_content(word: str, tongue: Tongue) -> bool:
    closed = fold(word) in tongue.function or fold(word) in tongue.numbers
    return word[0].isalpha() and not closed and not word.endswith(("'s", "’s"))


def _word_before(text: str, at: int) -> str:
    said: list[str] = TOKEN.findall(text[max(0, at - 30) : at])
    return said[-1] if said else ""


def _word_after(text: str, at: int) -> str:
    found = TOKEN.search(text, at)
    return found[0] if found else ""
