"""Finds the figure that an answer commits itself to, among its working, its asides and its hedges."""

import re
from collections.abc import Sequence
from itertools import pairwise

from psos.agents.learning.marking.figures import Figure, are_listed, not_among
from psos.agents.learning.marking.verdicts import DENIED, GUESSES, unsure, wrong
from psos.core.learning.exercise import Mark

BOUND = re.compile(
    r"(?:\b(?:than|at least|at most|over|under|above|below|before|after|up to|between)|[<>≤≥]=?) ?$", re.I
)
_OPEN_ENDED = re.compile(r" or (?:more|less|fewer|higher|lower)", re.IGNORECASE)
_DENIAL = re.compile(
    r"(?:\b(?:not|never|anything but|except|dont|isnt)|n't|≠|!=)(?: (?!but|so|and)[a-z']+){0,4} ?$", re.I
)
_REJECTION = re.compile(r" (?:is|was)(?: not|n'?t| wrong| incorrect)|\? no\b", re.IGNORECASE)
_HEDGE = re.compile(r"\b(?:or|maybe|perhaps|possibly|could be|might be)\b", re.IGNORECASE)
_THEREFORE = re.compile(
    r"=|\b(?:so|therefore|thus|hence|answer|gives|makes|leaves|leaving|equals|get|(?<=\d )is)\b", re.I
)
_ASIDE = re.compile(
    r"(?<=\S) \([^()]*\)(?! ?[-+*/=x])|\b(?:because|since|including|(?:as|which)\b(?!.*=)).*", re.IGNORECASE
)
_STOP = re.compile(r"[.;] ")


def conclusion(answer: str, said: list[Figure], given: Sequence[Figure], hits: set[Figure]) -> Figure | Mark:
    """Or the mark for having none. `given` are the question's figures. `hits` would be right."""
    standing = [each for each in said if not _is_denied(answer, each)]
    if hits.isdisjoint(standing):
        return DENIED
    rivals = [pair for pair in pairwise(standing) if len(hits.intersection(pair)) == 1]
    if any(_HEDGE.search(answer, first.end, second.start) for first, second in rivals):
        return GUESSES
    asides = [range(*aside.span()) for aside in _ASIDE.finditer(answer)]
    main = [each for each in standing if not any(each.start in aside for aside in asides)] or standing
    turns = [found.end() for found in _THEREFORE.finditer(answer, main[0].end, main[-1].start)]
    main = [each for each in main if each.start >= max(turns, default=0)]
    if len(main) > 1 and not hits.issuperset(main):
        if are_listed(answer, main):
            return GUESSES
        is_one_clause = turns and not _STOP.search(answer, main[0].end)  # "so 72 clips in 2 months"
        main = main[:1] if is_one_clause else not_among(main, given)
    final = main[-1]
    is_mixed = not hits.isdisjoint(main) and not hits.issuperset(main)
    if is_mixed and not (final in hits and _STOP.search(answer, main[-2].end, final.start)):
        return unsure("It has several numbers, and it is not clear which is the answer.")
    if BOUND.search(_before(answer, final)) or _OPEN_ENDED.match(answer, final.end):
        return wrong("Give the value itself, not a limit.")
    return final


def _before(answer: str, figure: Figure) -> str:
    return answer[max(0, figure.start - 50) : figure.start]


def _is_denied(answer: str, figure: Figure) -> bool:
    return bool(_DENIAL.search(_before(answer, figure)) or _REJECTION.match(answer, figure.end))
