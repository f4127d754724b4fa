"""Which function does each manifest's work, and what is done with what it gives back."""

from psos.agents.tools import (
    converting,
    delivery,
    editing,
    filing,
    fixing,
    lines,
    looking,
    notes,
    outside,
    prose,
    rows,
    running,
    sorting,
    sums,
    totals,
)
from psos.agents.tools.job import Job, Tool, Work
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Outcome

TOOLS: dict[str, Tool] = {
    "list": looking.list_files,
    "show": looking.show,
    "search": looking.search,
    "count": looking.count,
    "write": editing.write,
    "append": editing.append,
    "replace": editing.replace,
    "lines": lines.edit_lines,
    "set": lines.set_value,
    "merge": editing.merge,
    "move": filing.move,
    "copy": filing.copy,
    "rename": filing.rename,
    "delete": filing.delete,
    "folder": filing.make_folders,
    "zip": filing.zip_files,
    "sort": sorting.sort,
    "total": totals.total,
    "filter": rows.filter_rows,
    "calculate": sums.calculate,
    "convert": converting.convert,
    "summarise": prose.summarise,
    "draft": prose.draft,
    "translate": prose.translate,
    "lookup": prose.lookup,
    "save": delivery.save,
    "fix": fixing.fix,
    "test": running.test,
    "shell": running.shell,
    "python": running.python,
    "git": running.run_git,
    "fetch": outside.fetch,
    "email": outside.email,
    "remind": notes.remind,
    "todo": notes.todo,
    "schedule": notes.schedule,
    "remember": notes.remember,
}


def use_tool(door: TaskDoor) -> Outcome:
    """Nothing has changed when this returns: the outcome names the act that would."""
    job = Job(door, step := door.docket.step)
    work = TOOLS[step.tool](job)
    if (
        door.tools[step.tool].result
        and work.outcome.result
        and not work.edits
        and (name := _saved_as(job, work))
    ):
        work = delivery.deliver(job, [work.outcome], name)
    recalled = tuple(f"From my memory, {slot}: {step.arguments[slot]}" for slot in step.recalled)
    outcome = work.outcome.but(assumed=(*work.outcome.assumed, *recalled))
    described = f"{outcome.said}\n{outcome.result}" if step.tool == "git" else ""
    return outcome.but(act=door.propose_edits(work.edits, described)) if work.edits else outcome


def _saved_as(job: Job, work: Work) -> str:
    if not job.given("into") and not (
        job.door.files.given and job.step.tool in ("total", "summarise", "draft", "translate")
    ):
        return ""
    source = work.outcome.inputs[0].rpartition("/")[2].rpartition(".")[0] if work.outcome.inputs else ""
    ending = {"total": "report", "summarise": "summary", "translate": job.given("language").lower()}.get(
        job.step.tool, "draft"
    )
    is_write_up = job.step.tool == "total" and job.lexicon.write_up.search(job.request.text)
    return delivery.destination(job, f"{source}-{ending}".lstrip("-"), ".md" if is_write_up else "")
