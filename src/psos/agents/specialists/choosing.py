"""Whether a request is for one of the agent's own specialist tools."""

from psos.agents.routing.reading import Reader
from psos.agents.specialists.imaging import tools as imaging
from psos.agents.tasks.request import Request
from psos.agents.tools.added.naming import named
from psos.agents.workshop.reading import REVISING
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step

PLAINLY = 0.9  # the chance of another line of work, from which an agent with no other tools has none for it


def own_step(door: TaskDoor, typed: str) -> Step | None:
    held = [door.tools[name] for name in door.held_tools() if name in door.tools]
    if not (own := {tool.name for tool in held if tool.source == "specialist"}):
        return None
    if named([tool for tool in held if tool.pin], typed) and not REVISING.search(typed):
        return None  # "Use the initials tool" is no request to make one
    if own <= imaging.TOOLS.keys() and not any(tool.source == "parsed" for tool in held):
        imaging.refuse_a_reading(door, Request.parse(typed, ()).text)
    reading = Reader(door, door.tools).read(typed)
    if not (known := own & reading.chances.keys()):
        return None
    best = reading.best(known)
    lines, line = reading.lines(), reading.demands[best].line
    first = next(iter(lines))
    if any(tool.source == "parsed" for tool in held):
        is_meant = first == line and reading.best(reading.within(line)) in own
    else:
        is_meant = first == line or lines[first] < PLAINLY
    sure = reading.chances[best] / sum(reading.within(line).values())
    return Step(tool=best, words=typed, sure=sure) if is_meant else None
