"""Tools that keep something in the vault: reminders, to-dos, scheduled tasks and memories."""

import re

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tools.job import Job, Unclear, Work
from psos.core.memory.memories import told
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.times import When, find_when

REMINDING = re.compile(
    r"(?i)^.*?\b(?:(?:remind|nudge|ping|alert|wake|notify) me(?: up)?|reminder|let me forget)\b[\s,:]*(?:(?:to|that|about|of|for)\b\s*)?"
)
LISTING = re.compile(
    r"(?i)^(?:(?:add|put|make|create|new)\b\s*)?(?:an? )?(?:to-?do(?: item)?\b[\s:]*(?:(?:to|for)\b\s*)?|remember to )?|\s*\b(?:to|on|in|onto) (?:my|the) (?:to[ -]?dos?|tasks?)(?: list)?\b"
)
REMEMBERING = re.compile(
    r"(?i)^(?:remember|(?:keep|bear) in mind|note|memori[sz]e|don't forget|for \w+ reference|fyi|just so you know)\b[\s,:]*(?:that\b\s*|this\s*:\s*)?"
)
_REPEAT = r"(?:every|each) (?:\d+ |other )?(?:(?:week|mon|tues|wednes|thurs|fri|satur|sun)?day|week|month|hour|morning|evening|night)s?\b|daily\b|weekly\b|monthly\b"
LATER = re.compile(
    rf"(?i)^(?:{_REPEAT}|tomorrow\b|tonight\b|at \d|in \d+ (?:min|hour|day)|on (?:\w+day|the \w+ of)\b)"
)
REGULARLY = re.compile(r"(?i)\b(?:(?:every) (?:\w+day|day|morning|evening|night)|daily)(?: at [\w: ]+)?\W*$")
QUOTES = "\"'“”‘’ .!?"


def scheduled(typed: str, lexicon: Lexicon) -> tuple[When, str] | None:
    """When, and what, if a request is for later."""
    bare = lexicon.bare(typed)
    if not (LATER.match(bare) or REGULARLY.search(bare)) or re.search(
        r"(?i)\b(remind|remember|to-?do|say(s|ing)|for every)", bare
    ):
        return None
    found = find_when(bare, local_now())
    return found if found and lexicon.verb(found[1]) else None


def schedule(job: Job) -> Work:
    if not (found := scheduled(job.step.words, job.lexicon)):
        raise PsosError("That time has passed.")
    item = Item(what="task", text=found[1], when=found[0])
    return _kept(
        job, item, f"I will do this {found[0].described(local_now())}, if the window is open: {found[1]}"
    )


def remind(job: Job) -> Work:
    found = find_when(job.given("when") or job.step.words, local_now())
    if not found:
        raise Unclear("When should I remind you?", "when")
    text = REMINDING.sub("", job.step.words if job.given("when") else found[1]).strip(QUOTES) or "Reminder"
    text = re.sub(r"(?i),? please$", "", text)
    return _kept(
        job,
        Item(what="reminder", text=text, when=found[0]),
        f"I will remind you {found[0].described(local_now())}: {text}",
    )


def todo(job: Job) -> Work:
    when, rest = find_when(job.step.words, local_now()) or (None, job.step.words)
    if not (text := LISTING.sub("", job.lexicon.bare(rest)).strip(QUOTES + ":")):
        raise PsosError("Say what there is to do.")
    due = f", due {when.described(local_now())}" if when else ""
    return _kept(job, Item(what="todo", text=text, when=when), f"Added to your to-dos{due}: {text}")


def remember(job: Job) -> Work:
    text = REMEMBERING.sub("", job.lexicon.bare(job.step.words)).strip()
    memory = told(text[:1].upper() + text[1:], "", "You told me.")
    return Work(Outcome(said=f"I will remember: {memory.text}", act=job.door.propose_note(memory)))


def _kept(job: Job, item: Item, said: str) -> Work:
    return Work(Outcome(said=said, act=job.door.propose_note(item)))
