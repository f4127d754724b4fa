"""Says whether an attempt is right. It is plain code, and uses nothing that evolves."""

import re
from decimal import Decimal

from psos.core.evaluation.case import Aspect, Attempt, Case
from psos.text.terms import words

FIGURE = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
ARTICLES = ("a", "an", "the")
SPARE_WORDS = 6  # beyond twice the key, so that quoting a whole sentence does not pass


def is_right(judge: str, case: Case, attempt: Attempt) -> bool:
    if case.aspect is Aspect.MISSING or attempt.declined:
        return case.aspect is Aspect.MISSING and attempt.declined
    matches = {"phrase": _holds, "label": _is_label, "number": _is_number}[judge]
    if not case.expected:  # the owner said only what is wrong
        return not any(matches(attempt.text, wrong) for wrong in case.mistaken)
    return any(matches(attempt.text, key) for key in case.expected)


def _plain(text: str) -> list[str]:
    return [word for word in words(text) if word not in ARTICLES]


def _holds(text: str, key: str) -> bool:
    said, wanted = _plain(text), _plain(key)
    is_short = len(said) <= 2 * len(wanted) + SPARE_WORDS
    return bool(wanted) and is_short and f" {' '.join(wanted)} " in f" {' '.join(said)} "


def _is_label(text: str, key: str) -> bool:
    return words(text) == words(key)


def _is_number(text: str, key: str) -> bool:
    """A key that is no number is a label."""
    if not FIGURE.fullmatch(key):
        return _is_label(text, key)
    said = {Decimal(figure.replace(",", "")) for figure in FIGURE.findall(text)}
    return said == {Decimal(key.replace(",", ""))}
