"""The one function behind every tool that a server offers."""

from psos.agents.tools.added.arguments import arguments_for
from psos.agents.tools.delivery import cut
from psos.agents.tools.job import Job, Work
from psos.agents.tools.running import as_edits
from psos.core.effects.changes import Kind
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome


def call(job: Job) -> Work:
    """Without a folder, what a server writes is thrown away. Git's history always is."""
    answer = job.door.servers.make(arguments_for(job))
    changed = {path: file for path, file in answer.changed.items() if ".git" not in path.split("/")}
    edits = as_edits(changed) if job.door.files.given else []
    said = f"{job.step.tool} answered:\n{cut(answer.text)}" if answer.text else f"Called {job.step.tool}."
    lost = ("The server wrote files, which were not kept, as this task has no folder.",)
    outcome = Outcome(
        said=said,
        result=answer.text,
        paths=tuple(edit.path for edit in edits if edit.kind is Kind.WRITE),
        checks=(Check(kind="succeeded", subject=answer.act, phrases=("The call",)),),
        assumed=lost if changed and not edits else (),
    )
    return Work(outcome, edits)
