"""Git, in the sandbox. Only history comes back out of it."""

import re
import shlex
from collections.abc import Mapping

from psos.agents.tools.delivery import cut
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.running import as_edits
from psos.core.effects import git
from psos.core.effects.changes import Edit
from psos.core.effects.git import Verb
from psos.core.effects.sandbox_pipes import File
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

# The first that a request names counts.
VERBS = {
    Verb.INIT: r"\binit(iali[sz]e)?\b|\b(new|make|create|start|set up|into) an? (new )?(git )?repo",
    Verb.BRANCH: r"\b(new|make|create|start|a) (git )?branch\b",
    Verb.LOG: r"\b(log|history|(last|latest|recent) (\w+ )?commits?)\b(?!.*(text\d|message))",
    Verb.DIFF: r"\bdiff\b",
    Verb.STATUS: r"\b(status|uncommitted|what\b.*\bchanged)\b",
    Verb.COMMIT: r"\b(commit\w*|record|check|save|put|log)\b",
}
# "Push it", "Undo the last commit"
BEYOND_IT = re.compile(
    r"(?i)\b(push|pull|clone|rebase|reset|merge|revert|checkout|check out|stash|amend|squash"
    r"|(undo|delete|remove|rename) (\w+ ){1,2}(commit|branch))\b"
)
EVERYTHING = re.compile(r"(?i)\b(all|everything)\b")
EDITORS = ("replace", "append", "fix", "write", "lines", "set")


def run_git(job: Job) -> Work:
    verb = _verb(job)
    text, assumed = _text(job, verb)
    paths = [path for path in job.request.values("file") if path != job.given("into") or verb is Verb.COMMIT]
    if verb is Verb.COMMIT and not paths:
        paths = _just_edited(job)
    named = {Verb.COMMIT: ["-m", text], Verb.BRANCH: [text]}.get(verb, [])
    label, author = shlex.join(["git", verb, *named, *paths]), git.owners_identity()
    sandbox = job.door.sandbox(lambda withheld: git.command(verb, text, paths, author, withheld), label)
    with sandbox as (act, run):
        ran = run({})
    if ran.status:
        raise PsosError(f"Git refused: {cut(ran.output.strip())}")
    check = Check(kind="succeeded", subject=act, phrases=("Git",))
    outcome = Outcome(said=f"Ran {label}", result=ran.output.rstrip(), checks=(check,), assumed=assumed)
    return Work(outcome, _history(ran.changed, is_new=verb is Verb.INIT))


def _verb(job: Job) -> Verb:
    """A message such as "merge the lists" gives no order."""
    order = job.request.text if job.is_quoted("text") else job.without("text").text
    if BEYOND_IT.search(order):
        raise PsosError("With Git I can commit, branch, start a repository, and show status, diff and log.")
    for text in (order, job.request.text):
        if verb := next((verb for verb, cue in VERBS.items() if re.search(cue, text, re.IGNORECASE)), None):
            return verb
    raise Misfit("I cannot tell what you want from Git.")


def _text(job: Job, verb: Verb) -> tuple[str, tuple[str, ...]]:
    """The message or the branch's name, and what was assumed."""
    if verb not in (Verb.COMMIT, Verb.BRANCH):
        return "", ()
    done = [step.outcome.said for step in job.earlier_steps if step.outcome and step.outcome.act]
    if verb is Verb.BRANCH or job.given("text") or not done:
        return job.needed("text"), ()
    text = done[0].splitlines()[0].rstrip(".")
    return text, (f"You gave no message, so I wrote “{text}”.",)


def _just_edited(job: Job) -> list[str]:
    """After an edit, "commit that" leaves the owner's other unfinished work out."""
    acted = [(step.tool, step.outcome) for step in job.earlier_steps if step.outcome and step.outcome.act]
    if job.says(EVERYTHING) or any(tool not in EDITORS for tool, _ in acted):
        return []
    return [path for _, outcome in acted for path in outcome.paths]


def _history(changed: Mapping[str, File | None], is_new: bool) -> list[Edit]:
    """Objects before the references to them, so that a crash in between leaves a sound repository."""
    own = {
        path: f for path, f in changed.items() if path.startswith(".git/") and git.may_come_back(path, is_new)
    }
    return sorted(as_edits(own), key=lambda edit: not edit.path.startswith(".git/objects/"))
