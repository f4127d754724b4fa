"""Python exercises. The model proposes a function and calls of it; running them gives the tests."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from psos.agents.learning.authoring.listings import parsed
from psos.agents.learning.authoring.material import Material
from psos.agents.learning.authoring.quick import cited
from psos.agents.learning.authoring.statements import Statement
from psos.core.effects.interpreter import CodeFailed
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import Exercise, Form
from psos.core.sources import Labelled, Source

MOST_LISTINGS, LEAST_TESTS, MOST_TESTS, RESULT_CHARS = 3, 3, 5, 80
LEAST_CHARS = 25  # a shorter listing is a lone call
_LITERAL = (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.Set, ast.UnaryOp, ast.USub, ast.Load)


@dataclass(frozen=True)
class Proposal:
    signature: str
    purpose: str
    solution: str
    calls: tuple[str, ...]


def taught(material: Material) -> list[Statement]:
    """The longest listings, which the lesson shows."""
    return sorted(material.listings, key=lambda listing: -len(listing.text))[:MOST_LISTINGS]


def exercises(door: StudyDoor, material: Material) -> Iterator[Exercise]:
    for listing in taught(material):
        if material.settings.orders.search(listing.text) or len(listing.text) < LEAST_CHARS:
            continue
        reply = door.generate("author_python", {"code": Labelled.of(listing.text, [listing.excerpt.source])})
        proposal = _proposal(reply.text, listing.text)
        if proposal and (exercise := _tested(door, proposal, listing.excerpt.source)):
            yield cited(
                exercise.but(transfer=f"def {proposal.signature}" not in listing.text), listing.quote()
            )


def _proposal(reply: str, listing: str) -> Proposal | None:
    """The document's own function stands, if the model only described it."""
    module = parsed(reply.strip()) or parsed(reply.strip().rpartition("\n")[0])
    written = _functions(module)
    if not module or not written:
        return None
    name, function = next(iter(written.items()))
    own = _functions(parsed(listing)).get(name, function)
    purpose = (ast.get_docstring(own) or ast.get_docstring(function) or "").partition("\n")[0]
    calls = [
        ast.unparse(node)
        for statement in module.body
        for node in ([] if statement is function else ast.walk(statement))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == name and _has_plain_arguments(node)
    ]
    imports = [ast.unparse(line) for line in module.body if isinstance(line, ast.Import | ast.ImportFrom)]
    solution = "\n".join([*imports, ast.unparse(own)])
    signature = f"{name}({ast.unparse(own.args)})"
    return Proposal(signature, purpose, solution, tuple(dict.fromkeys(calls))) if purpose else None


def _functions(module: ast.Module | None) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in (module.body if module else ()) if isinstance(node, ast.FunctionDef)}


def _has_plain_arguments(call: ast.Call) -> bool:
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    return all(isinstance(node, _LITERAL) for argument in arguments for node in ast.walk(argument))


def _tested(door: StudyDoor, proposal: Proposal, source: Source) -> Exercise | None:
    """A test stands if a solution written from the question alone passes it too."""
    results = _results(door, proposal)
    if len(results) < LEAST_TESTS:
        return None
    example, shown = next(iter(results.items()))
    task = f"Write a Python function {proposal.signature}. {proposal.purpose.rstrip('.')}."
    question = f"{task}\nFor example, {example} returns {shown}."
    second = door.generate("author_solution", {"task": Labelled.of(question, [source])}).text.strip()
    fair = {
        call: result for call, result in results.items() if _passes(door, second, _assertion(call, result))
    }
    # With one result throughout, copying the example would pass.
    if example not in fair or len(fair) < LEAST_TESTS or len(set(fair.values())) < 2:
        return None
    tests = "\n".join(_assertion(call, result) for call, result in fair.items())
    if not _passes(door, proposal.solution, tests) or _passes(door, f"def {proposal.signature}: pass", tests):
        return None
    return Exercise(form=Form.PYTHON, question=question, answer=proposal.solution, tests=tests)


def _results(door: StudyDoor, proposal: Proposal) -> dict[str, str]:
    results = {}
    for call in proposal.calls[:MOST_TESTS]:
        printed = _output(door, f"{proposal.solution}\nprint(repr({call}))")
        if printed and printed != "None" and len(printed) <= RESULT_CHARS and "\n" not in printed:
            results[call] = printed
    return results


def _assertion(call: str, result: str) -> str:
    """Another right solution may round differently."""
    is_float = "." in result and result.lstrip("-").replace(".", "", 1).isdecimal()
    return f"assert abs({call} - {result}) < 1e-6" if is_float else f"assert {call} == {result}"


def _passes(door: StudyDoor, solution: str, tests: str) -> bool:
    return _output(door, f"{solution}\n{tests}") is not None


def _output(door: StudyDoor, code: str) -> str | None:
    try:
        return door.run_python(code)
    except CodeFailed:
        return None
