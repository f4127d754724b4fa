"""Tells what a chat message wants. An ordinary question is let through without a call to any model."""

import re
from collections.abc import Mapping
from enum import StrEnum

from psos.agents.tasks.examples import SMALL_TALK
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Parser
from psos.agents.tasks.request import Request
from psos.agents.tasks.wording import clauses
from psos.agents.tools.notes import scheduled
from psos.core.calculator.reckon import reckon
from psos.core.door import Door
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError

NO_FOLDER_NEEDED = {"remind", "remember", "todo", "email", "fetch", "python"}
# With no folder, these are for the library or the model to answer.
ANSWERABLE = {
    "lookup",
    "summarise",
    "total",
    "filter",
    "search",
    "show",
    "list",
    "count",
    "translate",
    "calculate",
}
SURE = 0.7
MOST_WORDS_ABOUT_ITSELF = 12


class Intent(StrEnum):
    QUESTION = "other"
    TASK = "task"
    UNDO = "undo"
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
    if lexicon.undoing.match(bare):
        return Intent.UNDO
    if _is_a_sum(message) or scheduled(message, lexicon):
        return Intent.TASK
    asks = bool(lexicon.question.match(bare)) or (
        text.rstrip().endswith("?") and bare == text.strip().lower()
    )
    orders = any(lexicon.verb(clause.text) for clause in clauses(text))
    cued = {name for name in NO_FOLDER_NEEDED if tools[name].cues.search(bare)}
    if (
        lexicon.explaining.match(bare)
        or lexicon.musing.match(bare)
        or re.match(r"remind me (what|when|who|where|how|why)\b", bare)
    ):
        return Intent.QUESTION
    if "remember" in cued and not asks and (orders or not general):
        return Intent.TASK
    if not has_folder and (asks or not (orders or cued)) and not (cued and orders):
        return Intent.QUESTION
    wanted = {clause.tool for clause in Parser(door, lexicon, tools).clauses(text)} - {SMALL_TALK}
    if wanted & cued:
        return Intent.TASK
    if not has_folder:  # the task may say that it needs a folder, or that no tool can do this
        only_asks = (
            wanted <= ANSWERABLE or lexicon.verb(bare) in lexicon.asking_verbs or len(bare.split()) < 3
        )
        return Intent.QUESTION if general or only_asks else Intent.TASK
    is_talk = wanted <= {
        "lookup",
        "remember",
        *(["other"] if asks or general else []),
        *(["draft"] if general else []),
    }
    return Intent.QUESTION if is_talk and not re.search(r"\bnew\d", text) else Intent.TASK


def _is_a_sum(message: str) -> bool:
    try:
        return reckon(message, local_now().date()) is not None
    except PsosError:  # it is one, and the task will say what is wrong with it
        return True


def _about_itself(door: Door, lexicon: Lexicon, text: str) -> Intent:
    if plain := next((name for name, cue in lexicon.about_itself.items() if cue.search(text)), None):
        return Intent(plain)
    bare = lexicon.bare(text)
    speaks_to_it = lexicon.question.match(bare) and re.search(r"(?i)\byou(r|rself)?\b", bare)
    if not speaks_to_it or len(bare.split()) > MOST_WORDS_ABOUT_ITSELF:
        return Intent.QUESTION
    choice = door.choose("about_itself", {"request": bare}, [Intent.QUESTION, *lexicon.about_itself])
    return Intent(choice.best) if choice.probabilities[choice.best] >= SURE else Intent.QUESTION
