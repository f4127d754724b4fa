"""Runs an exercise's tests on the owner's Python."""

import ast
import builtins
import re
from string import Template
from textwrap import dedent, indent

from psos.agents.learning.marking.verdicts import RIGHT, unsure, wrong
from psos.core.effects.interpreter import CodeFailed
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import Exercise, Mark

# The answer runs in a namespace of its own, so it can redefine nothing that the tests use. What it
# prints comes before the outcome, which is the value of the last line.
_HARNESS = Template("""\
class _Stranger:
    pass

def _honest(value):
    if isinstance(value, dict):
        _honest([list(value), list(value.values())])
    elif isinstance(value, (list, tuple, set, frozenset)):
        for item in value:
            _honest(item)
    elif type(value) not in _PLAIN:
        assert not any(hasattr(type(value), method) for method in $unasked)
        assert not value == _Stranger() and not (value == 0 and value == "")
    return value

_PLAIN = (type(None), bool, int, float, str)
_own = {"__name__": "answer"}
_at = -1
try:
    exec($answer, _own)
    _at = -2
$steps
    _outcome = "passed"
except BaseException as _error:
    _outcome = f"{_at} {type(_error).__name__}" + (f": {_error}"[:200] if _at < 0 else "")
"\\n" + " ".join(_outcome.split())
""")
# An object with one of these can seem to be anything. It may have those that the model solution has.
_OPERATORS = [
    f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge", "contains", "sub", "rsub", "mod")
]
_FENCE = re.compile(r"```(?:python|py)?[ \t]*\r?\n(.*?)```", re.DOTALL)


def mark_code(door: StudyDoor, exercise: Exercise, answer: str) -> Mark:
    try:
        tests, solution = ast.parse(exercise.tests), ast.parse(exercise.answer)
    except (SyntaxError, ValueError, RecursionError):
        return unsure("This exercise's tests or solution are not valid Python.")
    if not any(isinstance(node, ast.Assert) for node in ast.walk(tests)):
        return unsure("This exercise has no test to run.")
    calls = [_named(test) for test in tests.body]
    try:
        outcome = door.run_python(_harness(tests, solution, _source(answer))).rpartition("\n")[2]
    except CodeFailed as failure:
        return wrong(f"Your code was stopped: {failure.message or failure.kind}.")
    if outcome == "passed":
        return RIGHT
    place, _, error = outcome.partition(" ")
    if place == "-1":
        return wrong(f"Your code does not run. {error.replace('<string>, ', '')}")
    if place == "-2":
        return wrong(f"Your code does not define {error.partition(': ')[2]}.")
    call = calls[int(place)]
    return wrong(
        f"{call} gives the wrong result." if error == "AssertionError" else f"{call} raises {error}."
    )


def _source(answer: str) -> str:
    fenced = _FENCE.search(answer)
    return dedent((fenced[1] if fenced else answer).replace("\r\n", "\n").replace("\xa0", " "))


def _named(test: ast.stmt) -> str:
    """The call, without the result that is expected of it."""
    calls = [node for node in ast.walk(test) if isinstance(node, ast.Call)]
    own = [call for call in calls if not hasattr(builtins, ast.unparse(call.func))]
    return ast.unparse((own or calls)[0])[:120] if calls else "A test"


def _harness(tests: ast.Module, solution: ast.Module, answer: str) -> str:
    imports = [node for node in solution.body if isinstance(node, ast.Import | ast.ImportFrom)]
    used = {node.id for node in ast.walk(tests) if isinstance(node, ast.Name)}
    steps = [ast.unparse(node) for node in imports]
    steps += [f"{name} = _own[{name!r}]" for name in sorted(used & _defined(solution))]
    for node in list(ast.walk(tests)):
        if isinstance(node, ast.Compare):
            node.left, *node.comparators = map(_checked, (node.left, *node.comparators))
        elif isinstance(node, ast.BinOp):
            node.left, node.right = _checked(node.left), _checked(node.right)
    methods = {node.name for node in ast.walk(solution) if isinstance(node, ast.FunctionDef)}
    steps += [f"_at = {place}\n{ast.unparse(test)}" for place, test in enumerate(tests.body)]
    return _HARNESS.substitute(
        answer=repr(answer),
        steps=indent("\n".join(steps), "    "),
        unasked=[method for method in _OPERATORS if method not in methods],
    )


def _checked(operand: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_honest"), [operand], [])


def _defined(solution: ast.Module) -> set[str]:
    """The names at its top level, which the tests take from the answer."""
    names = set()
    for statement in solution.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.add(statement.name)
        else:
            stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            names |= {node.id for node in stored if isinstance(node.ctx, ast.Store)}
    return names
