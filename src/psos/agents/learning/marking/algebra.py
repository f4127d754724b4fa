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
from psos.agents.learning.marking.verdicts import (
    DENIED,
    GUESSES,
    RESTATED,
    RIGHT,
    UNFINISHED,
    WRONG,
    unsure,
)
from psos.agents.learning.marking.wording import is_negative
from psos.core.learning.exercise import Mark, Verdict

_KNOWN = re.compile(rf"{'|'.join(FUNCTIONS)}|pi")
_TASK = re.compile(r"\b(?:(?P<factor>factori[sz]e|factor)|expand|multiply out|simplif|collect|combine)", re.I)
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "="}
_REARRANGING = re.compile(r"\b(?:solve|subject|rearrange)", re.IGNORECASE)
# With "#" for each function.
_NAME = re.compile(r"[a-z]{4}|[a-z] ?\d|[a-z]{2} [a-z#]|[a-z] [a-z]{2}|^[a-z]+[-/][a-z]{2}|^[a-z]{2,}[-/]")
_MATHEMATICAL = re.compile(r"[-+*/^=<>(#]|\d[a-z]")


def is_formula(key: str) -> bool:
    """Names such as "H2O", "B-52" and "km/h" are not."""
    text = symbolic(key)
    letters = _KNOWN.sub("#", text)
    has_word = re.search(r"(?<!\d)[a-z]{3}", letters) and "=" not in letters
    is_label = re.fullmatch(
        r"[A-Z]-\d+|\d+[A-Z]+|\d{3}0s|(?i:an? )?[A-Za-z]{3,}", key
    )  # "cost" is not cos(t)
    if has_word or is_label or _NAME.search(letters) or not _MATHEMATICAL.search(letters):
        return False
    try:
        read(text)
    except Unreadable:
        return False
    return True


def mark_formula(question: str, key: str, answer: str) -> Mark | None:
    """None for an answer in words."""
    if is_negative(answer):
        return DENIED
    key, answer = symbolic(key), symbolic(in_digits(answer))
    stretches = _without_prose(answer, key)
    if not any(_MATHEMATICAL.search(_KNOWN.sub("#", each)) or each == answer for each in stretches):
        return None
    is_working = "=" in answer and not re.search(r"\b(?:or|maybe)\b", answer)
    offered = [each for each in stretches[:-1] if not is_working and not _is_given(each, question)]
    if len(offered) > 2:
        return GUESSES
    marks = [_mark(question, key, each) for each in (*offered, stretches[-1])]
    verdicts = {mark.verdict for mark in marks}
    return GUESSES if len(verdicts) > 1 and Verdict.CORRECT in verdicts else marks[-1]


def _without_prose(text: str, key: str) -> list[str]:
    """The stretches that have no word in them."""

    def unless_word(run: re.Match[str]) -> str:
        letters = _KNOWN.sub("", run[0])
        is_word = len(letters) > 1 and not set(letters) <= set(_KNOWN.sub("", key))
        return ";" if is_word or run[0] in ("is", "so", "it", "or") else run[0]

    text = re.sub(
        r"[a-z']{2,}", unless_word, re.sub(r"\b(?:because|since|where)\b.*|^i\b(?= [a-z]{2})", "", text)
    )
    return [each.strip(" .") for each in re.split(r"[;:,]", text) if re.search(r"\w", each)]


def _is_given(formula: str, question: str) -> bool:
    return formula.replace(" ", "") in symbolic(question).replace(" ", "")


def _mark(question: str, key: str, answer: str) -> Mark:
    try:
        wanted, said = read(key), read(answer)
        is_equal = _equal(wanted, said, rearranged=not _REARRANGING.search(question))
    except Unreadable:
        return unsure("It could not be read as a formula.")
    if not is_equal:
        return WRONG
    if _is_given(answer, question) and not _is_given(key, question):
        return RESTATED
    own, its, task = wanted.sides[-1], said.sides[-1], _TASK.search(question)
    if not task:
        return RIGHT
    if task["factor"]:
        return RIGHT if _factors(its) >= _factors(own) else UNFINISHED
    return RIGHT if _size(its) <= _size(own) and _bracketed(its) <= _bracketed(own) else UNFINISHED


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
