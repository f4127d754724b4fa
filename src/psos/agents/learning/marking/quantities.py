"""Answers that are a number, with or without a unit, or several numbers."""

import re

from psos.agents.learning.marking.closeness import Wanted
from psos.agents.learning.marking.conclusions import BOUND, conclusion
from psos.agents.learning.marking.figures import Figure, are_listed, figures, not_among
from psos.agents.learning.marking.lists import ORDERED
from psos.agents.learning.marking.numerals import NUMBER_WORDS, in_digits
from psos.agents.learning.marking.spelling import Likeness, likeness
from psos.agents.learning.marking.verdicts import PARTIAL, RESTATED, RIGHT, WRONG, wrong
from psos.agents.learning.marking.wording import is_negative, stems
from psos.core.learning.exercise import Mark, Verdict

_LOOSE = re.compile(
    r"\b(?:about|approx(?:imately)?|roughly|around|nearly|almost|circa|some|exactly|only|total|equals?)\b",
    re.I,
)
_VARIABLE = re.compile(r"\b([A-Za-z]) ?= ?")
_SUM = re.compile(r"[\d.() ]+(?:[+*/^x][\d.() ]+|- [\d.() ]+)+")
_ALGEBRA = re.compile(r"[-+*/^=(] ?\w")
_DECADE = re.compile(r"\b\d{3}0'?s\b")


def is_quantity(question: str, key: str) -> bool:
    """The key is numbers, with at most the name of what is counted and the question's own words."""
    text = _VARIABLE.sub("", in_digits(key))
    own = _keyed(in_digits(question), text)
    if not own or _DECADE.search(text) or re.search("[π√]", text) or not are_listed(text, own):
        return False
    before, after = _LOOSE.sub("", text[: own[0].start]), _LOOSE.sub("", text[own[-1].end :])
    if BOUND.search(before) or _ALGEBRA.search(after) or text[own[-1].end :][:1].isalpha():
        return False
    asked = set(stems(question))
    counts_things = len(own) == 1 and not text[: own[0].end].endswith(("st", "nd", "rd", "th"))
    is_echo = not stems(before) or (set(stems(before)) <= asked and "or" not in asked)
    return is_echo and len(set(stems(after)) - asked) <= counts_things


def mark_quantity(question: str, key: str, answer: str) -> Mark | None:
    question, key = in_digits(question), in_digits(key)
    wanted = [Wanted.of(question, key, figure) for figure in _keyed(question, key)]
    answer = in_digits(_respelt(answer, is_one_wanted=any(each.figure.value == 1 for each in wanted)))
    if not wanted or not figures(answer):
        return wrong("A number is wanted.")
    return (
        _one(question, key, wanted[0], answer)
        if len(wanted) == 1
        else _several(question, key, wanted, answer)
    )


def _keyed(question: str, key: str) -> list[Figure]:
    """A key that is a sentence may repeat figures from its question."""
    found = figures(key)
    is_sentence = len(stems(key)) > len(found) + 1 and "=" not in key
    return not_among(found, figures(question)) if is_sentence else found


def _respelt(answer: str, is_one_wanted: bool) -> str:
    def word(typed: re.Match[str]) -> str:
        near = (known for known in NUMBER_WORDS if likeness(known, typed[0].lower()) >= Likeness.MISSPELT)
        return typed[0] if typed[0].endswith("s") else next(near, typed[0])

    if re.search(r"\d", answer):  # beside digits, "one" is seldom a count
        return answer if is_one_wanted else re.sub(r"(?i)\bone (?=more|less|of|that|is)", "", answer)
    answer = re.sub(r"(?i)^(?:none|nothing|nil|nought)\b", "zero", answer)
    answer = re.sub(
        r"(?i)^an? (?=second|minute|hour|day|week|month|year|mile|kilo|met|lit)(?=\w+$)", "1 ", answer
    )
    return re.sub(r"[A-Za-z]{4,}", word, answer[:80]) + answer[80:]


def _one(question: str, key: str, wanted: Wanted, answer: str) -> Mark | None:
    given, said, keyed = figures(question), figures(answer), wanted.figure
    if _SUM.fullmatch(answer) and len(said) > 1:
        return wrong("Work it out to a single number.")
    marks = {figure: wanted.mark(figure) for figure in said}
    hits = {figure for figure in said if marks[figure].verdict is not Verdict.INCORRECT}
    final = conclusion(answer, said, given, hits) if hits else said[-1]
    if isinstance(final, Mark):
        return final
    if final not in hits:
        return marks[final]
    if (final.value, final.fraction) != (keyed.value, keyed.fraction) and any(
        map(final.is_written_as, given)
    ):
        return RESTATED  # it was to be converted or simplified
    counted, named = (
        set(stems(text[each.end :])[:1]) - set(stems(question))
        for text, each in ((key, keyed), (answer, final))
    )
    is_other_thing = counted and named and not counted <= set(stems(answer))  # oranges for apples
    return None if is_other_thing else marks[final]


def _several(question: str, key: str, wanted: list[Wanted], answer: str) -> Mark | None:
    """Roots, a list, a range, a ratio or a point."""
    answer = re.sub(r"\b(\d\d)(\d\d)-(\d\d)\b", r"\1\2-\1\3", answer)  # 1939-45
    said = figures(answer.replace("/", ":") if ":" in key else answer)
    said = not_among(said, figures(question)) if len(said) > len(wanted) else said
    if is_negative(answer) or len(said) > len(wanted):
        return WRONG if len(stems(answer)) <= len(said) + 2 else None
    if len(said) < len(wanted):
        return PARTIAL
    own, its = ([name.lower() for name in _VARIABLE.findall(text)] for text in (key, answer))
    if len(set(own)) == len(wanted) and sorted(own) == sorted(its):
        said = [said[its.index(name)] for name in own]
    elif not (ORDERED.search(question) or re.search(r"[:(\[]|\bto\b", key) or len(set(own)) > 1):
        wanted = sorted(wanted, key=lambda each: each.figure.value)
        said = sorted(said, key=lambda each: each.value)
    marks = [each.mark(figure) for each, figure in zip(wanted, said, strict=True)]
    return WRONG if any(mark.verdict is Verdict.INCORRECT for mark in marks) else RIGHT
