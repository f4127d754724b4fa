"""Makes steps from the owner's words. It reads no file: only whether the names in the request exist."""

import re
from collections.abc import Collection, Mapping

from psos.agents.specialists.choosing import own_step
from psos.agents.specialists.imaging.tools import refuse_a_reading
from psos.agents.tasks.arguments import Filling
from psos.agents.tasks.choosing import choose_tool
from psos.agents.tasks.grouping import Group, Grouping
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.loose_ends import loose_ends
from psos.agents.tasks.parser import Parser
from psos.agents.tasks.places import with_its_places
from psos.agents.tasks.recall import recall
from psos.agents.tasks.request import STAND_IN, Request
from psos.agents.tasks.sharing import shared_out
from psos.agents.tools.added.choosing import with_added_steps
from psos.agents.tools.notes import scheduled
from psos.core.door import Door
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Step
from psos.errors import PsosError

READ_FROM = r"(?i)(^(please )?(total|sum|average|add up|summari[sz]e)|\b(of|from)) (the |my )?"
WHOLE = ("remind", "remember")  # all that is said after them is theirs


def plan(door: TaskDoor, typed: str, barred: Collection[str] = ()) -> list[Step]:
    """With `barred` tools, the words are those of one step that none of them fitted."""
    refuse_a_reading(door, typed)
    lexicon = Lexicon.of(door.release)
    is_one = (
        barred or scheduled(typed, lexicon) or _takes_it_whole(door.tools, lexicon, Request.parse(typed, ()))
    )
    if not is_one and (shared := shared_out(door, typed, lambda words: plan(door, words))):
        return shared
    if not barred and (own := own_step(door, typed)):
        return [own]
    if later := scheduled(typed, lexicon):
        hopeless = [step for step in plan(door, later[1]) if not step.tool]
        return hopeless or [Step(tool="schedule", words=typed)]
    entries = door.files.entries() if door.files.given else []
    request = Request.parse(typed, [entry.path for entry in entries if not entry.is_folder])
    if whole := _takes_it_whole(door.tools, lexicon, request):
        return [Step(tool=whole, words=typed)]
    if not barred and (added := with_added_steps(door, typed, lambda words: plan(door, words))):
        return added

    for name in request.values("new") if door.files.given else ():
        door.files.locate(name)  # a path that leads out of the folder, or is closed, ends the task here
    parser = Parser(door, lexicon, door.tools.parsed)
    folders = [entry.name for entry in entries if entry.is_folder]
    groups = [with_its_places(g, request, folders) for g in _settled(door, parser, lexicon, request, barred)]
    filling = Filling(door, parser, lexicon, request, folders)
    steps = []
    for group in groups:
        step = Step(tool="", words=request.restored(group.words), sure=group.sure)
        if tool := door.tools.get(group.tool):
            step = recall(
                door, lexicon, step.but(tool=tool.name, arguments=filling.arguments(tool, group.words))
            )
        steps.append(step)
    left_out = list(loose_ends(lexicon, request, steps)) if steps else [typed]
    for name in request.values("new"):
        if any(_is_to_be_read(name, step, name in left_out) for step in steps):
            raise PsosError(f"There is no file {name} in this folder.")
    return [*steps, *(Step(tool="", words=words) for words in left_out)]


def tools_for(door: Door, tools: Mapping[str, Manifest], request: Request) -> list[tuple[str, float]]:
    """The choices that `plan` makes for work to be done now, each with how sure it is. It needs no folder."""
    lexicon = Lexicon.of(door.release)
    if whole := _takes_it_whole(tools, lexicon, request):
        return [(whole, 1.0)]
    return [(g.tool, g.sure) for g in _settled(door, Parser(door, lexicon, tools), lexicon, request, ())]


def _takes_it_whole(tools: Mapping[str, Manifest], lexicon: Lexicon, request: Request) -> str:
    opening = lexicon.bare(request.text).lower()
    return next((name for name in WHOLE if tools[name].cues.match(opening)), "")


def _is_to_be_read(name: str, step: Step, is_unused: bool) -> bool:
    """A name that no file has is usually that of a new one, but not in "Total missing.csv"."""
    if is_unused:
        return name in step.words and bool(step.tool) and not step.arguments
    return step.arguments == {"into": name} and bool(re.search(READ_FROM + re.escape(name), step.words))


def _settled(
    door: Door, parser: Parser, lexicon: Lexicon, request: Request, barred: Collection[str]
) -> list[Group]:
    """Each step's words and tool. Neighbours that turn out to want the same tool are one step."""
    grouping, clauses = Grouping(parser, lexicon, parser.tools), parser.clauses(request.text)
    settled, was_bare = list[Group](), False
    for group in ([] if barred else grouping.groups(clauses)) or grouping.as_one(clauses):
        tool, sure = choose_tool(door, parser, lexicon, group, barred)
        if settled and (tool != group.tool or was_bare) and tool == settled[-1].tool:
            settled[-1].take(group.clauses)
            settled[-1].asides += group.asides
        else:
            settled.append(Group(tool, group.clauses, sure, group.asides))
        was_bare = tool != group.tool and not STAND_IN.search(group.text)  # as "zip files:" is
    return grouping.in_order(settled)
