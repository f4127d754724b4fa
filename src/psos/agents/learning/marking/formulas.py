"""Reads algebra as people type it. No text is evaluated: SymPy gets only a tree of known signs and names."""

import ast
import cmath
import operator
import re
from dataclasses import dataclass
from typing import Any

MOST_CHARS, MOST_EXPONENT, MOST_VALUE = 200, 100, 1e60
FUNCTIONS = {
    "sqrt": "sqrt",
    "sin": "sin",
    "cos": "cos",
    "tan": "tan",
    "sec": "sec",
    "exp": "exp",
    "abs": "Abs",
}
FUNCTIONS |= {"ln": "log", "log": "log"}
POINTS = 4
_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_NAME = rf"{'|'.join(FUNCTIONS)}|pi|[a-z]"
_TOKEN = re.compile(rf"\d+\.\d+|\.?\d+|{_NAME}|\S")
_SPOKEN = {
    "squared": "^2",
    "cubed": "^3",
    "plus": "+",
    "minus": "-",
    "times": "*",
    "over": "/",
    "equals": "=",
}
_SPOKEN |= {"divided by": "/", "to the power of": "^", "square root of": "sqrt", "root": "sqrt"}
_SIGNS = {"**": "^", "π": "pi ", "√": "sqrt ", "≤": "<=", "≥": ">=", "[": "(", "]": ")", "{": "(", "}": ")"}


class Unreadable(ValueError):
    """It is no formula, or it is past the limits."""


@dataclass(frozen=True)
class Formula:
    """One expression, or two with `relation` between them."""

    sides: tuple[ast.expr, ...]
    relation: str = ""


def symbolic(text: str) -> str:
    text = re.sub(rf"\b(?:{'|'.join(_SPOKEN)})\b", lambda word: _SPOKEN[word[0]], text.lower())
    text = re.sub(r"^o ?(\(.*\))$", r"\1", text)  # an order of growth
    for sign, plain in _SIGNS.items():
        text = text.replace(sign, plain)
    return re.sub(
        r"\b[fgh]'?\(x\)(?= ?=)|\bdy/dx(?= ?=)|\by'(?= ?=)", "y", re.sub(r"\|([^|]+)\|", r"abs(\1)", text)
    )


def read(text: str) -> Formula:
    parts = re.split(r"(<=|>=|[=<>])", text)
    if len(text) > MOST_CHARS or (len(parts) > 3 and set(parts[1::2]) != {"="}):
        raise Unreadable
    sides = [parts[0], parts[-1]] if len(parts) > 1 else parts
    return Formula(tuple(map(_tree, sides)), "".join(parts[1:2]))


def _tree(text: str) -> ast.expr:
    """Products and brackets that were left unwritten are put in: "2 sin x" is 2*sin(x)."""
    text = re.sub(rf"({'|'.join(FUNCTIONS)}) ?(\d+(?:\.\d+)?[a-z]?(?![a-z])|[a-z](?![a-z]))", r"\1(\2)", text)
    written, last = "", "("
    for token in _TOKEN.findall(text):
        if not re.fullmatch(rf"[0-9.]+|{_NAME}|[-+*/^()]", token) or (
            last[-1].isdigit() and token[0].isdigit()
        ):
            raise Unreadable
        is_product = last not in FUNCTIONS and last not in "-+*/^(" and token not in "-+*/^)"
        written, last = written + "*" * is_product + token.replace("^", "**"), token
    try:
        return ast.parse(written, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise Unreadable from None


def expression(node: ast.expr) -> Any:
    """Each part is measured before it is used, so that nothing enormous is ever worked out."""
    import sympy  # slow to load

    match node:
        case ast.Constant(int(number) | float(number)):
            built = sympy.Rational(str(number))
        case ast.Name(name) if name not in FUNCTIONS:
            built = sympy.pi if name == "pi" else sympy.Symbol(name)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            built = expression(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
            built = getattr(sympy, FUNCTIONS[name])(_within(expression(argument), 10**4))
        case ast.BinOp(ast.Name("e"), ast.Pow(), right):
            built = sympy.exp(_within(expression(right), MOST_EXPONENT))
        case ast.BinOp(left, ast.Pow(), right):
            built = expression(left) ** _within(expression(right), MOST_EXPONENT)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            built = _OPERATIONS[type(sign)](expression(left), expression(right))
        case _:
            raise Unreadable
    return _within(built, MOST_VALUE)


def _within(built: Any, limit: float) -> Any:
    import sympy

    digits = max((max(abs(each.p), each.q) for each in built.atoms(sympy.Rational)), default=0)
    if digits > MOST_VALUE or any(abs(value) > limit for value in values(built)):
        raise Unreadable
    return built


def values(built: Any) -> list[complex]:
    """At a few fixed points, of both signs. Formulas that agree at all of them are taken to be equal."""
    try:
        found = [
            complex(built.evalf(20, subs={name: _sample(name.name, point) for name in built.free_symbols}))
            for point in range(POINTS)
        ]
    except (TypeError, ArithmeticError):
        raise Unreadable from None
    if not all(map(cmath.isfinite, found)):
        raise Unreadable
    return found


def _sample(name: str, point: int) -> float:
    return (0.3 + (ord(name) ** 2 * (point + 1) * 0.6180339887) % 2) * (-1 if point == POINTS - 1 else 1)
