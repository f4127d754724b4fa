"""Finds a document's worked sums and formulas."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from psos.agents.learning.authoring.statements import Shape, Statement

MOST_BEFORE = 6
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
    rf"(?P<name>{NAME}) ?= ?(?P<work>{_FACTOR}(?:(?: ?[−+×*·/÷^] ?| [-x] ){_FACTOR})*)"
    r"(?=[.,;]?$|[.,;] | \(| where)"
)


def is_worked(statement: Statement) -> bool:
    text = statement.text
    return (
        statement.shape is not Shape.CODE and "=" in text and bool(SUM.search(text) or FORMULA.search(text))
    )


def examples(statements: Sequence[Statement]) -> Iterator[list[Statement]]:
    """Each is a problem that ends in a question, with all its working; or one sum, with what it is given."""
    near, floor = [statement for statement in statements if statement.shape is not Shape.CODE], 0
    for at, statement in enumerate(near):
        if at < floor or not SUM.search(statement.text):
            continue
        before = near[max(floor, at - MOST_BEFORE) : at]
        if before and before[-1].text.endswith("?"):
            problem = [each for each in before if each.paragraph == before[-1].paragraph]
            working = list(takewhile(lambda each: "=" in each.text and NUMBER.search(each.text), near[at:]))
        else:
            problem, working = _givens(before, statement), [statement]
        floor = at + len(working)
        yield [*problem, *working]


def _givens(before: list[Statement], worked: Statement) -> list[Statement]:
    """Back to the first sentence that gives one of its numbers."""
    wanted = {number for found in SUM.finditer(worked.text) for number in NUMBER.findall(found["work"])}
    wanted, first = wanted - set(NUMBER.findall(SUM.sub("", worked.text))), len(before)
    for at in reversed(range(len(before))):
        if given := wanted.intersection(NUMBER.findall(before[at].text)):
            first, wanted = at, wanted - given
    return before[first:]
