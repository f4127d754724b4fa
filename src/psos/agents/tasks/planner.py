"""Makes steps from the owner's words. It reads no file: only whether the names in the request exist."""

from collections.abc import Collection

from psos.agents.tasks.arguments import Filling
from psos.agents.tasks.choosing import choose_tool
from psos.agents.tasks.grouping import OTHER, Group, Grouping
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.loose_ends import loose_ends
from psos.agents.tasks.parser import Parser
from psos.agents.tasks.recall import recall
from psos.agents.tasks.request import Request
from psos.agents.tools.notes import scheduled
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step

WHOLE = ("remind", "remember")  # all that is said after them is theirs


def plan(door: TaskDoor, typed: str, barred: Collection[str] = ()) -> list[Step]:
    """With `barred` tools, the words are those of one step that none of them fitted."""
    lexicon = Lexicon.of(door.release)
    if later := scheduled(typed, lexicon):
        hopeless = [step for step in plan(door, later[1]) if not step.tool]
        return hopeless or [Step(tool="schedule", words=typed)]
    entries = door.files.entries() if door.files.given else []
    request = Request.parse(typed, [entry.path for entry in entries if not entry.is_folder])
    opening = lexicon.bare(request.text).lower()
    if whole := next((name for name in WHOLE if door.tools[name].cues.match(opening)), None):
        return [Step(tool=whole, words=typed)]

    for name in request.values("new") if door.files.given else ():
        door.files.locate(name)  # a path that leads out of the folder, or is closed, ends the task here
    parser = Parser(door, lexicon, door.tools)
    grouping, clauses = Grouping(parser, lexicon, door.tools), parser.clauses(request.text)
    groups: list[Group] = []
    for group in ([] if barred else grouping.groups(clauses)) or [Group(OTHER, clauses)]:
        tool, sure = choose_tool(door, parser, lexicon, group, barred)
        if groups and tool != group.tool and tool == groups[-1].tool:
            groups[-1].take(group.clauses)
        else:
            groups.append(Group(tool, group.clauses, sure))

    filling = Filling(door, parser, lexicon, request, [entry.name for entry in entries if entry.is_folder])
    steps = []
    for group in grouping.in_order(groups):
        step = Step(
            tool="" if group.tool == OTHER else group.tool,
            words=request.restored(group.text),
            sure=group.sure,
        )
        if step.tool:
            step = recall(
                door, lexicon, step.but(arguments=filling.arguments(door.tools[step.tool], group.text))
            )
        steps.append(step)
    return [*steps, *(Step(tool="", words=words) for words in loose_ends(lexicon, request, steps))]
