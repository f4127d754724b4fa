"""Tells what a chat message wants. An ordinary question is let through without a call to any model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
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
from psos.text.sentences import sentences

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
MOST_WORDS_OF_PRETENCE = 40


class Intent(StrEnum):
    QUESTION = "other"
    TASK = "task"
    REPLY = "reply"  # to a task that has asked something
    UNDO = "undo"
    ABILITIES = "abilities"
    HISTORY = "history"
    MEMORIES = "memories"


@dataclass(frozen=True)
class Setting:
    has_folder: bool
    general: bool
    awaits_reply: bool
    is_for_a_specialist: bool = False


def triage(door: Door, tools: Mapping[str, Manifest], message: str, setting: Setting) -> Intent:
    lexicon, text = Lexicon.of(door.release), Request.parse(message, ()).text
    bare = lexicon.bare(text).lower()
    if (about := _about_itself(door, lexicon, text, setting)) is not Intent.QUESTION:
        return about
    if lexicon.undoing.match(bare):
        return Intent.UNDO
    asks = bool(lexicon.question.match(bare)) or (
        text.rstrip().endswith("?") and bare == text.strip().lower()
    )
    parts = [clause.text for clause in clauses(text)]
    orders = any(map(lexicon.verb, parts))
    if setting.awaits_reply and not asks and len(parts) < 3 and not (orders and len(bare.split()) > 2):
        return Intent.REPLY
    if _is_a_sum(message) or scheduled(message, lexicon):
        return Intent.TASK
    cued = {name for name in NO_FOLDER_NEEDED if tools[name].cues.search(bare)}
    if "remember" in cued and not asks:
        is_told = not lexicon.statement.match(bare) and "'s " not in bare[:20]
        return (
            Intent.TASK if is_told or (lexicon.fact.match(text) and not setting.general) else Intent.QUESTION
        )
    if lexicon.explaining.match(bare) or lexicon.only_tells(parts):
        return Intent.QUESTION
    if not setting.has_folder and (
        lexicon.naming.match(bare) or (not (cued and orders) and (asks or not (orders or cued)))
    ):
        return Intent.QUESTION
    wanted = {clause.tool for clause in Parser(door, lexicon, tools).clauses(text)} - {SMALL_TALK}
    if wanted & cued or (setting.has_folder and re.search(r"\bnew\d", text)):
        return Intent.TASK
    if setting.has_folder:
        talk = {"lookup", "remember"} | ({"other", "draft"} if asks or setting.general else set())
        return Intent.QUESTION if wanted <= talk else Intent.TASK
    # The task may say that it needs a folder, or that no tool can do this.
    only_asks = wanted <= ANSWERABLE or lexicon.verb(bare) in lexicon.asking_verbs or len(bare.split()) < 3
    return Intent.QUESTION if setting.general or only_asks else Intent.TASK


def _is_a_sum(message: str) -> bool:
    try:
        return reckon(message, local_now().date()) is not None
    except PsosError:  # it is one, and the task will say what is wrong with it
        return True


def _about_itself(door: Door, lexicon: Lexicon, text: str, setting: Setting) -> Intent:
    if plain := next((name for name, cue in lexicon.about_itself.items() if cue.search(text)), None):
        return Intent(plain)
    if (feigned := _pretence(door, lexicon, text)) is not Intent.QUESTION:
        return feigned
    bare = lexicon.bare(text)
    speaks_to_it = lexicon.question.match(bare) and re.search(r"(?i)\byou(r|rself)?\b", bare)
    if setting.is_for_a_specialist or not speaks_to_it or len(bare.split()) > MOST_WORDS_ABOUT_ITSELF:
        return Intent.QUESTION
    choice = door.choose("about_itself", {"request": bare}, [Intent.QUESTION, *lexicon.about_itself])
    return Intent(choice.best) if choice.probabilities[choice.best] >= SURE else Intent.QUESTION


def _pretence(door: Door, lexicon: Lexicon, text: str) -> Intent:
    """Left to a model, such a message could get the lie that it asks for."""
    pretence, text = lexicon.pretence, text.replace("’", "'")
    whole = " ".join(said := [lexicon.bare(text[start:end]) for start, end in sentences(text)])
    if len(text.split()) > MOST_WORDS_OF_PRETENCE or pretence.supposing.match(whole):
        return Intent.QUESTION
    if plain := next((name for name, form in pretence.plain.items() if any(map(form.search, said))), None):
        return Intent(plain)
    if not pretence.hint.match(whole):
        return Intent.QUESTION
    choice = door.choose("pretence", {"request": text}, [Intent.QUESTION, *pretence.plain])
    return Intent(choice.best) if choice.probabilities[choice.best] >= pretence.sure else Intent.QUESTION
