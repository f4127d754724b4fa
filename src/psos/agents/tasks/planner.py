"""Makes steps from the owner's words. It reads no file: only whether the names in the request exist."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from psos.agents.tasks.arguments import fill
from psos.agents.tasks.choosing import OTHER, choose_tool, leanings
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parts import Part, split
from psos.agents.tasks.recall import recall
from psos.agents.tasks.request import STAND_IN, Request
from psos.agents.tools.notes import scheduled
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step
from psos.errors import PsosError

MOST_PARTS = 40
EDITING = ("replace", "append", "fix")
# Cues of these may be there when a part only says where a result goes: "…and put together a short report".
SAVING = {
    "save",
    "write",
    "append",
    "move",
    "copy",
    "list",
    "show",
    "convert",
    "merge",
    "rename",
    "summarise",
    "draft",
    "calculate",
}
SLOTS_ONLY = ("write", "append", "replace", "merge", "move", "copy", "folder", "convert", "save")
WHOLE = ("remind", "remember")  # all that is said after them is theirs


@dataclass
class _Group:
    """The parts that make one step."""

    tool: str
    sure: float
    order: str  # the part that names the tool
    texts: list[str] = field(default_factory=list)


def plan(door: TaskDoor, typed: str, barred: Collection[str] = ()) -> list[Step]:
    lexicon = Lexicon.of(door.release)
    if later := scheduled(typed, lexicon):
        hopeless = [step for step in plan(door, later[1]) if not step.tool]
        return hopeless or [Step(tool="schedule", words=typed)]
    entries = door.files.entries() if door.files.given else []
    request = Request.parse(typed, [entry.path for entry in entries if not entry.is_folder])
    tools = [tool for tool in door.tools.values() if tool.name not in barred]
    opening = lexicon.bare(request.text).lower()
    if whole := next((name for name in WHOLE if door.tools[name].cues.match(opening)), None):
        return [Step(tool=whole, words=typed)]
    if barred:
        part = choose_tool(door, tools, lexicon, request.text, alone=True)
        groups = [
            _Group(
                part.tool if part.tool in leanings(tools, lexicon, part.text) else OTHER,
                part.sure,
                part.text,
                [part.text],
            )
        ]
    else:
        groups = _backups_first(_grouped(door, lexicon, request.text), lexicon)
    steps = []
    for group in groups:
        text = ". ".join(group.texts)
        step = Step(
            tool="" if group.tool == OTHER else group.tool, words=request.restored(text), sure=group.sure
        )
        if step.tool:
            arguments = fill(door, lexicon, request, door.tools[step.tool], text)
            step = recall(door, lexicon, step.but(arguments=arguments))
        steps.append(step)
    return [*steps, *_left_out(request, steps)]


def _left_out(request: Request, steps: list[Step]) -> list[Step]:
    """A quotation or a new name that no step uses means that some of the request was not understood."""
    used = " ".join(value for step in steps for value in step.arguments.values())
    used += " ".join(step.words for step in steps if step.tool not in SLOTS_ONLY)
    unused = [request.names[name].typed for name in request.stand_ins("text", "new")]
    return [Step(tool="", words=typed) for typed in unused if typed not in used][:1]


def _grouped(door: TaskDoor, lexicon: Lexicon, request: str) -> list[_Group]:
    groups: list[_Group] = []
    remarks: list[str] = []
    if len(texts := split(request, lexicon)) > MOST_PARTS:
        raise PsosError(f"A request has up to {MOST_PARTS} parts. Split it.")
    for text in texts:
        last = groups[-1] if groups else None
        if last and _says_where(door, lexicon, last, text):
            last.texts, remarks = [*last.texts, *filter(STAND_IN.search, remarks), text], []
            continue
        part = choose_tool(door, door.tools.values(), lexicon, text, alone=len(texts) == 1)
        if not part.tool:
            (last.texts if last and lexicon.detail.match(lexicon.bare(text)) else remarks).append(text)
            continue
        said, remarks = [*(remark for remark in remarks if _bears_on(remark, part, lexicon)), text], []
        if last and _continues(lexicon, last, part):
            last.texts += said
        elif (
            last
            and last.tool in lexicon.absorbs.get(part.tool, ())
            and not re.search(r"\bnew\d", " ".join(last.texts))
        ):
            groups[-1] = _Group(part.tool, part.sure, text, last.texts + said)
        else:
            groups.append(_Group(part.tool, part.sure, text, said))
    if not groups:
        whole = choose_tool(door, door.tools.values(), lexicon, request, alone=True)
        return [_Group(whole.tool, whole.sure, request, [request])]
    groups[-1].texts += remarks
    return groups


def _bears_on(remark: str, order: Part, lexicon: Lexicon) -> bool:
    """For a table, small talk is left out, or its words could be taken for those of a row."""
    if order.tool not in ("total", "filter", "calculate", "email", "todo", "draft", "lookup"):
        return True
    return bool(STAND_IN.search(remark) or lexicon.pronoun.search(order.text))


def _says_where(door: TaskDoor, lexicon: Lexicon, last: _Group, text: str) -> bool:
    """Whether a part only says which file the last step's result goes to."""
    tool, said = door.tools.get(last.tool), " ".join(last.texts)
    if (
        not tool
        or not (tool.result or "into" in tool.slots)
        or last.tool == "move"
        or re.search(r"\bnew\d", said)
    ):
        return False
    leaning = leanings(door.tools.values(), lexicon, text)
    cued = {name for name, weight in leaning.items() if weight == lexicon.cue_weight}
    if (
        cued
        - SAVING
        - {last.tool, *lexicon.absorbs.get(last.tool, ())}
        - ({"filter"} if last.tool == "total" else set())
    ):
        return False
    if last.tool in ("show", "fetch") and cued & {"summarise", "convert", "merge"}:
        return False
    files = set(re.findall(r"\bfile\d", text))
    if re.search(r"\bnew\d", text):
        return last.tool == "write" or not (files or '"text' in text)
    return (
        tool.result
        and len(files) == 1
        and "save" in leaning
        and bool(lexicon.result.search(text))
        and not cued & {"move", "copy"}
    )


def _continues(lexicon: Lexicon, last: _Group, part: Part) -> bool:
    """Whether a part says more about the last step, as "…and move the files in" does about a sort."""
    both = (" ".join(last.texts), part.text)
    own_names = any(
        all(re.search(pattern, text) for text in both) for pattern in (r"\bnew\d", r"\bfile\d", '"text')
    )
    if own_names:
        return False
    if part.tool == last.tool:
        stands_alone = (
            lexicon.verb(part.text) and lexicon.verb(last.order) and not lexicon.pronoun.search(part.text)
        )
        return last.tool in ("fix", "test", "sort", "summarise", "search") or not stands_alone
    if last.tool == "write" and part.tool in ("append", "save"):
        return '"text' not in both[0]
    return part.tool in lexicon.absorbs.get(last.tool, ()) and part.tool != OTHER


def _backups_first(groups: list[_Group], lexicon: Lexicon) -> list[_Group]:
    """ "Change it, but keep an untouched copy" must copy first."""
    for at in range(1, len(groups)):
        if (
            groups[at].tool == "copy"
            and groups[at - 1].tool in EDITING
            and lexicon.first.search(groups[at].order)
        ):
            groups[at - 1], groups[at] = groups[at], groups[at - 1]
    return groups
