"""Has the chat model write a function, and repair it from the tests that it fails."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from psos.core.door import Door
from psos.core.workshop.calling import TRUTHS, parsed
from psos.core.workshop.commission import MISSED_ONE, Commission
from psos.core.workshop.design import Example, Value
from psos.core.workshop.testing import Result, Test
from psos.errors import PsosError
from psos.records import Record

NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(\d+))?")
KEPT = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.Assign)


class Settings(Record):
    tries: int
    examples_shown: int


@dataclass(frozen=True)
class Attempt:
    code: str
    faults: Sequence[Result]

    @property
    def distance(self) -> tuple[int, int]:
        """From passing. Code that cannot even be called has one fault, and is furthest."""
        is_unusable = any(f.test is Test.VALID and not f.given and f != MISSED_ONE for f in self.faults)
        return is_unusable, sum(fault != MISSED_ONE for fault in self.faults)


def write(door: Door, commission: Commission) -> str:
    """The first code that passes, or else the nearest."""
    attempts = []
    for attempt in _attempts(door, commission):
        if not attempt.faults:
            return attempt.code
        attempts.append(attempt)
    return min(attempts, key=lambda attempt: attempt.distance).code


def _attempts(door: Door, commission: Commission) -> Iterator[Attempt]:
    """A small model seldom repairs the same code twice, so a repair is followed by a fresh start."""
    settings = Settings.model_validate(door.release.settings["workshop"])
    shown = commission.shown[-settings.examples_shown :]
    asked = {"task": commission.description, "examples": "\n".join(_stated(e, shown) for e in shown)}
    tried: set[str] = set()
    last = None
    if (former := commission.former_code) and (faults := commission.faults(former)):
        last = Attempt(former, faults)
    for number in range(settings.tries):
        door.watch.report("Writing the tool", number, settings.tries)
        if last and (fault := last.faults[0]) != MISSED_ONE:
            program, values = "repair_tool", asked | {"code": last.code, "fault": _told(fault, shown)}
        else:
            program, values = "write_tool_afresh" if number else "write_tool", asked
        code, last = tidied(door.generate(program, {**values}).text), None
        for variant in dict.fromkeys((code, rounded(code, shown))):
            if variant not in tried:
                tried.add(variant)
                yield (attempt := Attempt(variant, commission.faults(variant)))
                last = last or (attempt if program != "repair_tool" else None)


def tidied(code: str) -> str:
    """Without the calls that a model adds to show it off."""
    try:
        body = parsed(code).body
    except PsosError:
        return code.strip()
    end = max((at for at, node in enumerate(body) if isinstance(node, ast.FunctionDef)), default=-1)
    kept = (ast.get_source_segment(code, node) for node in body[: end + 1] if isinstance(node, KEPT))
    return "\n\n".join(filter(None, kept))


def rounded(code: str, examples: Sequence[Example]) -> str:
    """People round the figures in their examples, and seldom say so."""
    figures = [NUMBER.fullmatch(example.gives) for example in examples]
    if not all(figures) or not (places := max(len(found[1] or "") for found in figures if found)):
        return code
    try:
        module = parsed(code)
    except PsosError:
        return code
    for node in ast.walk(module.body[-1]) if module.body else ():
        if isinstance(node, ast.Return) and node.value:
            node.value = ast.Call(ast.Name("round"), [_unrounded(node.value), ast.Constant(places)], [])
    return ast.unparse(module)


def _unrounded(value: ast.expr) -> ast.expr:
    """Rounding twice can be off by one."""
    match value:
        case ast.Call(func=ast.Name(id="round"), args=[figure, *_]):
            return figure
    return value


def _stated(example: Example, others: Sequence[Example]) -> str:
    return f"{_arguments(example.given)} -> {_literal(example.gives, others)}"


def _arguments(values: Sequence[Value]) -> str:
    return ", ".join(map(repr, values))


def _literal(answer: str, examples: Sequence[Example]) -> str:
    """As a Python value of the kind that all the answers are."""
    truths = {word: truth for truth, words in TRUTHS.items() for word in words}
    if all(example.gives.lower() in truths for example in examples) and answer.lower() in truths:
        return str(truths[answer.lower()])
    return answer if all(NUMBER.fullmatch(example.gives) for example in examples) else repr(answer)


def _told(fault: Result, examples: Sequence[Example]) -> str:
    if fault.example:
        wanted = _literal(fault.example.gives, examples)
        return f"For {_arguments(fault.given)} it gives {fault.saw!r}, but it must give {wanted}."
    if fault.test is Test.EFFECTS:
        return f"{fault.saw} It must do without."
    return f"For {_arguments(fault.given)[:40]} it fails with {fault.saw}." if fault.given else fault.saw
