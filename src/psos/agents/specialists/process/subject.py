"""The task that a request is about. If its words do not settle that, the owner is asked."""

import re
from collections.abc import Sequence
from functools import partial

from psos.agents.specialists.process.finding import Found, Wording, find
from psos.agents.tools.job import Job, Unclear
from psos.core.process.log import stamp
from psos.core.process.logs import Listed
from psos.core.schedule.scheduler import local_now
from psos.errors import PsosError
from psos.text.times import words as numerals
from psos.text.titles import titled

ID = re.compile(r"\b[0-9a-f]{10}\b")
PLACE = re.compile(rf"(?i)(?:the |number |no\.? ?|#)?({numerals.NTH}|{numerals.COUNT})(?: one)?\W*")
MOST_OFFERED, MOST_COMPARED = 5, 60


def task_meant(job: Job, running: bool = False) -> str:
    """With `running`, an unfinished one comes first."""
    logs, own, reply = job.door.logs, job.door.docket.task, job.given("task")
    if named := next(filter(logs.exists, ID.findall((reply or job.step.words).lower())), None):
        return str(named)
    # Only earlier ones, so that the numbers in a question still hold when the reply comes.
    earlier = [task for task in logs.listed() if task.made <= own.made and task.id != own.id]
    if not (tasks := [task for task in earlier if task.tells_of is None]):
        raise PsosError("There is no task to explain yet. Give an agent some work first.")
    tasks = (running and [task for task in tasks if task.is_open]) or tasks
    look = partial(
        find, today=local_now().date(), wording=Wording.of(job.door.release), likeness=partial(_likeness, job)
    )
    found = look(job.step.words, tasks)
    if reply:
        found = _replied(reply, found.tasks[:MOST_OFFERED]) or _or_else(look(reply, tasks), found)
    elif own.primary and (found.is_bare or not found.is_sure):
        return own.primary  # "…, then review how you did it"
    elif found.is_bare and not running:
        before = next((task for task in earlier if task.id == own.follows), earlier[0])
        if (meant := before.tells_of or before.id) and before.tells_of != "" and logs.exists(meant):
            return meant
    if found.is_sure:
        return found.tasks[0].id
    logs.quote(offered := found.tasks[:MOST_OFFERED])
    lines = (
        f"{n}. {titled(t.request) or 'A task that I may not read'} ({stamp(t.made)})"
        for n, t in enumerate(offered, 1)
    )
    raise Unclear(
        "\n".join(("Which task do you mean? Give its number, or say more about it.", *lines)), "task"
    )


def _replied(reply: str, offered: Sequence[Listed]) -> Found | None:
    place = numerals.count(found[1]) if (found := PLACE.fullmatch(reply)) else 0
    return Found([offered[place - 1]], True) if 0 < place <= len(offered) else None


def _or_else(by_reply: Found, by_request: Found) -> Found:
    return by_reply if by_reply.is_sure and not by_reply.is_bare else Found(by_request.tasks, False)


def _likeness(job: Job, words: str, requests: Sequence[str]) -> list[float]:
    vectors = job.door.embed([words, *(request or "…" for request in requests[:MOST_COMPARED])])
    return [*map(float, vectors[1:] @ vectors[0]), *[0.0] * len(requests[MOST_COMPARED:])]
