"""Answers that are a formula: equal to the key, and in the form that the question asks for."""

import ast
import cmath
import re

from psos.agents.learning.marking.formulas import (
    FUNCTIONS,
    Formula,
    Unreadable,
    expression,
    read,
    symbolic,
    values,
)
from psos.agents.learning.marking.numerals import in_digits
from psos.agents.learning.marking.verdicts import DENIED, GUESSES, RESTATED, RIGHT, WRONG, unsure, wrong
from psos.agents.learning.marking.wording import is_negative
from psos.core.learning.exercise import Mark, Verdict

_KNOWN = re.compile(rf"{'|'.join(FUNCTIONS)}|pi")
_TASK = re.compile(r"\b(?:(?P<factor>factori[sz]e|factor)|expand|multiply out|simplif|collect|combine)", re.I)
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "="}
_UNFINISHED = wrong("It is not yet in the form that was asked for.")


def is_formula(key: str) -> bool:
    """Names such as "H2O", "B-52" and "km/h" are not."""
    text = symbolic(key)
    letters = _KNOWN.sub("#", text)
    if re.search(
        r"[a-z]{4}|[a-z]\d|[a-z]{2} [a-z]|[a-z] [a-z]{2}|^[a-z]+[-/][a-z]{2}|^[a-z]{2,}[-/]", letters
    ) or re.fullmatch(r"[A-Z]-\d+|\d+[A-Z]+", key):
        return False
    if (
        not re.search(r"[-+*/^=<>(#]|\d[a-z]", letters)
        or (re.search("[a-z]{3}", letters) and not re.search(r"[=\d]", letters))
        or letters.strip() == "#" != text.strip()[:0]
        and "pi" not in text
    ):
        return False
    try:
        read(text)
    except Unreadable:
        return False
    return True


def mark_formula(question: str, key: str, answer: str) -> Mark:
    if is_negative(answer):
        return DENIED
    guesses = re.split(r"\bor\b", answer, maxsplit=3)
    marks = [
        _mark(question, symbolic(key), _without_prose(symbolic(in_digits(each)), symbolic(key)))
        for each in guesses
    ]
    return marks[0] if len({mark.verdict for mark in marks}) == 1 else GUESSES


def _without_prose(text: str, key: str) -> str:
    """The last stretch that has no word in it."""

    def is_word(run: re.Match[str]) -> bool:
        letters = _KNOWN.sub("", run[0])
        return (
            len(letters) > 1 and not set(letters) <= set(_KNOWN.sub("", key)) or run[0] in ("is", "so", "it")
        )

    text = re.sub(r"\b(?:because|since|where)\b.*", "", text)
    stretches = re.split(r"[;:,]", re.sub(r"[a-z']{2,}", lambda run: ";" if is_word(run) else run[0], text))
    return next((each.strip(" .") for each in reversed(stretches) if each.strip(" .")), "")


def _mark(question: str, key: str, answer: str) -> Mark:
    if not answer:
        return wrong("A formula is wanted.")
    try:
        wanted, said = read(key), read(answer)
        is_equal = _equal(
            wanted, said, rearranged=not re.search(r"(?i)\b(?:solve|subject|rearrange)", question)
        )
    except Unreadable:
        return unsure("It could not be read as a formula.")
    if not is_equal:
        return WRONG
    asked, compact = symbolic(question).replace(" ", ""), answer.replace(" ", "")
    if compact in asked and key.replace(" ", "") not in asked:
        return RESTATED
    own, its = wanted.sides[-1], said.sides[-1]
    if task := _TASK.search(question):
        is_done = (
            _factors(its) >= _factors(own)
            if task["factor"]
            else _size(its) <= _size(own) and _bracketed(its) <= _bracketed(own)
        )
        return RIGHT if is_done else _UNFINISHED
    return RIGHT


def _equal(wanted: Formula, said: Formula, rearranged: bool) -> bool:
    own, its = ([expression(side) for side in formula.sides] for formula in (wanted, said))
    if not wanted.relation or not said.relation:
        is_named = wanted.relation == "" or (wanted.relation == "=" and own[0].is_Symbol)
        if isinstance(said.sides[-1], ast.Constant) and own[-1].is_number and not own[-1].is_Rational:
            return abs(values(own[-1] - its[-1])[0]) < 0.005  # to two decimal places
        return is_named and said.relation in ("", "=") and _same(values(own[-1]), values(its[-1]))
    gaps = [values(left - right) for left, right in (own, its)]
    if min(map(abs, gaps[0] + gaps[1])) < 1e-12:
        return False  # "x = x" follows from anything
    if own[0].is_Symbol and not rearranged and own[0] not in its:
        return False
    ratios = [one / other for one, other in zip(*gaps, strict=True)]
    if _same(ratios, ratios[:1] * len(ratios)):
        return said.relation == (wanted.relation if ratios[0].real > 0 else _MIRRORED[wanted.relation])
    if wanted.relation == said.relation == "=" and own[0].is_Symbol:  # "F = ma" and "a = F/m"
        return _same(*(values(side.subs(own[0], own[1])) for side in its))
    return False


def _same(first: list[complex], second: list[complex]) -> bool:
    return all(cmath.isclose(*pair, rel_tol=1e-9, abs_tol=1e-14) for pair in zip(first, second, strict=True))


def _size(node: ast.expr) -> int:
    """How many terms it is written with."""
    return 1 + sum(isinstance(each, ast.Add | ast.Sub) for each in ast.walk(node))


def _bracketed(node: ast.expr) -> bool:
    """A sum is still multiplied, or raised to a power."""
    products = [
        each
        for each in ast.walk(node)
        if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Mult | ast.Pow)
    ]
    return any(_size(each) > 1 for each in products)


def _factors(node: ast.expr) -> int:
    match node:
        case ast.BinOp(left, ast.Mult(), right):
            return _factors(left) + _factors(right)
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(power))):
            return _factors(left) * power
        case ast.UnaryOp(_, operand):
            return _factors(operand)
        case ast.Constant(1):
            return 0
    return 1
