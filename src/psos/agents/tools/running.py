"""Tools that run something, always in a sandbox: tests, a command and Python."""

import re
import shlex
from collections.abc import Mapping, Sequence

from psos.agents.tools.job import Job, Retry, Work
from psos.agents.tools.phrases import existing
from psos.agents.tools.reading import shown
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.interpreter import CodeFailed
from psos.core.effects.sandbox_pipes import File
from psos.core.effects.way_to_test import way_to_test
from psos.core.identity.profile import Action
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

RUNNERS = {".py": "python", ".sh": "sh", ".js": "node"}
# "pip install x", "npm ci"
INSTALLING = re.compile(r"\b(pip3?|npm|yarn|pnpm|cargo|gem|apt(-get)?|uv)\b.*\b(install|add|i|ci)\b")
# tests/a.py, a_test.go, a.spec.js
TEST_FILE = re.compile(r"(?i)(^|[/_.-])(tests?|specs?|conftest)([/_.-]|$)")
# "Run `print(1)` in Python"
OWNERS_CODE = re.compile(r'(?i)\b(run|execute)\b.*"text')
# ", and save it as new1.txt"
WHERE_TO = re.compile(r"(?i)[,.]? ?(and |then )*(save|write|put)[^.]*new\d+\.\w+")
A_FILE = re.compile(r"file\d+\.\w+")


def is_test(path: str) -> bool:
    return bool(TEST_FILE.search(path))


def tests_of(job: Job) -> tuple[str, ...] | None:
    return way_to_test([entry.path for entry in job.entries])


def shown_command(command: Sequence[str]) -> str:
    return "pytest" if "pytest" in command else shlex.join(command)


def as_edits(changed: Mapping[str, File | None]) -> list[Edit]:
    return [
        Edit(Kind.WRITE, path, data=file.data, executable=file.executable) if file else Edit(Kind.TRASH, path)
        for path, file in changed.items()
    ]


def test(job: Job) -> Work:
    """Whatever the tests write stays in the sandbox: nobody asked for it."""
    if not (command := tests_of(job)):
        raise PsosError(f"I found no tests in {job.door.files.name}.")
    with job.door.sandbox(lambda withheld: command, shlex.join(command)) as (act, run):
        ran = run({})
    verdict = ran.output.strip().rpartition("\n")[2].strip("= ")
    check = Check(kind="succeeded", subject=act, phrases=(shown_command(command),))
    earlier = job.earlier.paths if job.earlier else ()
    return Work(Outcome(said=f"Ran the tests: {verdict}", result=ran.output, checks=(check,), inputs=earlier))


def shell(job: Job) -> Work:
    """What a failed command changed stays in the sandbox, and so does Git's history."""
    line = _script(job) or job.needed("text")
    action = Action.INSTALL if INSTALLING.search(line) else Action.TEST
    with job.door.sandbox(lambda withheld: ("sh", "-c", line), line, action) as (act, run):
        ran = run({})
    changed = {} if ran.status else ran.changed
    edits = as_edits({path: file for path, file in changed.items() if ".git" not in path.split("/")})
    paths = tuple(edit.path for edit in edits if edit.kind is Kind.WRITE)
    check = Check(kind="succeeded", subject=act, phrases=("The command",))
    return Work(Outcome(said=f"Ran {line}", result=ran.output.rstrip(), checks=(check,), paths=paths), edits)


def python(job: Job) -> Work:
    files = _named_files(job)
    if len(files) > 1:
        raise PsosError("Python code can be given the text of one file, and no more.")
    inputs = {"text": shown(job, existing(job, files[0]))} if files else {}
    is_owners = job.says(OWNERS_CODE)
    code = job.request.values("text")[0] if is_owners else _written(job)
    try:
        printed = job.door.run_python(code, inputs).strip()
    except CodeFailed as failure:
        raise Retry(f"The code failed with {failure.kind} in line {failure.line}.") from None
    if not printed:
        raise Retry("The code printed nothing.")
    assumed = (
        () if is_owners else (f"The model wrote this code, and nothing checked that it is right:\n{code}",)
    )
    return Work(Outcome(said="Ran the code.", result=printed, assumed=assumed, inputs=tuple(files)))


def _named_files(job: Job) -> list[str]:
    return [path for path in job.request.values("file") if path != job.given("into")]


def _script(job: Job) -> str:
    """The command for "Run build.sh", or "" if the owner gave one of their own."""
    if not (named := _named_files(job)) or job.request.values("text"):
        return ""
    script = existing(job, named[0])
    if script.suffix not in RUNNERS or job.given("text") not in ("", script.path, script.name):
        return ""
    return shlex.join([RUNNERS[script.suffix], f"./{script.path}"])


def _written(job: Job) -> str:
    request = job.request.restored(A_FILE.sub("the variable text", WHERE_TO.sub("", job.request.text)))
    mistake = f"\nAvoid this error: {job.step.failures[-1]}" if job.step.failures else ""
    return job.door.generate("write_python", {"request": request + mistake}).text.strip()
