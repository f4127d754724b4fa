"""Whether a request is for one of the agent's own specialist tools."""

import re

from psos.agents.routing.reading import Reader
from psos.agents.specialists.health.personal import HABITS, is_private
from psos.agents.tasks.request import Request
from psos.agents.tools.added.naming import named
from psos.agents.workshop.reading import REVISING
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step
from psos.errors import Cancelled, Halted, PsosError

TO_DO = re.compile(r"(?i)\b(?:to-?dos?|to do list|task list)\b")
PLAINLY = 0.9  # the chance of another line of work, from which an agent with no other tools has none for it


def own_step(door: TaskDoor, typed: str) -> Step | None:
    held = [door.tools[name] for name in door.held_tools() if name in door.tools]
    masked = Request.parse(typed, ()).text.lower()
    cued = (tool for tool in held if not tool.needs_cue or tool.cues.search(masked))
    if not (own := {tool.name for tool in cued if tool.source == "specialist"}):
        return None
    if named([tool for tool in held if tool.pin], typed) and not REVISING.search(typed):
        return None  # "Use the initials tool" is no request to make one
    has_others = any(tool.source == "parsed" for tool in held)
    try:
        reading = Reader(door, door.tools).read(typed)
    except (Cancelled, Halted):
        raise
    except PsosError:
        if has_others:  # which the parser finds without a model
            return None
        raise
    if not (known := own & reading.chances.keys()):
        return None
    best, (first, chance) = reading.best(known), next(iter(reading.lines().items()))
    sorts = reading.within(line := reading.demands[best].line)
    if has_others:
        is_meant = first == line and chance > 0.5 and reading.best(sorts) == best
    else:
        is_meant = first == line or chance < PLAINLY
    sure = reading.chances[best] / sum(sorts.values())
    if "health_reminder" in own and is_private(typed):
        if TO_DO.search(typed):
            return None
        likeliest = reading.best(reading.chances)
        if not is_meant and likeliest not in own and (kept := _kept_by(door, masked, likeliest)):
            return Step(tool=kept, words=typed)
    return Step(tool=best, words=typed, sure=sure) if is_meant else None


def _kept_by(door: TaskDoor, masked: str, sort: str) -> str:
    """The health agent has no plain reminders and no habits, and gets those that name a medicine."""
    return "health_reminder" if door.tools["remind"].cues.search(masked) else HABITS.get(sort, "")
