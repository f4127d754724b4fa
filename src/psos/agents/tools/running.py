"""Tools that run something, always in a sandbox: tests, a command, Python and Git."""

import re
import shlex
from collections.abc import Mapping, Sequence

from psos.agents.tools.job import Job, Misfit, Retry, Work
from psos.agents.tools.looking import cut
from psos.agents.tools.reading import shown
from psos.agents.tools.selection import existing
from psos.core.effects import git
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.interpreter import CodeFailed
from psos.core.effects.sandbox import File, way_to_test
from psos.core.identity.profile import Action
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

RUNNERS = {".py": "python", ".sh": "sh", ".js": "node"}
INSTALLING = re.compile(r"\b(pip3?|npm|yarn|pnpm|cargo|gem|apt(-get)?|uv)\b.*\b(install|add|i|ci)\b")
GIT_VERBS = {
    git.Verb.INIT: r"\binit\w*|\b(new|make|create|start|set up|into) an? (new )?(git )?repo",
    git.Verb.BRANCH: r"\b(new|make|create|start|a) (git )?branch\b",
    git.Verb.LOG: r"\b(log|history|(last|latest|recent) (\w+ )?commits?)\b(?!.*(text\d|message))",
    git.Verb.DIFF: r"\bdiff\b",
    git.Verb.STATUS: r"\b(status|uncommitted|what\b.*\bchanged)\b",
    git.Verb.COMMIT: r"\b(commit\w*|record|check|save|put|log)\b",
}


def is_test(path: str) -> bool:
    return bool(re.search(r"(?i)(^|[/_.-])(tests?|specs?|conftest)([/_.-]|$)", path))


def tests_of(job: Job) -> tuple[str, ...] | None:
    return way_to_test([entry.path for entry in job.entries])


def shown_command(command: Sequence[str]) -> str:
    return "pytest" if "pytest" in command else shlex.join(command)


def test(job: Job) -> Work:
    """Whatever the tests write stays in the sandbox: nobody asked for it."""
    if not (command := tests_of(job)):
        raise PsosError(f"I found no tests in {job.door.files.name}.")
    with job.door.sandbox(lambda withheld: command, shlex.join(command)) as (act, run):
        ran = run({})
    verdict = "".join(ran.output.strip().splitlines()[-1:]).strip("= ")
    check = Check(kind="succeeded", subject=act, phrases=(shown_command(command),))
    earlier = job.earlier.paths if job.earlier else ()
    return Work(
        Outcome(said=f"Ran the tests: {verdict}", result=cut(ran.output), checks=(check,), inputs=earlier)
    )


def shell(job: Job) -> Work:
    scripts = [existing(job, path) for path in job.request.values("file") if path != job.given("into")]
    if (
        scripts
        and scripts[0].suffix in RUNNERS
        and not job.request.values("text")
        and job.given("text") in ("", scripts[0].path, scripts[0].name)
    ):
        line = shlex.join([RUNNERS[scripts[0].suffix], f"./{scripts[0].path}"])
    else:
        line = job.needed("text")
    action = Action.INSTALL if INSTALLING.search(line) else Action.TEST
    with job.door.sandbox(lambda withheld: ("sh", "-c", line), line, action) as (act, run):
        ran = run({})
    check = Check(kind="succeeded", subject=act, phrases=("The command",))
    edits = (
        []
        if ran.status
        else _edits({p: file for p, file in ran.changed.items() if ".git" not in p.split("/")})
    )
    paths = tuple(edit.path for edit in edits if edit.kind is Kind.WRITE)
    return Work(
        Outcome(said=f"Ran {line}", result=cut(ran.output.rstrip()), checks=(check,), paths=paths), edits
    )


def python(job: Job) -> Work:
    files = [path for path in job.request.values("file") if path != job.given("into")]
    inputs = {"text": shown(job, existing(job, files[0]))} if files else {}
    request = re.sub(
        r"file\d+\.\w+",
        "the variable text",
        re.sub(r"(?i)[,.]? ?(and |then )*(save|write|put)[^.]*new\d+\.\w+", "", job.request.text),
    )
    mistake = f"\nAvoid this error: {job.step.failures[-1]}" if job.step.failures else ""
    written = (
        job.request.values("text") if re.search(r'(?i)\b(run|execute)\b.*"text', job.request.text) else []
    )
    code = (
        written[0]
        if written
        else job.door.generate(
            "write_python", {"request": job.request.restored(request) + mistake}
        ).text.strip()
    )
    try:
        printed = job.door.run_python(code, inputs).strip()
    except CodeFailed as failure:
        raise Retry(f"The code failed with {failure.kind} in line {failure.line}.") from None
    if not printed:
        raise Retry("The code printed nothing.")
    assumed = (
        () if written else (f"The model wrote this code, and nothing checked that it is right:\n{code}",)
    )
    return Work(Outcome(said="Ran the code.", result=cut(printed), assumed=assumed, inputs=tuple(files)))


def run_git(job: Job) -> Work:
    if re.search(r"(?i)\b(push|pull|clone|rebase|reset|merge|revert|checkout|stash)\b", job.request.text):
        raise PsosError("With Git I can commit, branch, start a repository, and show status, diff and log.")
    verb = next(
        (verb for verb, cue in GIT_VERBS.items() if re.search(cue, job.request.text, re.IGNORECASE)), None
    )
    if not verb:
        raise Misfit("I cannot tell what you want from Git.")
    steps = [step.outcome for step in job.door.docket.earlier if step.outcome and step.outcome.act]
    text, assumed = job.needed("text") if verb is git.Verb.BRANCH else job.given("text"), tuple[str, ...]()
    if verb is git.Verb.COMMIT and not text:
        text = steps[0].said.splitlines()[0].rstrip(".") if steps else job.needed("text")
        assumed = (f"You gave no message, so I wrote “{text}”.",)
    # After an edit, "commit that" leaves the owner's other unfinished work out.
    edited = [
        path
        for step in job.door.docket.earlier
        if step.tool in ("replace", "append", "fix", "write") and step.outcome
        for path in step.outcome.paths
    ]
    whole = re.search(r"(?i)\b(all|everything)\b", job.request.text) or len(edited) < len(steps)
    paths = job.request.values("file") or ([] if whole or verb is not git.Verb.COMMIT else edited)
    label = shlex.join(
        [
            "git",
            verb,
            *(["-m"] if verb is git.Verb.COMMIT else []),
            *[text] * (verb in (git.Verb.COMMIT, git.Verb.BRANCH)),
            *paths,
        ]
    )
    author = git.owners_identity()
    with job.door.sandbox(lambda withheld: git.command(verb, text, paths, author, withheld), label) as (
        act,
        run,
    ):
        ran = run({})
    if ran.status:
        raise PsosError(f"Git refused: {cut(ran.output.strip())}")
    history = {
        p: f
        for p, f in ran.changed.items()
        if p.startswith(".git/") and git.may_come_back(p, verb is git.Verb.INIT)
    }
    check = Check(kind="succeeded", subject=act, phrases=("Git",))
    outcome = Outcome(said=f"Ran {label}", result=cut(ran.output.rstrip()), checks=(check,), assumed=assumed)
    # Objects before the references to them, so that a crash in between leaves a sound repository.
    return Work(outcome, sorted(_edits(history), key=lambda edit: not edit.path.startswith(".git/objects/")))


def _edits(changed: Mapping[str, File | None]) -> list[Edit]:
    return [
        Edit(Kind.WRITE, path, data=file.data, executable=file.executable) if file else Edit(Kind.TRASH, path)
        for path, file in changed.items()
    ]
