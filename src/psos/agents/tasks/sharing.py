"""Finds the parts of a request that are another agent's kind of work. Each becomes a handoff.

An agent never hands over its own kind of work, so it cannot get past a permission that it lacks.
"""

import re
from collections.abc import Callable
from itertools import groupby

from psos.agents.routing.reading import Reader
from psos.agents.routing.settings import EVERYDAY
from psos.agents.tasks.request import Request
from psos.core.identity.profile import HANDOFF
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step

THEN = re.compile(
    r"(?i)[,;.]?\s+(?:and\s+)?(?:then|after that|afterwards),?\s+|(?:[;.]|,\s+and)\s+(?=\w+ \w)"
)
SURE = 0.85  # of the line of work
MOST_PARTS = 8


def parts_of(typed: str) -> list[str]:
    """None, unless there are several."""
    request = Request.parse(typed, ())
    parts = [request.restored(part) for part in THEN.split(request.text) if part.strip()]
    return parts if 1 < len(parts) <= MOST_PARTS else []


def shared_out(door: TaskDoor, typed: str, plan: Callable[[str], list[Step]]) -> list[Step]:
    """The whole plan, if the request's parts are of several lines of work. `plan` is for this agent's own."""
    if not (parts := parts_of(typed)):
        return []
    reader, has_everyday_tools = (
        Reader(door, door.tools),
        not door.tools.parsed.keys().isdisjoint(door.held_tools()),
    )
    kinds = {part: _kind_of(reader, part) for part in parts}

    def is_own(kind: str) -> bool:
        return not kind or (has_everyday_tools if kind == EVERYDAY else kind in door.task_kinds)

    # What is not plainly of any line goes with this agent's everyday work, if it does that.
    usual = EVERYDAY * has_everyday_tools
    runs = [(kind, "; ".join(own)) for kind, own in groupby(parts, lambda part: kinds[part] or usual)]
    if len(runs) == 1 or not any(is_own(kind) for kind, _ in runs):
        return []
    if all(is_own(kind) for kind, _ in runs) and not has_everyday_tools:
        return []
    return [
        step
        for kind, words in runs
        for step in (plan(words) if is_own(kind) else [Step(tool=HANDOFF, words=words)])
    ]


def _kind_of(reader: Reader, part: str) -> str:
    """Everyday work, a specialist's kind of task, or "" if it is not plainly either."""
    reading = reader.read(part)
    line, chance = next(iter(reading.lines().items()))
    demand = reading.demands[reading.best(reading.within(line))]
    return "" if chance < SURE else EVERYDAY if line == EVERYDAY else demand.kind * bool(demand.tool)
