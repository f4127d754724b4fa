"""Reads a chain of thought generously, and has the calculator work its sums again. Pure."""

import re
from dataclasses import dataclass
from fractions import Fraction

from psos.core.calculator import expressions
from psos.errors import PsosError

_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
_OPERAND = rf"\(*\$?{_DIGITS}\)*"
FIGURE = re.compile(_DIGITS)
SIGNED = re.compile(rf"(?:(?<![\w)])-)?{_DIGITS}")
# A result that goes on as a sum, as in "2*3+1=6+1=7", is no result yet.
SUM = re.compile(
    rf"(?P<sum>{_OPERAND}(?: ?[-+*/x×÷] ?{_OPERAND})+) ?= ?\$?(?P<result>-?(?>{_DIGITS}))"
    r"(?! ?[-+*/×÷] ?[\d(])"
)
ANSWER = re.compile(r"(?i)\banswer(?: is:?|:)")
DECLINES = re.compile(
    r"(?i)\b(unknow\w+|impossible|insufficient|not (given|enough|possible|known|stated|provided)|"
    r"(cannot|can't) (be )?(know|tell|say|determin|answer)\w*|don't know)"
)
VERDICTS = {"yes": "yes", "right": "yes", "correct": "yes", "no": "no", "wrong": "no", "incorrect": "no"}
COMMON_KNOWLEDGE = frozenset(map(Fraction, (0, 1, 2)))  # one more, a half, a pair


@dataclass(frozen=True)
class Sum:
    figures: frozenset[Fraction]
    stated: Fraction
    value: Fraction


@dataclass(frozen=True)
class Reading:
    steps: str
    answer: str  # after the calculator, and "" if it gives none
    unfounded: bool = False  # it rests on a figure that neither the task nor an earlier sum gives

    @property
    def is_verdict(self) -> bool:
        return self.answer in VERDICTS


def value_of(expression: str) -> Fraction | None:
    try:
        return expressions.read(expression.replace("$", ""))[0].value
    except PsosError:
        return None


def read(task: str, reply: str) -> Reading:
    steps, *ends = ANSWER.split(reply)
    said, given = _stated(steps, ends), {_number(figure) for figure in FIGURE.findall(task)}
    sums = _worked_again(steps, given)
    if SIGNED.fullmatch(said):
        stated, mended = _number(said), {each.stated: each.value for each in sums}
        used = {stated}.union(*(each.figures for each in sums))
        is_founded = used <= given | mended.keys() | COMMON_KNOWLEDGE
        return Reading(steps, _spelled(mended.get(stated, stated)), not is_founded)
    if said in VERDICTS and sums and (theirs := list(SUM.finditer(task))):
        return Reading(steps, "yes" if _bear_out(sums, theirs) else "no")
    return Reading(steps, said)


def _stated(steps: str, ends: list[str]) -> str:
    """A reply that was cut short gets its last figure."""
    end = ends[0].strip().partition("\n")[0] if ends else ""
    if DECLINES.search(end or steps):
        return ""
    words = re.findall(r"[^\W\d_]+", end.casefold())
    if verdict := next((VERDICTS[word] for word in words[:1] if word in VERDICTS), None):
        return verdict
    if option := re.match(r"\(?([A-E])(?:[).:]|$)", end):
        return option[1]
    if figures := SIGNED.findall(end.rpartition("=")[2])[:1] or ([] if end else SIGNED.findall(steps)[-1:]):
        return str(figures[0])
    return " ".join(words)


def _worked_again(steps: str, given: set[Fraction]) -> list[Sum]:
    """A mended result is carried into the later sums."""
    sums: list[Sum] = []

    def carried(figure: re.Match[str]) -> str:
        number, mended = _number(figure[0]), {each.stated: each.value for each in sums}
        return f"({mended[number]})" if number in mended and number not in given else figure[0]

    for found in SUM.finditer(steps):
        if (value := value_of(FIGURE.sub(carried, found["sum"]))) is not None:
            figures = frozenset(map(_number, FIGURE.findall(found["sum"])))
            sums.append(Sum(figures, _number(found["result"]), value))
    return sums


def _bear_out(own: list[Sum], theirs: list[re.Match[str]]) -> bool:
    """Whether its sums end where those of the task's working do, with no slip copied from there."""
    stated = [_number(found["result"]) for found in theirs]
    has_slip = any(each.stated in stated and each.value not in stated for each in own)
    return own[-1].value == stated[-1] and not has_slip


def _number(figure: str) -> Fraction:
    return Fraction(figure.replace(",", ""))


def _spelled(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"{float(number):.4f}".rstrip("0").rstrip(".")
