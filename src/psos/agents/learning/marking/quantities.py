"""Answers that are a number, with or without a unit, or several numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from psos.agents.learning.marking.closeness import Wanted
from psos.agents.learning.marking.figures import Figure, figures
from psos.agents.learning.marking.numerals import NUMBER_WORDS, in_digits
from psos.agents.learning.marking.phrases import ORDERED
from psos.agents.learning.marking.spelling import Likeness, likeness
from psos.agents.learning.marking.verdicts import DENIED, GUESSES, RESTATED, RIGHT, WRONG, unsure, wrong
from psos.agents.learning.marking.wording import is_negative, stems
from psos.core.learning.exercise import Mark, Verdict

_LOOSE = r"about|approx(?:imately)?|roughly|around|nearly|almost|circa|some|exactly|only|total|equals?"
_VARIABLE = re.compile(r"\b([A-Za-z]) ?= ?")
_BOUND = re.compile(
    r"(?:\b(?:than|at least|at most|over|under|above|below|before|after|up to|between)|[<>≤≥]=?) ?$", re.I
)
_DENIAL = re.compile(
    r"(?:\b(?:not|never|anything but|except)|n'?t|≠|!=)(?: (?:be|equal|to|have|in|exactly))* ?$", re.I
)
_REJECTED = re.compile(r" (?:is|was)(?: not|n'?t| wrong| incorrect)", re.IGNORECASE)
_HEDGE = re.compile(r"\b(?:or|maybe|perhaps|possibly|could be|might be)\b", re.IGNORECASE)
_SEPARATOR = re.compile(r"[ ,;/?&:-]*(?:(?:and|or|to) )?", re.IGNORECASE)
_CONCLUSION = re.compile(
    r"=|\b(?:so|therefore|thus|hence|answer|gives|makes|leaves|leaving|equals|get)\b", re.I
)
_ASIDE = re.compile(
    r"(?<=\S) \([^()]*\)(?! ?[-+*/=x])|,? \b(?:because|since|(?:as|which)\b(?!.*=)).*", re.IGNORECASE
)
_SUM = re.compile(r"[\d.() ]+(?:[-+*/^x][\d.() ]+)+")


def is_quantity(question: str, key: str) -> bool:
    """The key is numbers, with at most the name of what is counted and the question's own words."""
    text = _VARIABLE.sub("", in_digits(key))
    found = figures(text)
    if not found or re.search(r"\d[^\W\d]", "".join(text[each.end - 1 : each.end + 1] for each in found)):
        return False
    free = set(stems(question))
    own = _own(found, figures(in_digits(question))) if len(stems(text)) > len(found) + 1 else found
    gaps = [text[first.end : second.start] for first, second in pairwise(own)]
    before, after = (
        re.sub(rf"(?i)\b(?:{_LOOSE})\b", "", words) for words in (text[: own[0].start], text[own[-1].end :])
    )
    return (
        all(_SEPARATOR.fullmatch(gap) for gap in gaps)
        and set(stems(before)) <= free
        and not _BOUND.search(before)
        and len([word for word in stems(after) if word not in free])
        <= (len(own) == 1 and not text[: own[0].end].endswith(("st", "nd", "rd", "th")))
        and not re.search(r"[-+*/^=π√(] ?\w|[π√]", after)
        and not re.search(r"[π√]", before)
    )


def mark_quantity(question: str, key: str, answer: str) -> Mark | None:
    question, key, answer = in_digits(question), in_digits(key), in_digits(_respelt(answer))
    given, said = figures(question), figures(answer)
    keyed = figures(key)
    keyed = _own(keyed, given) if len(stems(key)) > len(keyed) + 1 and "=" not in key else keyed
    if not said:
        return wrong("A number is wanted.")
    wanted = [Wanted.of(question, key, figure) for figure in keyed]
    if len(wanted) > 1:
        return _several(question, key, wanted, answer)
    marks = {figure: wanted[0].mark(figure) for figure in said}
    hits = [figure for figure in said if marks[figure].verdict is not Verdict.INCORRECT]
    if _SUM.fullmatch(answer) and len(said) > 1 and not re.fullmatch(r"[\d ]+-[\d ]+", answer):
        return wrong("Work it out to a single number.")
    if not hits:
        return marks[said[-1]]
    final = _final(answer, said, given, hits)
    if isinstance(final, Mark):
        return final
    is_recast = (final.value, final.fraction) != (keyed[0].value, keyed[0].fraction)
    if final in hits and is_recast and any(map(final.is_written_as, given)):
        return RESTATED
    counted, named = (
        set(stems(text[each.end :])[:1]) - set(stems(question))
        for text, each in ((key, keyed[0]), (answer, final))
    )
    is_other_thing = counted and named and not counted <= set(stems(answer))
    return None if is_other_thing and final in hits else marks[final]


