"""Makes steps from the owner's words. It reads no file: only whether the names in the request exist."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from psos.agents.tasks.arguments import fill
from psos.agents.tasks.choosing import OTHER, choose_tool
from psos.agents.tasks.examples import SMALL_TALK
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Clause, Parser
from psos.agents.tasks.recall import recall
from psos.agents.tasks.request import STAND_IN, Request
from psos.agents.tools.notes import scheduled
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step

WHOLE = ("remind", "remember")  # all that is said after them is theirs
EDITING = ("replace", "append", "fix")
# These read all of their words, so a name among those is not lost for being in no slot.
READ_THEIR_WORDS = (
    "total",
    "filter",
    "calculate",
    "fix",
    "translate",
    "draft",
    "lookup",
    "python",
    "todo",
    "sort",
    "email",
    "test",
    "shell",
    "git",
)
FAIR, SURE_ALONE = 0.55, 0.8  # the chance that a step needs without a cue: as an order, and as none
ONE_FOR_EACH_STEP = ("to", "into", "old")


@dataclass
class _Group:
    """The clauses that make one step."""

    tool: str
    clauses: list[Clause]
    sure: float = 1.0

    @property
    def text(self) -> str:
        joined = " ".join(clause.span.text for clause in self.clauses)
        return re.sub(r"(?i)^(?:(?:and|but|so|then|plus|\(?\d[.)])\s+)+", "", joined).rstrip(",.;:!?-–— ")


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
    parser = Parser(door, lexicon, door.tools)
    clauses = parser.clauses(request.text)
    groups = [] if barred else _merged(door, lexicon, _grouped(door, parser, clauses))
    steps = []
    for group in _in_order(
        _settled(door, parser, lexicon, groups or [_Group(OTHER, clauses)], barred), lexicon
    ):
        step = Step(
            tool="" if group.tool == OTHER else group.tool,
            words=request.restored(group.text),
            sure=group.sure,
        )
        if step.tool:
            arguments = fill(door, parser, lexicon, request, door.tools[step.tool], group.text)
            step = recall(door, lexicon, step.but(arguments=arguments))
        steps.append(step)
    return [*steps, *_left_out(request, steps)]


def _grouped(door: TaskDoor, parser: Parser, clauses: list[Clause]) -> list[_Group]:
    """Clauses for one tool make one step, until one of them names a second destination."""
    groups: list[_Group] = []
    for clause in clauses:
        tool = clause.tool
        if tool == SMALL_TALK and STAND_IN.search(clause.span.text):  # a name is never small talk
            tool = max(
                (name for name in clause.chances if name != SMALL_TALK), key=clause.chances.__getitem__
            )
        if tool == "save" and groups and groups[-1].tool in door.tools and door.tools[groups[-1].tool].result:
            tool = groups[-1].tool
        if tool == SMALL_TALK:
            continue
        own = next((group for group in reversed(groups) if group.tool == tool), None)
        if own and not _is_another(parser, own, clause):
            own.clauses.append(clause)
        else:
            groups.append(_Group(tool, [clause]))
    return groups


def _is_another(parser: Parser, group: _Group, clause: Clause) -> bool:
    slots = (*ONE_FOR_EACH_STEP, "files", "new", "text")
    before, after = (
        {mark.slot: mark.text for mark in parser.marks(text, group.tool, slots)}
        for text in (group.text, clause.span.text)
    )
    repeated = {slot for slot in before if after.get(slot, before[slot]) != before[slot]}
    if group.tool in ("move", "copy"):
        return "into" in repeated or repeated >= {"to", "files"}
    if group.tool == "replace":
        return repeated >= {"old", "new"}
    return "into" in repeated or (group.tool == "append" and repeated >= {"text", "files"})


def _merged(door: TaskDoor, lexicon: Lexicon, groups: list[_Group]) -> list[_Group]:
    """A group that is no step by itself joins its neighbour: "I'm done with it", "…and move the files in"."""
    while len(groups) > 1:
        pairs = [
            (at, other) for at in range(len(groups)) for other in (at - 1, at + 1) if 0 <= other < len(groups)
        ]
        weak = [
            (at, other)
            for at, other in pairs
            if _is_part_of(door, lexicon, groups[at], groups[other], other > at)
        ]
        if not weak:
            break
        at, other = min(weak, key=lambda pair: _chance(groups[pair[0]]))
        groups[other].clauses = sorted(
            [*groups[other].clauses, *groups[at].clauses], key=lambda clause: clause.span.start
        )
        del groups[at]
    return groups


def _chance(group: _Group) -> float:
    return max(clause.chances[group.tool] for clause in group.clauses)


def _is_part_of(door: TaskDoor, lexicon: Lexicon, group: _Group, host: _Group, leads: bool) -> bool:
    if all(re.search(r"\bnew\d", one.text) for one in (group, host)) or (
        host.tool == OTHER and group.tool != OTHER and leads
    ):
        return False
    if group.tool in lexicon.absorbs.get(host.tool, ()) and not re.search(r"\bnew\d", group.text):
        return not (
            group.tool in ("move", "fix") and all(re.search(r"\bfile\d", one.text) for one in (group, host))
        )
    bare = [lexicon.bare(clause.span.text) for clause in group.clauses]
    is_order = any(
        lexicon.verb(text) or lexicon.wish.search(text) or lexicon.question.match(text) for text in bare
    )
    is_cued = group.tool in door.tools and door.tools[group.tool].cues.search(" ".join(bare).lower())
    if any(lexicon.verb(text) in lexicon.other_verbs for text in bare):
        return False
    if (
        not is_order
        and leads
        and lexicon.statement.match(bare[0])
        and not re.search(r'"text|\bnew\d', group.text)
    ):
        return not (group.tool == "replace" and _chance(group) > SURE_ALONE)
    return not is_cued and _chance(group) < (FAIR if is_order else SURE_ALONE)


def _settled(
    door: TaskDoor, parser: Parser, lexicon: Lexicon, groups: list[_Group], barred: Collection[str]
) -> list[_Group]:
    """With each tool confirmed. Two steps that then have the same one are one."""
    settled: list[_Group] = []
    for group in groups:
        tool, sure = choose_tool(door, parser, lexicon, group.clauses, group.text, barred)
        if settled and tool != group.tool and tool == settled[-1].tool:
            settled[-1].clauses += group.clauses
        else:
            settled.append(_Group(tool, group.clauses, sure))
    return settled


def _in_order(groups: list[_Group], lexicon: Lexicon) -> list[_Group]:
    """People name a backup after the edit that it guards against, and a commit before the edit that it records."""
    for at in range(1, len(groups)):
        first, second = groups[at - 1 : at + 1]
        if (
            re.search(r"(?i)\b(but first|before (that|you do|doing)|beforehand|first though)\b", second.text)
            or (second.tool == "copy" and first.tool in EDITING and lexicon.first.search(second.text))
            or (second.tool in EDITING and first.tool == "test")
            or (
                second.tool in EDITING
                and first.tool == "git"
                and "commit" in first.text
                and not re.search(r"(?i)\b(first|before)", first.text)
                and not lexicon.verb(second.text)
            )
        ):
            groups[at - 1 : at + 1] = second, first
    return groups


def _left_out(request: Request, steps: list[Step]) -> list[Step]:
    """A quotation or a new name that no step uses means that some of the request was not understood."""
    used = " ".join(value for step in steps for value in step.arguments.values())
    read = " ".join(
        step.words
        for step in steps
        if step.tool in READ_THEIR_WORDS or not step.tool or "prefix" in step.words
    )
    unused = [
        name.typed
        for name in request.names.values()
        if name.kind in ("text", "new")
        and name.typed not in used
        and (
            name.typed not in read
            or (name.kind == "new" and not any(step.tool in ("email", "shell", "fix", "") for step in steps))
        )
    ]
    return [Step(tool="", words=typed) for typed in unused[:1]]
