"""The Work-Process Learning Agent's tools. They read logs, and change nothing."""

from collections.abc import Callable
from functools import partial

from psos.agents.specialists.process.audit import audit
from psos.agents.specialists.process.lesson import exercises, lesson_text
from psos.agents.specialists.process.review import commentary, review
from psos.agents.specialists.process.subject import task_meant
from psos.agents.specialists.process.tutorial import tutorial
from psos.agents.tasks.practice.methods import Methods
from psos.agents.tools.delivery import cut
from psos.agents.tools.job import Job, Tool, Work
from psos.core.learning.course import Outline
from psos.core.links import Link
from psos.core.process.account import Account, Section, Way, as_lines
from psos.core.process.log import Log
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.titles import titled

WRITERS: dict[Way, Callable[[Log], list[Section]]] = {
    Way.REVIEW: review,
    Way.TUTORIAL: tutorial,
    Way.AUDIT: audit,
    Way.COMMENTARY: commentary,
}
TOOL_OF = {
    Way.REVIEW: "review_task",
    Way.TUTORIAL: "teach_task",
    Way.AUDIT: "audit_task",
    Way.COMMENTARY: "follow_task",
}
LESSON = "task_lesson"


def explain(way: Way, job: Job) -> Work:
    _, account = _written(job, way)
    said = f"{'An' if way is Way.AUDIT else 'A'} {way} of “{titled(account.request)}”."
    notes = [f"Each of its {counted(len(account.sentences), 'sentence')} was checked against the task's log."]
    notes += [f"I left out {counted(account.dropped, 'sentence')} that it did not bear out."] * bool(
        account.dropped
    )
    text = cut("\n".join(as_lines(account.sections)))
    return Work(Outcome(said=said, result=text, notes=tuple(notes), links=_links(account)))


def make_lesson(job: Job) -> Work:
    log, account = _written(job, Way.TUTORIAL)
    if not (practice := exercises(log, Methods.of(job.door.release).tools)):
        raise PsosError("That task took no step that you could practise.")
    outline = Outline(name=titled(account.request), outcome="Do this by hand, without an agent.")
    course, is_new = job.door.logs.teach(log, outline, lesson_text(account, log), practice)
    added = f"I added the lesson “{outline.name}”, with {counted(len(practice), 'exercise')},"
    said = f"{added} to" if is_new else f"The lesson “{outline.name}” is already in"
    return Work(Outcome(said=f"{said} the course “{course.name}” in Learn.", links=_links(account)))


def _written(job: Job, way: Way) -> tuple[Log, Account]:
    log = job.door.logs.read(task_meant(job, running=way is Way.COMMENTARY), way)
    account = job.door.logs.keep(log, way, WRITERS[way](log))
    job.door.docket.sources |= account.sources
    return log, account


def _links(account: Account) -> tuple[Link, ...]:
    return (
        Link(kind="review", id=account.id, label=f"Open the {account.way}"),
        Link(kind="task", id=account.parent or "", label="The task"),
    )


TOOLS: dict[str, Tool] = {
    **{tool: partial(explain, way) for way, tool in TOOL_OF.items()},
    LESSON: make_lesson,
}
