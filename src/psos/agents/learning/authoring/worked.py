"""Finds a document's worked sums and formulas."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from psos.agents.learning.authoring.statements import Shape, Statement

_FIGURE = r"\d+(?:,\d{3})*(?:\.\d+)?"
NUMBER = re.compile(rf"(?<![\w.,^]){_FIGURE}(?![.,]?\d)")
_OPERAND = rf"\(*[$€£]?{_FIGURE}%?[²³]?(?: ?(?!x\b)[A-Za-z/²³]{{1,7}}(?= ?[-−+×*·/÷=] | x ))?\)*"
SUM = re.compile(
    rf"(?<![\w.,])(?<![-−+×*·/÷^] )(?P<work>{_OPERAND}(?: ?[-−+×x*·/÷^] ?{_OPERAND})+) ?= ?"
    rf"(?P<sign>[$€£]?)(?P<result>{_FIGURE})(?![.,]?\d| ?[-+×*/÷] ?\d)"
)
NAME = r"[^\W\d]\w*(?: (?!x\b)[^\W\d]\w+)?"
_FACTOR = rf"\(*(?:{_FIGURE}|½|{NAME})[²³]?\)*[²³]?"
FORMULA = re.compile(
    rf"(?P<name>{NAME}) ?= ?(?P<work>{_FACTOR}(?:(?: ?[−+×*·/÷^] ?| [-x] ){_FACTOR})*)(?=[.,;]?$|[.,;] | \(| where)"
)


def is_worked(statement: Statement) -> bool:
    text = statement.text
    return (
        statement.shape is not Shape.CODE and "=" in text and bool(SUM.search(text) or FORMULA.search(text))
    )


def examples(statements: Sequence[Statement]) -> Iterator[list[Statement]]:
    """Each is a run of sums that feed each other, after the sentences that give their numbers."""
    for _, group in groupby(statements, lambda statement: statement.passage):
        near, last = [each for each in group if each.shape is not Shape.CODE], -1
        for at, statement in enumerate(near):
            if at <= last or not SUM.search(statement.text):
                continue
            floor, first, last = last + 1, at, at
            while last + 1 < len(near) and _feeds(near[at : last + 1], near[last + 1]):
                last += 1
            sums = [found for each in near[at : last + 1] for found in SUM.finditer(each.text)]
            wanted = {n for found in sums for n in NUMBER.findall(found["work"])} - {
                s["result"] for s in sums
            }
            for earlier in range(at, max(floor, at - 4) - 1, -1):
                if given := wanted.intersection(NUMBER.findall(SUM.sub("", near[earlier].text))):
                    first, wanted = earlier, wanted - given
            yield near[first : last + 1]


def _feeds(earlier: Sequence[Statement], later: Statement) -> bool:
    results = {found["result"] for each in earlier for found in SUM.finditer(each.text)}
    return any(results.intersection(NUMBER.findall(found["work"])) for found in SUM.finditer(later.text))
