"""Finds the parts of a request that are another agent's kind of work. Each becomes a handoff.

An agent never hands over its own kind of work, so it cannot get past a permission that it lacks.
"""

import re
from collections.abc import Callable
from enum import Enum, auto

from psos.agents.routing.reading import Reader
from psos.agents.routing.settings import EVERYDAY
from psos.agents.specialists.choosing import own_step
from psos.agents.tasks.request import Request
from psos.agents.tools.added.choosing import saving_step
from psos.core.identity.profile import HANDOFF
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step

THEN = re.compile(r"(?i)[,;.]?\s+(?:and\s+)?(?:then|after that|afterwards),?\s+")
PAUSE = re.compile(r"(?i)(?:[;.]|,\s+and)\s+(?=\w+ \w)")  # what follows may only say more of the same step
SURE = 0.85  # of the line of work
MOST_PARTS = 8
Plan = Callable[[str], list[Step]]


class Doer(Enum):
    PLANNER = auto()  # with this agent's everyday tools
    SPECIALIST = auto()  # with one of its other tools, which takes all the words that it is given
    ANOTHER = auto()


def parts_of(typed: str) -> list[tuple[str, bool]]:
    """Each with whether it plainly starts a step. None, unless there are several."""
    request = Request.parse(typed, ())
    parts = [
        (request.restored(part), not at)
        for stage in THEN.split(request.text)
        for at, part in enumerate(PAUSE.split(stage))
        if part.strip()
    ]
    return parts if 1 < len(parts) <= MOST_PARTS else []


def shared_out(door: TaskDoor, typed: str, plan: Plan) -> list[Step]:
    """The whole plan, if the request is more than one doer's. `plan` is for this agent's own parts."""
    runs: list[tuple[Doer, str]] = []
    for part, starts_a_step in parts_of(typed):
        doer, last = _doer(door, part, starts_a_step), runs[-1][0] if runs else None
        if last and (not doer or (doer is last and (doer is not Doer.SPECIALIST or not starts_a_step))):
            runs[-1] = last, f"{runs[-1][1]}; {part}"
        else:
            runs.append((doer or Doer.PLANNER, part))
    if len(runs) < 2:
        return []
    return [step for doer, words in runs for step in _steps(doer, words, plan)]


def _steps(doer: Doer, words: str, plan: Plan) -> list[Step]:
    if doer is Doer.ANOTHER:
        return [Step(tool=HANDOFF, words=words)]
    return [saving] if doer is Doer.PLANNER and (saving := saving_step(words)) else plan(words)


def _doer(door: TaskDoor, part: str, starts_a_step: bool) -> Doer | None:
    """None for words that go with those before them."""
    held = door.held_tools()
    if saving_step(part):
        return Doer.PLANNER if "save" in held else None
    reading = Reader(door, door.tools).read(part)
    line, chance = next(iter(reading.lines().items()))
    demand, is_everyday = reading.demands[reading.best(reading.within(line))], line == EVERYDAY
    can_plan = not door.tools.parsed.keys().isdisjoint(held)
    if chance >= SURE and not (
        can_plan if is_everyday else not demand.tool or demand.kind in door.task_kinds
    ):
        return Doer.ANOTHER
    if chance < SURE and not starts_a_step:
        return None
    return Doer.SPECIALIST if own_step(door, part) else Doer.PLANNER
