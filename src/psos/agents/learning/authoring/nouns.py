"""Finds names and terms without a tagger, from capitals, function words and the dictionary."""

import re
from collections.abc import Iterator
from itertools import groupby

from psos.agents.learning.authoring import lexicon
from psos.agents.learning.authoring.key import TOKEN, Key, Kind, is_content, word_after, word_before
from psos.agents.learning.authoring.settings import Tongue
from psos.text.dates import month_number
from psos.text.terms import fold, terms

# Across a full stop or a quotation mark, or as in "against Austria the Court of Justice".
_TWO_NAMES = re.compile(r"\w{3}\. | ['’]|(?<! of) the \w+ ")


def names_in(text: str, tongue: Tongue) -> Iterator[Key]:
    for start, end in _capitalised(text, tongue):
        name = re.sub(r"['’]s$", "", text[start:end])
        before, after = fold(word_before(text, start)), word_after(text, end)
        mere_noun = tongue.capital_nouns and " " not in name and before not in tongue.places
        partial = after[:1].isdigit() or (tongue.is_english and _modifies(name, after, tongue))
        if _is_one_name(name, tongue) and not mere_noun and not partial:
            like = "the" if before in tongue.articles else "place" if before in tongue.places else "bare"
            yield Key(name, start, Kind.NAME, "acronym" if name.isupper() else like)


def _capitalised(text: str, tongue: Tongue) -> Iterator[tuple[int, int]]:
    tokens = list(TOKEN.finditer(text))
    marks = "".join(_mark(token[0], at, tongue) for at, token in enumerate(tokens))
    for run in re.finditer(r"(?:c(?=C)|C)(?:j{0,2}C|\.(?=C))*", marks):
        first = run.start()
        if tongue.capital_nouns and fold(word_before(text, tokens[first].start())) not in tongue.prepositions:
            if run[0].count("C") < 3:
                continue
            first += run[0].index("C", 1)  # as in "der Ingenieur Johann Tulla"
        yield tokens[first].start(), tokens[run.end() - 1].end()


def _is_one_name(name: str, tongue: Tongue) -> bool:
    said = fold(name).split()
    plain = said[0] in tongue.articles or fold(name) in tongue.function or month_number(name)
    return len(name) > 2 and len(said) <= 5 and not plain and not _TWO_NAMES.search(name)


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


def terms_in(text: str, tongue: Tongue) -> Iterator[Key]:
    """Runs of content words that stand where a noun does."""
    for meaningful, group in groupby(TOKEN.finditer(text), lambda token: is_content(token[0], tongue)):
        run = list(group)
        if meaningful and (nouns := _nouns(run, text, tongue)):
            nouns = nouns[:-1] if len(nouns) > 1 and nouns[-1][0] in tongue.classifiers else nouns
            start, term = nouns[0].start(), text[nouns[0].start() : nouns[-1].end()]
            named = bool(tongue.naming.search(text[:start]))
            whole = len(term) > 2 and not tongue.unfinished.match(text, start + len(term))
            if whole and not tongue.trivial.issuperset(terms(nouns[-1][0])):
                before = fold(word_before(text, start))
                like = f"{before if before in tongue.articles else ''} {'s' * term.endswith('s')}"
                yield Key(term, start, Kind.TERM, like, named)


def _nouns(run: list[re.Match[str]], text: str, tongue: Tongue) -> list[re.Match[str]]:
    before = fold(word_before(text, run[0].start()))
    if before[:1].isdigit() and len(run) == 1:
        return []  # a unit, whose number is the thing to ask for
    if tongue.capital_nouns:
        return [token for token in run if token[0][0].isupper() and token.start()][:1]
    opened = before in tongue.articles | tongue.prepositions or tongue.naming.search(text[: run[0].start()])
    if not tongue.is_english:
        return run if opened and len(run) <= 2 and run[0].start() and _closes(run[-1], text, len(run)) else []
    if opened and len(run) == 1:
        return run if lexicon.may_be_noun(run[0][0]) and run[0][0].islower() else []
    # The words after the last verb, or else those before the first.
    verbs = [at for at, token in enumerate(run) if _is_verb(token[0], at, run, bool(opened))]
    if run[-1][0].endswith("s") and len(run) == 2 and word_after(text, run[-1].end()) in ",.;":
        verbs = [at for at in verbs if not at]  # a clause more often ends in a plural than in a verb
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
    return length == 1 or not word_after(text, last.end()).isalnum()
