"""A tool's own tests: valid input, bad input, side effects and limits. Its writer has no say in them."""

import ast
from collections.abc import Iterator, Sequence
from enum import StrEnum

from psos.core.workshop.calling import agrees, call, function_in, parsed
from psos.core.workshop.design import MOST_INPUT_CHARS, Design, Example, Value, spelled
from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record

ODD_TEXTS = ("", "   ", "?!", "Zoë 李 7")
ODD_NUMBERS = (0, -1, 0.5)
LARGE_NUMBER = 1000
MOST_SEEN_CHARS = 120
# Those that only compute. The clock, which datetime could read, is refused when it is asked for.
MODULES = frozenset(
    ["base64", "collections", "datetime", "decimal", "functools", "itertools", "json", "math", "re"]
) | {"statistics", "typing", "unicodedata"}
REACHING = frozenset(["open", "input", "eval", "exec", "compile", "__import__", "globals"])
CLOCKS = frozenset(["now", "today", "utcnow"])


class Test(StrEnum):
    __test__ = False
    VALID = "valid input"
    BAD = "bad input"
    EFFECTS = "side effects"
    LIMITS = "limits"


class Result(Record):
    test: Test
    ok: bool
    saw: str
    given: tuple[Value, ...] = ()
    example: Example | None = None

    def __str__(self) -> str:
        if not self.given:
            return self.saw
        wanted = f", and not “{_short(self.example.gives)}”" if self.example and not self.ok else ""
        return f"“{_short(spelled(self.given), 40)}” gives “{self.saw}”{wanted}."


class Report(Record):
    results: tuple[Result, ...]
    reached: frozenset[str] = frozenset()

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if not result.ok]

    def of(self, test: Test) -> list[Result]:
        return [result for result in self.results if result.test is test]


def examine(design: Design, watch: Watch) -> Report:
    """It ends at the first call that passes a limit, as each further one could take as long."""
    try:
        function_in(design.code, len(design.takes_text))
    except PsosError as error:
        return Report(results=(Result(test=Test.VALID, ok=False, saw=str(error)),))
    results, reached = [], set(_ways_out(parsed(design.code)))
    for test, given, example in _cases(design):
        called = call(design.code, given, watch)
        reached.update(called.reached)
        ok = agrees(called.value, example.gives) if example else not called.passed_a_limit
        results.append(Result(test=test, ok=ok, saw=_short(str(called)), given=given, example=example))
        if called.passed_a_limit:
            break
    saw = f"It uses {', '.join(sorted(reached))}." if reached else "It used no file, clock or chance."
    results.append(Result(test=Test.EFFECTS, ok=not reached, saw=saw))
    return Report(results=tuple(results), reached=frozenset(reached))


def _cases(design: Design) -> Iterator[tuple[Test, tuple[Value, ...], Example | None]]:
    for example in sorted(design.examples, key=lambda example: example.is_held_back):
        yield Test.VALID, example.given, example
    usual = design.examples[0].given
    for at, value in enumerate(usual):
        for odd in ODD_TEXTS if isinstance(value, str) else ODD_NUMBERS:
            yield Test.BAD, (*usual[:at], odd, *usual[at + 1 :]), None
    yield Test.LIMITS, _largest(usual), None


def _largest(usual: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(
        (f"{value} " * MOST_INPUT_CHARS)[:MOST_INPUT_CHARS] if isinstance(value, str) else LARGE_NUMBER
        for value in usual
    )


def _ways_out(code: ast.Module) -> Iterator[str]:
    """Read from the code, since a branch that no test takes could hold one."""
    for node in ast.walk(code):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names if alias.name not in MODULES)
            case ast.ImportFrom(module=module) if module not in MODULES:
                yield module or "."
            case ast.Call(func=ast.Name(id=name)) if name in REACHING:
                yield name
            case ast.Attribute(attr=name) if name in CLOCKS:
                yield "the clock"


def _short(text: str, most: int = MOST_SEEN_CHARS) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
