"""Small functions, calls to them, and copies with one bug."""

import ast
import random
import re
from collections.abc import Iterator
from functools import cache

from psos import resources

SLIPS = {
    " + ": " - ",
    " - ": " + ",
    " * ": " + ",
    " // ": " % ",
    " % ": " // ",
    " += ": " = ",
    " *= ": " += ",
    " > ": " < ",
    " < ": " > ",
    " >= ": " > ",
    " <= ": " >= ",
    " == ": " != ",
    " != ": " == ",
    " and ": " or ",
    " in '": " not in '",
    "max(": "min(",
    "min(": "max(",
    "all(": "any(",
    "sorted(": "list(",
}
PLACES = re.compile("|".join([*map(re.escape, SLIPS), r"\b\d+\b"]))
WORDS = ("a", "the", "old", "green", "kettle", "sings", "over", "bridges", "in", "rain", "yesterday")


@cache
def functions() -> dict[str, str]:
    """Their code, by name."""
    listed = resources.load("cases/functions")["functions"].strip().split("\n\n")
    return {_parsed(code).name: code for code in listed}


def with_a_bug(code: str) -> Iterator[str]:
    for found in PLACES.finditer(code):
        slip = SLIPS.get(found[0]) or str(int(found[0]) + 1)
        yield code[: found.start()] + slip + code[found.end() :]


def call_to(code: str, chance: random.Random) -> str:
    function = _parsed(code)
    values = {
        "a": chance.randrange(1, 40),
        "b": chance.randrange(1, 40),
        "n": chance.randrange(2, 7),
        "numbers": chance.sample(range(1, 20), chance.randrange(3, 6)),
        "text": " ".join(chance.sample(WORDS, 3)),
    }
    return f"{function.name}({', '.join(repr(values[each.arg]) for each in function.args.args)})"


def _parsed(code: str) -> ast.FunctionDef:
    (function,) = ast.parse(code).body
    assert isinstance(function, ast.FunctionDef)
    return function
