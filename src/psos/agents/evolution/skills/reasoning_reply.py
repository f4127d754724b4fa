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
    rf"(?P<sum>{_OPERAND}(?: ?[-+*/x×÷] ?{_OPERAND})+) ?= ?\$?(?P<result>-?(?>{_DIGITS}))(?! ?[-+*/×÷] ?[\d(])"
)
ANSWER = re.compile(r"(?i)\banswer(?: is:?|:)")
DECLINES = re.compile(
    r"(?i)\b(unknow\w+|impossible|insufficient|not (given|enough|possible|known|stated|provided)|"
    r"(cannot|can't) (be )?(know|tell|say|determin|answer)\w*|don't know)"
)
VERDICTS = {"yes": "yes", "right": "yes", "correct": "yes", "no": "no", "wrong": "no", "incorrect": "no"}
COMMON_KNOWLEDGE = frozenset(map(Fraction, (0, 1, 2)))  # one more, a half, a pair


@dataclass(frozen=True)
class Reading:
    steps: str
    said: str  # the model's own answer, and "" if it gives none
    answer: str  # after the calculator
    unfounded: bool = False  # its sums use a figure that neither the task nor an earlier sum gives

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
    mended, unfounded, copied_an_error = _worked_again(task, steps, given)
    if SIGNED.fullmatch(said):
        stated = _number(said)
        is_guess = stated not in mended.keys() | given
        return Reading(steps, said, _spelled(mended.get(stated, stated)), unfounded or is_guess)
    return Reading(steps, said, "no" if said == "yes" and copied_an_error else said, unfounded)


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


def _worked_again(task: str, steps: str, given: set[Fraction]) -> tuple[dict[Fraction, Fraction], bool, bool]:
    """The true value of each result that is stated. A mended result is carried into the later sums."""
    mended: dict[Fraction, Fraction] = {}
    unfounded = copied_an_error = False
    theirs = {found[0].replace(" ", "") for found in SUM.finditer(task)}

    def carried(figure: re.Match[str]) -> str:
        number = _number(figure[0])
        return f"({mended[number]})" if number in mended and number not in given else figure[0]

    for found in SUM.finditer(steps):
        stated, used = _number(found["result"]), set(map(_number, FIGURE.findall(found["sum"])))
        unfounded |= not used <= given | mended.keys() | COMMON_KNOWLEDGE
        if (value := value_of(FIGURE.sub(carried, found["sum"]))) is not None:
            copied_an_error |= value != stated and found[0].replace(" ", "") in theirs
            mended[stated] = value
    return mended, unfounded, copied_an_error


def _number(figure: str) -> Fraction:
    return Fraction(figure.replace(",", ""))


def _spelled(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"{float(number):.4f}".rstrip("0").rstrip(".")