def _own(found: list[Figure], given: Sequence[Figure]) -> list[Figure]:
    """Those that are not merely repeated from the question."""
    return [each for each in found if not any(map(each.is_written_as, given))] or found


def _respelt(answer: str) -> str:
    def word(typed: re.Match[str]) -> str:
        near = (known for known in NUMBER_WORDS if likeness(known, typed[0].lower()) >= Likeness.MISSPELT)
        return typed[0] if typed[0].endswith("s") else next(near, typed[0])

    if re.search(r"\d", answer) or len(answer) > 80:
        return answer
    return re.sub(r"[A-Za-z]{4,}", word, re.sub(r"(?i)^(?:none|nothing|nil|nought)\b", "zero", answer))


def _final(answer: str, said: list[Figure], given: Sequence[Figure], hits: list[Figure]) -> Figure | Mark:
    """The figure that an answer commits itself to."""
    standing = [
        each
        for each in said
        if not _DENIAL.search(answer[: each.start][-40:]) and not _REJECTED.match(answer, each.end)
    ]
    if not set(standing) & set(hits):
        return DENIED
    for first, second in pairwise(standing):
        if (first in hits) != (second in hits) and _HEDGE.search(answer, first.end, second.start):
            return GUESSES
    asides = [aside.span() for aside in _ASIDE.finditer(answer)]
    main = [
        each for each in standing if not any(start <= each.start < end for start, end in asides)
    ] or standing
    conclusions = [found.end() for found in _CONCLUSION.finditer(answer, 0, main[-1].start)]
    is_worked = bool(conclusions) and conclusions[-1] > main[0].start
    main = [each for each in main if each.start >= conclusions[-1]] if is_worked else main
    if len(main) > 1 and not set(main) <= set(hits):
        if all(_SEPARATOR.fullmatch(answer, first.end, second.start) for first, second in pairwise(main)):
            return GUESSES
        main = main[:1] if is_worked and not re.search(r"[.;] ", answer[main[0].end :]) else _own(main, given)
    if set(main) & set(hits) and not set(main) <= set(hits):
        if main[-1] not in hits or not re.search(r"[.;] ", answer[main[-2].end : main[-1].start]):
            return unsure("It has several numbers, and it is not clear which is the answer.")
    if _BOUND.search(answer[: main[-1].start][-40:]) or re.match(
        r"(?i) or (?:more|less|fewer)", answer[main[-1].end :]
    ):
        return wrong("Give the value itself, not a limit.")
    return main[-1]


def _several(question: str, key: str, wanted: list[Wanted], answer: str) -> Mark | None:
    """Roots, a list, a range, a ratio or a point."""
    said = figures(re.sub(r"\b(\d\d)(\d\d)-(\d\d)\b", r"\1\2-\1\3", answer))  # 1939-45
    said = _own(said, figures(question)) if len(said) > len(wanted) else said
    if is_negative(answer) or len(said) > len(wanted):
        return (
            wrong("It has more numbers than were asked for.") if len(stems(answer)) <= len(said) + 2 else None
        )
    if len(said) < len(wanted):
        return wrong("That is only part of the answer.")
    names = [[name.lower() for name in _VARIABLE.findall(text)] for text in (key, answer)]
    if len(set(names[0])) == len(wanted) == len(names[1]) and sorted(names[0]) == sorted(names[1]):
        said = [said[names[1].index(name)] for name in names[0]]
    elif not (ORDERED.search(question) or re.search(r"[:(/]|\bto\b|\bnext\b", key) or len(set(names[0])) > 1):
        wanted = sorted(wanted, key=lambda each: each.figure.value)
        said = sorted(said, key=lambda each: each.value)
    marks = [each.mark(figure) for each, figure in zip(wanted, said, strict=True)]
    return WRONG if any(mark.verdict is Verdict.INCORRECT for mark in marks) else RIGHT
