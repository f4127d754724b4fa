"""Whether a request is for an added tool: because it names one, or plainly means one.

The steps are cut from the owner's words before any description is read, so a description can add none.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import Request
from psos.agents.tools.added.arguments import read
from psos.agents.tools.added.naming import named, own_name
from psos.agents.tools.added.values import spaced
from psos.core.door import Door
from psos.core.release.release import Release
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Step
from psos.records import Record

SOURCES = ("server", "written")
MOST_DESCRIBED = 200  # characters
# "…, then zip them", "… and save the result as a.txt"
NEXT_STEP = re.compile(
    r"(?i)[,;.]?\s+(?:and\s+)?then\s+|(?:[,;.]|,?\s+and)\s+(?=(?:save|write|put|e-?mail|send) (?:it|that|the result)\b)"
)


class Thresholds(Record):
    near: float
    lead: float
    sure: float

    @classmethod
    def of(cls, release: Release) -> Self:
        return cls.model_validate(release.settings["added_tools"])


def wanted(door: Door, tools: Mapping[str, Manifest], typed: str) -> Manifest | None:
    """Among the added tools that the door's agent has. If it has none, no model is called."""
    if not (own := _own(door, tools)):
        return None
    lexicon = Lexicon.of(door.release)
    if lexicon.musing.match(lexicon.bare(typed).lower()) and named(own, typed):
        return None  # "How do I use it?"
    if len(candidates := named(own, typed)) == 1:
        return candidates[0]
    return _meant(door, candidates or own, typed, bool(candidates))


def added_step(door: TaskDoor, typed: str) -> Step | None:
    if not (tool := wanted(door, door.tools, typed)):
        return None
    given = read(door, tool, typed)
    # What JSON spells in another way is read again when the step is taken.
    return Step(tool=tool.name, words=typed, arguments=given if door.docket.owner_said(" ".join(given.values())) else {})


def with_added_steps(door: TaskDoor, typed: str, plan: Callable[[str], list[Step]]) -> list[Step]:
    """The whole plan, if a part of the request is for an added tool. `plan` is for the other parts."""
    if not _own(door, door.tools):
        return []
    request = Request.parse(typed, ())
    parts = [request.restored(part) for part in NEXT_STEP.split(request.text) if part.strip()]
    added = [added_step(door, part) for part in (parts if len(parts) > 1 else [typed])]
    if not any(added):
        return []
    return [step for part, own in zip(parts, added, strict=True) for step in ([own] if own else plan(part))]


def _own(door: Door, tools: Mapping[str, Manifest]) -> list[Manifest]:
    added = [tool for tool in tools.values() if tool.source in SOURCES]
    held = door.held_tools() if added else ()
    return [tool for tool in added if tool.name in held]


def _meant(door: Door, candidates: Sequence[Manifest], typed: str, is_named: bool) -> Manifest | None:
    return None
