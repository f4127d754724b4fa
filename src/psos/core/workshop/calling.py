"""Calls a written function in the interpreter. Each call starts afresh, so none can leave a trace."""

import ast
import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from psos.core.effects.interpreter import CodeFailed, run_python
from psos.core.workshop.design import MOST_CODE_CHARS, Value
from psos.errors import PsosError
from psos.progress import Watch

SECONDS = 2.0
PAST_A_LIMIT = ("TimeoutError", "MemoryError", "RecursionError", "SystemError")
TRUTHS = {True: ("yes", "true"), False: ("no", "false")}
# Around the items of a list, as people type one.
LIST_MARKS = re.compile(r"""[\s,;'"\[\]()]+""")


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[str, ...]


@dataclass(frozen=True)
class Called:
    value: JsonValue = None
    failure: CodeFailed | None = None
    reached: tuple[str, ...] = ()  # what it tried to use outside the interpreter

    @property
    def passed_a_limit(self) -> bool:
        return self.failure is not None and self.failure.kind in PAST_A_LIMIT

    def __str__(self) -> str:
        return f"{self.failure.kind}: {self.failure.message}" if self.failure else written(self.value)


def parsed(code: str) -> ast.Module:
    if len(code) > MOST_CODE_CHARS:
        raise PsosError(f"A tool's code has up to {MOST_CODE_CHARS:,} characters.")
    try:
        return ast.parse(code)
    except SyntaxError as error:
        raise PsosError(f"The code is not valid Python: {error.msg}, on line {error.lineno or 1}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise PsosError("The code is not valid Python.") from None


def function_in(code: str, inputs: int) -> Function:
    """The last one that no other calls."""
    defined = [node for node in parsed(code).body if isinstance(node, ast.FunctionDef)]
    used = {
        node.id for f in defined for node in ast.walk(f) if isinstance(node, ast.Name) and node.id != f.name
    }
    if not (entry := next((f for f in reversed(defined) if f.name not in used), None)):
        raise PsosError("The code defines no function.")
    parameters = [parameter.arg for parameter in (*entry.args.posonlyargs, *entry.args.args)]
    if not len(parameters) - len(entry.args.defaults) <= inputs <= len(parameters):
        raise PsosError(
            f"The function takes {len(parameters)} of the inputs, and the examples have {inputs}."
        )
    return Function(entry.name, tuple(parameters[:inputs]))


def call(code: str, values: Sequence[Value], watch: Watch) -> Called:
    name, reached = function_in(code, len(values)).name, list[str]()
    # On a line of its own, after whatever the code prints.
    program = f"{code}\n_value = {name}(*_given)\nimport json as _json\n'\\n' + _json.dumps(_value)"
    try:
        output = run_python(program, {"_given": list(values)}, watch, SECONDS, reached.append)
        return Called(json.loads(output.rpartition("\n")[2]), None, tuple(reached))
    except CodeFailed as failure:
        return Called(None, failure, tuple(reached))
    except (ValueError, RecursionError):
        return Called(None, CodeFailed("ValueError", "its answer cannot be written down"), tuple(reached))


def written(value: JsonValue) -> str:
    """As the owner is shown it."""
    match value:
        case None:
            return "no answer"
        case bool():
            return TRUTHS[value][0]
        case float():
            return f"{value:.15g}"
        case list():
            return ", ".join(map(written, value))
        case dict():
            return ", ".join(f"{key}: {written(item)}" for key, item in value.items())
    return str(value).encode(errors="replace").decode()


def agrees(value: JsonValue, wanted: str) -> bool:
    """Text must be the same to the letter. What is not text may be written in any usual way."""
    match value:
        case None:
            return False
        case bool():
            return wanted.lower() in TRUTHS[value]
        case float():
            try:
                return math.isclose(value, float(wanted), abs_tol=1e-12)
            except ValueError:
                return False
        case int():
            return bool(re.fullmatch(rf"{value}(\.0+)?", wanted))
        case list():
            return LIST_MARKS.sub(" ", written(value)).strip() == LIST_MARKS.sub(" ", wanted).strip()
    return written(value) == wanted
