"""Finds where an answer in Python fails, and what the model solution is built from. Nothing is run."""

import ast
import re
import warnings
from textwrap import dedent

from psos.agents.learning.tutor.fault import Fault, Kind
from psos.core.learning.exercise import Exercise

_CONSTRUCTS: dict[tuple[type[ast.AST], ...], str] = {
    (ast.For, ast.While, ast.comprehension): "a loop",
    (ast.If, ast.IfExp): "a condition",
    (ast.Dict, ast.DictComp): "a dictionary",
    (ast.Slice,): "a slice",
    (ast.Mod,): "a remainder",
    (ast.Compare,): "a comparison",
    (ast.Attribute,): "a method",
}


def first_bug(exercise: Exercise, attempt: str, why: str) -> Fault:
    """`why` is the marker's report, which names the call that failed."""
    code = dedent(re.sub(r"(?m)^```\w*$", "", attempt.replace("\r\n", "\n")))
    lines, tree = [line.strip() for line in code.split("\n")], _parsed(code)
    if isinstance(tree, int):
        line = "".join(lines[tree - 1 : tree])
        return Fault(Kind.SYNTAX, line, line)
    call = max((each for each in calls(exercise) if each in why), key=len, default="")
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    returns = [node for node in ast.walk(tree) if isinstance(node, ast.Return | ast.Yield)]
    if functions and not returns and "return" in exercise.answer:
        line = lines[functions[0].lineno - 1]
        return Fault(Kind.NO_RETURN, line, line, call)
    # With a single line in the body, there is no doubt about where it goes wrong.
    line = (
        lines[returns[0].lineno - 1]
        if len(returns) == 1 and functions[:1] and functions[0].body == returns
        else ""
    )
    return Fault(Kind.FAILING, line, line, call)


def calls(exercise: Exercise) -> list[str]:
    """Those that the tests make of the functions that the exercise asks for."""
    tests, names = _parsed(exercise.tests), re.findall(r"\bdef (\w+)", exercise.answer)
    return [
        spelling
        for node in (() if isinstance(tests, int) else ast.walk(tests))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names
        for spelling in (ast.get_source_segment(exercise.tests, node) or "", ast.unparse(node))
    ]


def constructs(exercise: Exercise) -> list[str]:
    tree = _parsed(exercise.answer)
    nodes = [] if isinstance(tree, int) else list(ast.walk(tree))
    return [name for kinds, name in _CONSTRUCTS.items() if any(isinstance(node, kinds) for node in nodes)]


def _parsed(code: str) -> ast.Module | int:
    """The tree, or the number of the line that Python cannot read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except SyntaxError as error:
        return error.lineno or 1
    except (ValueError, RecursionError, MemoryError):
        return 1
