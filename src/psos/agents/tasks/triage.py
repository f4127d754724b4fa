"""Tells what a chat message wants. An ordinary question is let through without a call to the model."""

import re
from collections.abc import Mapping
from enum import StrEnum

from psos.agents.tasks.choosing import choose_tool
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parts import split
from psos.agents.tasks.request import Request
from psos.agents.tools.notes import scheduled
from psos.core.calculator.reckon import reckon
from psos.core.door import Door
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError

NO_FOLDER_NEEDED = ("remind", "remember", "todo", "email", "fetch", "python")
# With no folder, these are for the library or the model to answer.
ASKING = (
    "lookup",
    "summarise",
    "total",
    "filter",
    "search",
    "show",
    "list",
    "count",
    "draft",
    "translate",
    "calculate",
)
LOOKING = ("list", "count", "search", "show", "total", "filter", "git", "test")
SURE = 0.7


class Intent(StrEnum):
    QUESTION = "other"
    TASK = "task"
    ABILITIES = "abilities"
    HISTORY = "history"
    MEMORIES = "memories"


def triage(
    door: Door, tools: Mapping[str, Manifest], message: str, has_folder: bool, general: bool
) -> Intent:
    lexicon = Lexicon.of(door.release)
    text = Request.parse(message, ()).text
    bare = lexicon.bare(text).lower()
    if (about := _about_itself(door, lexicon, text)) is not Intent.QUESTION:
        return about
    if _is_a_sum(message) or scheduled(message, lexicon):
        return Intent.TASK
    parts = split(text, lexicon)
    orders = [
        part for part in parts if lexicon.verb(part) and not lexicon.explaining.match(lexicon.bare(part))
    ]
    asks = bool(lexicon.question.match(bare)) or (
        text.rstrip().endswith("?") and bare == text.strip().lower()
    )
    if (
        not asks
        and (orders or not general)
        and any(tools[name].cues.search(bare) for name in NO_FOLDER_NEEDED)
    ):
        return Intent.TASK
    if has_folder:
        of_the_folder = re.search(r"\b(new\d|folder|here|files)", bare) and any(
            tools[n].cues.search(bare) for n in LOOKING
        )
        is_for_library = lexicon.explaining.match(bare) or (asks and len(parts) == 1 and not of_the_folder)
        return Intent.QUESTION if is_for_library or (general and not orders) else Intent.TASK
    if general or asks or not orders:
        return Intent.QUESTION
    # The task will say that it needs a folder, or that no tool can do this.
    first = orders[0]
    if lexicon.verb(first) in lexicon.other_verbs:
        return Intent.TASK if len(first.split()) > 2 else Intent.QUESTION
    cued = [name for name, tool in tools.items() if tool.cues.search(lexicon.bare(first).lower())]
    if all(name in ASKING for name in cued):
        return Intent.QUESTION
    return (
        Intent.QUESTION
        if choose_tool(door, tools.values(), lexicon, first, True).tool in ASKING
        else Intent.TASK
    )


def _is_a_sum(message: str) -> bool:
    try:
        return reckon(message, local_now().date()) is not None
    except PsosError:  # it is one, and the task will say what is wrong with it
        return True


def _about_itself(door: Door, lexicon: Lexicon, text: str) -> Intent:
    if plain := next((name for name, cue in lexicon.about_itself.items() if cue.search(text)), None):
        return Intent(plain)
    bare = lexicon.bare(text)
    if (
        not (lexicon.question.match(bare) and re.search(r"(?i)\byou(r|rself)?\b", bare))
        or len(bare.split()) > 12
    ):
        return Intent.QUESTION
    choice = door.choose("about_itself", {"request": bare}, [Intent.QUESTION, *lexicon.about_itself])
    return Intent(choice.best) if choice.probabilities[choice.best] >= SURE else Intent.QUESTION
