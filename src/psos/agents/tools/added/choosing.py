"""Whether a request is for an added tool: because it names one, or plainly means one.

The steps are cut from the owner's words before any description is read, so a description can add none.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Parser
from psos.agents.tasks.request import Request
from psos.agents.tools.added.arguments import read
from psos.agents.tools.added.naming import is_refused, named, own_name
from psos.agents.tools.added.values import spaced
from psos.core.calculator.reckon import reckon
from psos.core.door import Door
from psos.core.release.release import Release
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Step
from psos.errors import PsosError
from psos.records import Record
from psos.text.terms import terms

SOURCES = ("server", "written")
MOST_DESCRIBED = 200  # characters
MOST_COMPARED = 24
ONLY_ASKS_ABOUT = re.compile(
    r"(how (do|can|should) (i|we)|how to|should (i|we)|did you|why did)\b"
    r"|what (does|is|can)\b.*\b(do|for)\W*$"
)
TAKES_FILES = re.compile(r"(?i)file|path|document|folder|image|csv|pdf")
EXPLAINING = re.compile(r"(explain|how does)\b|what (is|are) (an? )?\w+\W*$")
# "…, then zip them", "… and save the result as a.txt"
NEXT_STEP = re.compile(
    r"(?i)[,;.]?\s+(?:and\s+)?then\s+|(?:[,;.]|,?\s+and)\s+"
    r"(?=(?:save|write|e-?mail|send|delete|move|copy|rename|zip|summari[sz]e|translate)"
    r" (?:it|that|the result|new\d+)\b)"
)
SAVING = re.compile(
    r"(?i)(?:save|write|put) (?:it|that|the \w+) (?:as|to|in|into) (new\d+\.\w+)(?:,? please)?\W*"
)


class Thresholds(Record):
    near: float
    plain: float
    claimed: float
    sure: float

    @classmethod
    def of(cls, release: Release) -> Self:
        return cls.model_validate(release.settings["added_tools"])


def wanted(door: Door, tools: Mapping[str, Manifest], typed: str) -> Manifest | None:
    """Among the added tools that the door's agent has. If it has none, no model is called."""
    if not (own := _own(door, tools)):
        return None
    lexicon = Lexicon.of(door.release)
    bare = lexicon.bare(typed).lower()
    if ONLY_ASKS_ABOUT.match(bare):
        return None
    if candidates := named(own, typed):
        return candidates[0] if len(candidates) == 1 else _nearest(door, candidates, typed)[0]
    is_for_others = EXPLAINING.match(bare) or re.match(lexicon.negated, bare)
    if is_for_others or is_refused(own, typed):
        return None
    return _meant(door, own, typed, {name: tool for name, tool in tools.items() if tool.source == "parsed"})


def added_step(door: TaskDoor, typed: str) -> Step | None:
    if not (tool := wanted(door, door.tools, typed)):
        return None
    given = read(door, tool, typed)
    # What JSON spells in another way is read again when the step is taken.
    return Step(
        tool=tool.name,
        words=typed,
        arguments=given if door.docket.owner_said(" ".join(given.values())) else {},
    )


def with_added_steps(door: TaskDoor, typed: str, plan: Callable[[str], list[Step]]) -> list[Step]:
    """The whole plan, if a part of the request is for an added tool. `plan` is for the other parts."""
    if not _own(door, door.tools):
        return []
    request = Request.parse(typed, ())
    parts = [request.restored(part) for part in NEXT_STEP.split(request.text) if part.strip()]
    added = [added_step(door, part) for part in (parts if len(parts) > 1 else [typed])]
    if not any(added):
        return []
    known = (step or saving_step(part) for part, step in zip(parts, added, strict=True))
    return [step for part, own in zip(parts, known, strict=True) for step in ([own] if own else plan(part))]


def saving_step(words: str) -> Step | None:
    """The parser knows these words only as the end of a step of its own."""
    request = Request.parse(words, ())
    found = SAVING.fullmatch(request.text)
    return Step(tool="save", words=words, arguments={"into": request.restored(found[1])}) if found else None


def _own(door: Door, tools: Mapping[str, Manifest]) -> list[Manifest]:
    added = [tool for tool in tools.values() if tool.source in SOURCES]
    held = door.held_tools() if added else ()
    return [tool for tool in added if tool.name in held]


def _meant(
    door: Door, candidates: Sequence[Manifest], typed: str, built_in: Mapping[str, Manifest]
) -> Manifest | None:
    """The embedder proposes, the built-in tools have first claim, and the chat model must agree."""
    limits = Thresholds.of(door.release)
    tool, nearness = _nearest(door, candidates, typed)
    if nearness < limits.near:
        return None
    names = Request.parse(typed, ()).values("new")
    if names and not TAKES_FILES.search(f"{_described(tool)} {tool.parameters}"):
        return None
    readings = {Request.parse(typed, there).text for there in ((), names[:1], names)}  # as files may exist
    if (nearness < limits.plain or names) and any(_is_claimed(door, built_in, r, limits) for r in readings):
        return None
    if _is_a_sum(typed):
        return None
    choice = door.choose("added_tool", {"tool": _described(tool), "request": typed}, ["No", "Yes"])
    return tool if choice.probabilities["Yes"] >= limits.sure else None


def _nearest(door: Door, candidates: Sequence[Manifest], typed: str) -> tuple[Manifest, float]:
    asked = set(terms(typed))
    by_words = sorted(candidates, key=lambda tool: -len(asked.intersection(terms(_described(tool)))))
    vectors = door.embed([typed, *map(_described, compared := by_words[:MOST_COMPARED])])
    nearness = vectors[1:] @ vectors[0]
    return compared[int(nearness.argmax())], float(nearness.max())


def _is_claimed(door: Door, tools: Mapping[str, Manifest], text: str, limits: Thresholds) -> bool:
    """The parser takes any question with a figure for a sum, so it has no say on those."""
    chances = Parser(door, Lexicon.of(door.release), tools).chances(text)
    return any(
        chances.get(name, 0) >= limits.claimed and tool.cues.search(text.lower())
        for name, tool in tools.items()
        if name != "calculate"
    )


def _is_a_sum(typed: str) -> bool:
    try:
        return reckon(typed, local_now().date()) is not None
    except PsosError:
        return False


def _described(tool: Manifest) -> str:
    return f"{spaced(own_name(tool))}: {(tool.description or tool.summary)[:MOST_DESCRIBED]}"
