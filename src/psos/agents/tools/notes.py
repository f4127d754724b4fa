"""Tools that keep something in the vault: reminders, to-dos, scheduled tasks and memories."""

import re

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tools.job import Job, Work
from psos.core.memory.memories import told
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.times import When, find_when

# "Please remind me to "
REMINDING = re.compile(
    r"(?i)^.*?\b(?:(?:remind|nudge|ping|alert|wake|notify) me(?: up)?|reminder|let me forget)\b[\s,:]*"
    r"(?:(?:to|that|about|of|for)\b\s*)?"
)
# "Add a to-do: ", " to my to-do list"
LISTING = re.compile(
    r"(?i)^(?:(?:add|put|make|create|new)\b\s*)?(?:an? )?"
    r"(?:to-?do(?: item)?\b[\s:]*(?:(?:to|for)\b\s*)?|remember to )?"
    r"|\s*\b(?:to|on|in|onto) (?:my|the) (?:to[ -]?dos?|tasks?)(?: list)?\b"
)
# "Keep in mind that "
REMEMBERING = re.compile(
    r"(?i)^(?:remember|(?:keep|bear) in mind|note|memori[sz]e|don't forget|for \w+ reference|fyi"
    r"|just so you know)\b[\s,:]*(?:that\b\s*|this\s*:\s*)?"
)
_PERIOD = r"(?:week|mon|tues|wednes|thurs|fri|satur|sun)?day|week|month|hour|morning|evening|night"
# At the start of a request: "Every Friday…", "Tomorrow…", "At 5…"
LATER = re.compile(
    rf"(?i)(?:every|each) (?:\d+ |other )?(?:{_PERIOD})s?\b|(?:daily|weekly|monthly|tomorrow|tonight)\b"
    r"|at \d|in \d+ (?:min|hour|day)|on (?:\w+day|the \w+ of)\b"
)
# At its end: "…every evening at 6"
REGULARLY = re.compile(r"(?i)\b(?:every (?:\w*day|morning|evening|night)|daily)(?: at [\w: ]+)?\W*$")
# The time belongs to what is to be kept or written: "…saying water the plants daily".
NOT_A_SCHEDULE = re.compile(r"(?i)\b(remind|remember|to-?do|say(s|ing)|for every)")
# "Cancel the dentist reminder"
TAKING_BACK = re.compile(r"(?i)(?:cancel|delete|remove|stop|drop|clear|tick|turn off)\b.*\b(?:remind|to-?do)")
PLEASE = re.compile(r"(?i),? please$")
QUOTES = "\"'“”‘’ .!?"


def scheduled(typed: str, lexicon: Lexicon) -> tuple[When, str] | None:
    """When, and what, if a request is for later."""
    bare = lexicon.bare(typed)
    if not (LATER.match(bare) or REGULARLY.search(bare)) or NOT_A_SCHEDULE.search(bare):
        return None
    found = find_when(bare, local_now())
    return found if found and lexicon.verb(found[1]) else None


def schedule(job: Job) -> Work:
    if not (found := scheduled(job.step.words, job.lexicon)):
        raise PsosError("That time has passed.")
    when, text = found
    said = f"I will do this {when.described(local_now())}, if the app is running: {text}"
    return _kept(job, Item(what="task", text=text, when=when), said)


def remind(job: Job) -> Work:
    _refuse_taking_back(job)
    if not (found := find_when(job.given("when") or job.step.words, local_now())):
        raise job.question("when")
    when, words = found[0], job.step.words if job.given("when") else found[1]
    text = PLEASE.sub("", REMINDING.sub("", words).strip(QUOTES)) or "Reminder"
    said = f"I will remind you {when.described(local_now())}: {text}"
    return _kept(job, Item(what="reminder", text=text, when=when), said)


def todo(job: Job) -> Work:
    _refuse_taking_back(job)
    when, rest = find_when(job.step.words, local_now()) or (None, job.step.words)
    if not (text := LISTING.sub("", job.lexicon.bare(rest)).strip(QUOTES + ":")):
        raise PsosError("Say what there is to do.")
    due = f", due {when.described(local_now())}" if when else ""
    return _kept(job, Item(what="todo", text=text, when=when), f"Added to your to-dos{due}: {text}")


def remember(job: Job) -> Work:
    text = REMEMBERING.sub("", job.lexicon.bare(job.step.words)).strip()
    if not text.strip(QUOTES):
        raise PsosError("Say what there is to remember.")
    memory = told(text[:1].upper() + text[1:], "", "You told me.")
    return Work(Outcome(said=f"I will remember: {memory.text}", act=job.door.propose_note(memory)))


def _refuse_taking_back(job: Job) -> None:
    if TAKING_BACK.match(job.lexicon.bare(job.step.words)):
        raise PsosError("Only you remove reminders and to-dos: on Today, or with `psos todo`.")


def _kept(job: Job, item: Item, said: str) -> Work:
    return Work(Outcome(said=said, act=job.door.propose_note(item)))
