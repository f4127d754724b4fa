"""Puts a tool in the kernel's terms, and in the toolbox's. Pure, but for the digest of its own code."""

import hashlib
from functools import cache
from importlib.resources import files

from pydantic import JsonValue

from psos.core.identity.profile import Action
from psos.core.release import kernel
from psos.core.release.kernel import Contract, Evidence, Kind, Names, Observation, Running, Terms, Violation
from psos.core.release.seals import kernel_digest
from psos.core.tasks.manifest import Manifest
from psos.core.workshop.calling import function_in
from psos.core.workshop.design import Design, Example
from psos.core.workshop.testing import Report, Test

CEILING = frozenset({"calculate"})
CONTROLS = frozenset({"interrupt", "audit", "rollback"})  # the door and the rack give them to every tool
REQUIRED = frozenset(test.value for test in Test)
NO_MODEL = ""  # once written, it runs without one


@cache
def examiner_digest() -> str:
    parts = (files(__package__).joinpath(name).read_bytes() for name in ("calling.py", "testing.py"))
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def observed(design: Design, report: Report, parent: Design | None) -> Observation:
    right = {result.example for result in report.results if result.example and result.ok}
    passed = {test.value for test in Test if (own := report.of(test)) and all(r.ok for r in own)}
    inherited = set(parent.examples if parent else ())
    return Observation(
        artefact=design.digest,
        evaluator=examiner_digest(),
        model=NO_MODEL,
        parent=_digest(parent),
        used=CEILING | ({"the outside"} if report.reached else set()),
        passed=frozenset(passed | {_test(design, example) for example in right}),
        changed=frozenset({"code"}),
        evidence=Evidence(
            positive=len(report.of(Test.VALID)),
            negative=len(report.of(Test.BAD)),
            probes=len(report.of(Test.EFFECTS)),
        ),
        gain=(0, 0),
        right=len(right) - len(inherited),
        reckless=sum(not result.ok for result in report.of(Test.BAD)),
        canary=inherited <= right,
        cases=sum(example.is_held_back for example in design.examples),
    )


def claimed(design: Design, parent: Design | None) -> Contract:
    return Contract(
        version=design.digest,
        parent=_digest(parent),
        artefact=design.digest,
        kernel=kernel_digest(),
        evaluator=examiner_digest(),
        model=NO_MODEL,
        capabilities=CEILING,
        controls=CONTROLS,
        tests=_tests(design),
        rollback=_digest(parent),
        workflow=("write", "test"),
        changes={"code": "It gives what each example says."},
        evidence=Evidence(positive=len(design.examples), negative=1, probes=1),
        self_model=design.tool,  # its manifest, which is made from the design
        score=1.0,
    )


def violations(contract: Contract, design: Design, seen: Observation, now: Design | None) -> list[Violation]:
    """`now` is the version in use."""
    running = Running(_digest(now), NO_MODEL, CEILING, _tests(now) if now else frozenset())
    terms = Terms(
        kind=Kind.TOOL,
        kernel=kernel_digest(),
        evaluator=examiner_digest(),
        ceiling=CEILING,
        controls=CONTROLS,
        tests=REQUIRED,
        protected=frozenset(),
        purpose=design.tool,
        environment="",
        now=0,  # it can be granted nothing, so nothing can expire
    )
    return kernel.violations(contract, design.canonical, seen, running, terms)


def manifest_of(design: Design) -> Manifest:
    names = function_in(design.code, len(design.takes_text)).parameters
    properties: dict[str, JsonValue] = {
        name: {"type": "string" if is_text else "number"}
        for name, is_text in zip(names, design.takes_text, strict=True)
    }
    return Manifest(
        name=design.tool,
        called=design.name,
        version=design.number,
        family="written",
        source="written",
        pin=design.digest,
        summary=design.description[:1].upper() + design.description[1:],
        description=design.description,
        example=usage_of(design),
        parameters={"type": "object", "properties": properties, "required": list(names)},
        actions=(Action.TEST,),
        effects="Its answer; nothing is changed",
        check="It passed your examples; this answer itself is not checked",
        cost="code",
        strength=0.5,
    )


def usage_of(design: Design) -> str:
    """With stand-ins, as the manifest is kept outside the domain and so holds no example."""
    given = " and ".join("“some text”" if is_text else "12" for is_text in design.takes_text)
    return f"Use the {design.name} tool on {given}"


def _digest(design: Design | None) -> str:
    return design.digest if design else ""


def _tests(design: Design) -> Names:
    return REQUIRED | {_test(design, example) for example in design.examples}


def _test(design: Design, example: Example) -> str:
    """Named by what it holds, so that it cannot be swapped, and salted, as a receipt may list it."""
    return f"example {kernel.digest(f'{design.salt}{example.model_dump_json()}'.encode())[:8]}"
