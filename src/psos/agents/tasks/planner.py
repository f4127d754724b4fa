"""Makes steps from the owner's words. It reads no file: only whether the names in the request exist."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from psos.agents.tasks.arguments import fill
from psos.agents.tasks.choosing import OTHER, choose_tool
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parts import Part, split
from psos.agents.tasks.recall import recall
from psos.agents.tasks.request import STAND_IN, Request
from psos.agents.tools.notes import scheduled
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step

MOST_PARTS = 40
EDITING = ("replace", "append", "fix")
SAVING = ("save", "write", "append", "move", "copy", "list", "show", OTHER)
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
    texts = [request.text] if barred else split(request.text, lexicon)[:MOST_PARTS]
    parts = [choose_tool(door, tools, lexicon, text, len(texts) == 1) for text in texts]
    if not any(part.tool for part in parts):
        parts = [choose_tool(door, tools, lexicon, request.text, alone=True)]
    steps = []
    for group in _backups_first(_grouped(door, lexicon, parts), lexicon):
        text = ". ".join(group.texts)
        step = Step(
            tool="" if group.tool == OTHER else group.tool, words=request.restored(text), sure=group.sure
        )
        if step.tool:
            arguments = fill(door, lexicon, request, door.tools[step.tool], text)
            step = recall(door, lexicon, step.but(arguments=arguments))
        steps.append(step)
    return steps


def _grouped(door: TaskDoor, lexicon: Lexicon, parts: list[Part]) -> list[_Group]:
    groups: list[_Group] = []
    remarks: list[str] = []
    for part in parts:
        last = groups[-1] if groups else None
        if not part.tool:
            if last and lexicon.detail.match(lexicon.bare(part.text)):
                last.texts.append(part.text)
            else:
                remarks.append(part.text)
            continue
        texts = [*(remark for remark in remarks if _bears_on(remark, part, lexicon)), part.text]
        remarks = []
        if last and (_saves(door, lexicon, last, part) or _continues(lexicon, last, part)):
            last.texts += texts
        elif (
            last and last.tool in lexicon.absorbs.get(part.tool, ()) and not re.search(r"\bnew\d", last.order)
        ):
            groups[-1] = _Group(part.tool, part.sure, part.text, last.texts + texts)
        else:
            groups.append(_Group(part.tool, part.sure, part.text, texts))
    groups[-1].texts += remarks
    return groups


def _bears_on(remark: str, order: Part, lexicon: Lexicon) -> bool:
    """Small talk is left out, or its words could be taken for a folder's name or a table's row."""
    return bool(
        STAND_IN.search(remark)
        or lexicon.exception.search(remark)
        or lexicon.pronoun.search(order.text)
        or order.tool in ("fix", "replace")
    )


def _saves(door: TaskDoor, lexicon: Lexicon, last: _Group, part: Part) -> bool:
    """Whether a part only says where the last step's result goes."""
    tool = door.tools.get(last.tool)
    if not tool or not (tool.result or "into" in tool.slots) or part.tool not in SAVING:
        return False
    if last.tool in ("move", "rename") or re.search(r"\bnew\d", " ".join(last.texts)):
        return False
    if re.search(r"\bnew\d", part.text):
        return not re.search(r'"text\d|\bfile\d', part.text) or last.tool == "write"
    return (
        tool.result
        and part.tool in ("save", "write", "append")
        and bool(re.search(r"\bfile\d", part.text) and lexicon.result.search(part.text))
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
