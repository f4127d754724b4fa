"""Which function does each manifest's work, and what is done with what it gives back."""

import re

from psos.agents.specialists.development import tools as development
from psos.agents.specialists.health import tools as health
from psos.agents.specialists.imaging import tools as imaging
from psos.agents.specialists.process import tools as process
from psos.agents.tools import (
    converting,
    deleting,
    delivery,
    editing,
    filing,
    fixing,
    history,
    lines,
    looking,
    merging,
    notes,
    outside,
    prose,
    renaming,
    replacing,
    rows,
    running,
    settings,
    sorting,
    sums,
    totals,
)
from psos.agents.tools.added import served, written
from psos.agents.tools.job import NAMING_SLOTS, Job, Tool, Work
from psos.agents.workshop import tools as workshop
from psos.core.identity.profile import HANDOFF
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

TOOLS: dict[str, Tool] = {
    "list": looking.list_files,
    "show": looking.show,
    "search": looking.search,
    "count": looking.count,
    "write": editing.write,
    "append": editing.append,
    "replace": replacing.replace,
    "lines": lines.edit_lines,
    "set": settings.set_value,
    "merge": merging.merge,
    "move": filing.move,
    "copy": filing.copy,
    "rename": renaming.rename,
    "delete": deleting.delete,
    "folder": filing.make_folders,
    "zip": merging.zip_files,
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
    "git": history.run_git,
    "fetch": outside.fetch,
    "email": outside.email,
    "remind": notes.remind,
    "todo": notes.todo,
    "schedule": notes.schedule,
    "remember": notes.remember,
    HANDOFF: lambda job: Work(job.door.handed_back()),
    **process.TOOLS,
    **imaging.TOOLS,
    **health.TOOLS,
    **development.TOOLS,
    **workshop.TOOLS,
}
# One function serves all the added tools from a source.
ADDED: dict[str, Tool] = {"server": served.call, "written": written.use_written}
# Replies that are no text to write: "Never mind."
CALLED_OFF = re.compile(r"(?i)(no,? )?(never ?mind|cancel( it| that)?|forget (it|that)|i don['’]?t know)\W*")
# And those that are no name either: "No."
DECLINED = re.compile(r"(?i)(no|none|nothing|nowhere|stop|don['’]?t)( thanks)?\W*")


def use_tool(door: TaskDoor) -> Outcome:
    """Nothing has changed when this returns: the outcome names the act that would."""
    job = Job(door, step := door.docket.step)
    if any(_calls_off(job, slot) for slot in step.arguments):
        raise PsosError("You called it off, so I did not take this step.")
    work = delivery.hand_over(job, (ADDED.get(door.tools[step.tool].source) or TOOLS[step.tool])(job))
    recalled = tuple(f"From my memory, {slot}: {step.arguments[slot]}" for slot in step.recalled)
    outcome = work.outcome.but(assumed=(*work.outcome.assumed, *recalled))
    if not work.edits:
        return outcome
    # No one can read a change to Git's own files, so it is put to the owner in Git's words.
    described = f"{outcome.said}\n{outcome.result}" if step.tool == "git" else ""
    return outcome.but(act=door.propose_edits(work.edits, described))


def _calls_off(job: Job, slot: str) -> bool:
    reply, is_name = job.step.arguments[slot], slot in (*NAMING_SLOTS, "files")
    return job.is_reply(slot) and bool(CALLED_OFF.fullmatch(reply) or (is_name and DECLINED.fullmatch(reply)))
