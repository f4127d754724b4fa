"""Answers in words. Code decides only where the answer is the key, or plainly plays with it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from psos.agents.learning.marking.key import Key
from psos.agents.learning.marking.lists import guessed, listed
from psos.agents.learning.marking.spelling import Likeness
from psos.agents.learning.marking.verdicts import DENIED, MISSPELT, RESTATED, RIGHT, WRONG, wrong
from psos.agents.learning.marking.wording import (
    LITTLE,
    NEGATORS,
    bare,
    content,
    is_figure,
    is_negative,
    stems,
    tokens,
    words_of,
)
from psos.core.learning.exercise import Mark

_CLAUSE = re.compile(r"(?:[,;.]| -| and| but) \(?(?=not\b)| \((?=not\b)|[,;.] | but |(?<=\w) (?=not [A-Z])")
_REJECTING = NEGATORS | {"except", "wrong", "incorrect", "false", "unlike"}
_LETTER_BY_LETTER = re.compile(r"\b(?:spell(?:ing|ed|t)?|plural|singular|tense|participle)\b", re.IGNORECASE)


def mark_phrase(question: str, reference: str, answer: str) -> Mark | None:
    if not any(map(str.isalnum, reference)):  # a sign, such as "=="
        return RIGHT if reference in answer.split() and len(answer.split()) < 4 else WRONG
    if not tokens(answer):
        return WRONG
    key = Key(question, reference)
    keys = (key, replace(key, by_surname=True)) if key.is_person else (key,)
    rules = (_spelt, listed, _contrasted, guessed, _stated, _altered, _echoed)
    return next((mark for rule in rules for each in keys if (mark := rule(each, answer))), None)


def _spelt(key: Key, answer: str) -> Mark | None:
    """Where the question is about a word's form, there is no such thing as a typo."""
    is_about_form = _LETTER_BY_LETTER.search(key.question) and len(key.core) == 1
    return WRONG if is_about_form and key.core[0] not in tokens(answer) else None


def _stated(key: Key, answer: str) -> Mark | None:
    """The key itself, alone or in a sentence made of the question's words."""
    words = words_of(answer)
    if "".join(words) == "".join(key.core) and not any(map(is_figure, words)):  # "photo synthesis"
        return RIGHT
    start, spelt = key.find(words)
    before, after = words[:start], words[start + len(key.core) :]
    if not spelt or key.adds([*before, *after]) or _is_turned_round(key, before, after):
        return None
    if spelt is Likeness.CONFUSED:
        return wrong("One word is not the right one.") if key.is_short else None
    return RIGHT if spelt is Likeness.SAME else MISSPELT


def _is_turned_round(key: Key, before: Sequence[str], after: Sequence[str]) -> bool:
    """As in "the Sun orbits the Earth", or "Tybalt killed Romeo" for who killed Tybalt."""
    words = words_of(key.text)
    start = key.find(words)[0]
    if (set(words[:start]) & set(after)) - LITTLE and (set(words[start:]) & set(before)) - LITTLE:
        return True
    verb = before[-1] if len(before) > 1 and before[-1] not in LITTLE else ""
    return tokens(key.question)[:2] in (["who", verb], ["what", verb])


def _contrasted(key: Key, answer: str) -> Mark | None:
    """The key is denied in "not Paris", and given in "Paris, not Lyon"."""
    if not key.is_short or is_negative(f"{key.text} {key.question}"):
        return None
    clauses = _CLAUSE.split(re.sub(r"(?i)\b(?:anything|everything|all) but\b", "not", answer))
    naming = [clause for clause in clauses if key.is_in(clause)]
    if naming and all(_only_rejects(key.adds(tokens(clause))) for clause in naming):
        return DENIED
    affirmed = [clause for clause in clauses if not (is_negative(clause) and key.adds(content(clause))[1:])]
    return _stated(key, bare(affirmed[0])) if len(affirmed) == 1 < len(clauses) else None


def _only_rejects(words: Sequence[str]) -> bool:
    return not _REJECTING.isdisjoint(words) and len(set(words) - _REJECTING) < 2


def _altered(key: Key, answer: str) -> Mark | None:
    """The key's own words, with only a "not" or a number changed."""
    wanted, said = (set(stems(text)) - key.asked for text in (key.text, answer))
    changed = wanted ^ said
    if changed and changed <= NEGATORS and is_negative(key.text) != is_negative(answer):
        return wrong("That says the opposite.")
    if wanted - said and said - wanted and all(map(is_figure, changed)):
        return wrong("A number in it is not right.")
    return None


def _echoed(key: Key, answer: str) -> Mark | None:
    """To a question of yes or no, its own words are an answer."""
    said = set(stems(answer))
    free = key.asked | ({"correct", "right"} - set(stems(key.text)))  # "the correct organ"
    is_closed = tokens(key.text)[:1] in (["yes"], ["no"]) or set(stems(key.text)) - key.asked <= NEGATORS
    return RESTATED if len(said) > 1 and said <= free and not (is_closed or key.is_offered) else None
