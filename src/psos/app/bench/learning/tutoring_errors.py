"""Puts one error into a GSM8K solution. It goes by the calculator annotations, not by the tutor's reading."""

import random
import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from psos.core.calculator import expressions
from psos.core.calculator.figures import shown
from psos.errors import PsosError

FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+")
NOTE = re.compile(r"<<([^<>=]+)=([^<>=]+)>>")
_ANNOTATED = re.compile(
    rf"(?P<before>[^<]*)<<(?P<sum>[^<>=]+)=[\d.]+>>(?P<result>{FIGURE.pattern})(?P<after>[^<]*)"
)
_SIGNS = {"+": r"\+", "-": r"[-–−](?= ?[$\d(])", "*": r"[*×]|x(?= ?[$\d.(])", "/": r"[/÷](?= ?[$\d.(])"}


class Error(StrEnum):
    RESULT = "result"
    OPERAND = "operand"
    OPERATION = "operation"


@dataclass(frozen=True)
class Injected:
    lines: tuple[str, ...]
    wrong: int  # which of them
    error: Error
    carried: bool


def value_of(figure: str) -> Fraction:
    return Fraction(figure.replace(",", ""))


def inject(solution: str, error: Error, carried: bool, chance: random.Random) -> Injected | None:
    """None if no line can take that error."""
    lines = solution.splitlines()
    for wrong in chance.sample(range(len(lines)), len(lines)):
        line = _ANNOTATED.fullmatch(lines[wrong])
        if line and (spoilt := _spoilt(line, error, chance)):
            rest = lines[wrong + 1 :]
            if carried:
                rest = _carried(rest, {_result(line[0]): _result(spoilt)})
            return Injected((*lines[:wrong], spoilt, *rest), wrong, error, carried)
    return None


def as_bare_sum(line: str) -> str:
    """As someone would put it who does not use the solution's words."""
    note = NOTE.search(line)
    return f"{note[1]} = {note[2]}" if note else line


def _spoilt(line: re.Match[str], error: Error, chance: random.Random) -> str | None:
    before, sum_, right = line["before"], line["sum"], value_of(line["result"])
    if error is Error.RESULT:
        return _line(before, sum_, _near(right, chance), line["after"])
    if error is Error.OPERAND:
        old = chance.choice(list(FIGURE.finditer(sum_)))
        new = _spelt(_near(value_of(old[0]), chance))
        places = [each for each in FIGURE.finditer(before) if value_of(each[0]) == value_of(old[0])]
    elif signs := list(re.finditer(r"(?<=[\d)])[-+*/]", sum_)):
        old = chance.choice(signs)
        new = chance.choice([sign for sign in _SIGNS if sign != old[0]])
        places = list(re.finditer(_SIGNS[old[0]], before))
    else:
        return None
    sum_ = sum_[: old.start()] + new + sum_[old.end() :]
    if not places or (result := _worked(sum_)) is None or result == right or result < 0:
        return None
    return _line(before[: places[-1].start()] + new + before[places[-1].end() :], sum_, result, line["after"])


def _carried(lines: list[str], changed: dict[Fraction, Fraction]) -> list[str]:
    def swapped(figure: re.Match[str]) -> str:
        return _spelt(changed[value]) if (value := value_of(figure[0])) in changed else figure[0]

    later = []
    for line in lines:
        parts = _ANNOTATED.fullmatch(line)
        if parts and (result := _worked(sum_ := FIGURE.sub(swapped, parts["sum"]))) is not None:
            later.append(_line(FIGURE.sub(swapped, parts["before"]), sum_, result, parts["after"]))
            if result != value_of(parts["result"]):
                changed[value_of(parts["result"])] = Fraction(_spelt(result))
        else:
            later.append(FIGURE.sub(swapped, line))
    return later


def _line(before: str, sum_: str, result: Fraction, after: str) -> str:
    return f"{before}<<{sum_}={_spelt(result)}>>{_spelt(result)}{after}"


def _result(line: str) -> Fraction:
    return value_of(FIGURE.findall(line.partition(">>")[2])[0])


def _near(value: Fraction, chance: random.Random) -> Fraction:
    return chance.choice([value + step for step in (-10, -2, -1, 1, 2, 3, 10) if value + step > 0])


def _spelt(value: Fraction) -> str:
    return shown(value, 2, 4)[0]


def _worked(sum_: str) -> Fraction | None:
    try:
        return expressions.read(sum_.strip())[0].value
    except PsosError:
        return None
