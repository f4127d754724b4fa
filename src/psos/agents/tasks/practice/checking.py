"""Checks the owner's work against a step's key. Where code cannot tell, it says so."""

from posixpath import basename

from psos.agents.tasks.practice import answers
from psos.agents.tasks.practice.assessment import Assessment, NothingYet, named
from psos.agents.tasks.practice.case import Case
from psos.agents.tasks.practice.contents import written
from psos.agents.tasks.practice.filing import filed
from psos.agents.tasks.practice.observing import tested
from psos.agents.tools.running import is_test
from psos.core.effects.changes import Kind
from psos.core.tasks.assignment import Way


def assess(case: Case, answer: str) -> Assessment:
    if case.key.way is Way.ANSWER:
        if not answer:
            raise NothingYet("Type your answer first.")
        return answers.typed(case.key, answer)
    return _by_tests(case) if case.key.way is Way.TESTS else _by_files(case)


def _by_files(case: Case) -> Assessment:
    writes = [change for change in case.key.changes if change.kind is Kind.WRITE]
    parts = [filed(case), *(written(case, change) for change in writes)]
    differences = [d for part in parts for d in part.differences if not d.startswith("…")]
    if case.key.tool == "copy":
        copies = {path for part in parts for path in part.paths}
        originals = {(basename(path), seen.size) for path, seen in case.key.files.items()}
        others = (path for path in case.since.new if path not in copies)
        strays = [path for path in others if (basename(path), case.since.now[path].size) in originals]
        differences += (f"{path} should not have been copied." for path in strays)
    paths = tuple(path for part in parts for path in part.paths)
    if differences:
        _require_work(case)
        return Assessment.of(differences, paths)
    said = tuple(line for part in parts for line in part.said)
    return Assessment(all(part.right for part in parts) or None, said, paths=paths)


def _by_tests(case: Case) -> Assessment:
    if case.key.tool != "test":
        _require_work(case)
    run = tested(case)
    altered = [
        path
        for path in (*case.since.changed, *case.since.gone)
        if is_test(path)
        and (
            path not in case.since.now
            or case.door.digest(path, case.since.now[path]) != case.key.files[path].digest
        )
    ]
    if run.passed and altered:
        return Assessment(None, (run.told, f"But you changed the tests themselves: {named(altered)}."))
    failures = Assessment.of([f"{test} fails." for test in run.failed]).differences
    return Assessment(run.passed, (run.told,), failures, tuple(case.since.written))


def _require_work(case: Case) -> None:
    if not (case.since.written or case.since.gone or case.key.tool == "folder"):
        raise NothingYet(f"No file in “{case.door.files.name}” has changed yet. Save your work there first.")
