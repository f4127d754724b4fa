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
    """The whole plan, if some of the request is this agent's and some is not. `plan` is for its own."""
    if not (parts := parts_of(typed)):
        return []
    reader = Reader(door, door.tools)
    foreign = {part for part in parts if _is_anothers(door, reader, part)}
    if not foreign or foreign == set(parts):
        return []
    runs = ((is_foreign, "; ".join(own)) for is_foreign, own in groupby(parts, foreign.__contains__))
    return [
        step
        for is_foreign, words in runs
        for step in ([Step(tool=HANDOFF, words=words)] if is_foreign else plan(words))
    ]


def _is_anothers(door: TaskDoor, reader: Reader, part: str) -> bool:
    reading = reader.read(part)
    line, chance = next(iter(reading.lines().items()))
    demand = reading.demands[reading.best(reading.within(line))]
    if line == EVERYDAY:  # whoever has a tool of that line can tell for itself what it cannot do
        return chance >= SURE and not any(name in door.tools.parsed for name in door.held_tools())
    return chance >= SURE and bool(demand.tool) and demand.kind not in door.task_kinds
