"""The folders that the owner names: to be made, or to put files into."""

import re

from psos.agents.tasks.request import unquoted
from psos.agents.tools.job import Job, Misfit, Unclear
from psos.core.effects.workspace import Entry
from psos.text.terms import fold

_FOLDER = r"(?i:(?:sub-?)?folders?|director(?:y|ies))"
_LEADING = "in|into|to|under|a|an|the|my|new|one|another|empty|existing|separate|called|named"
# "into a new folder called ". Letter case tells "a new Taxes folder" from "New York" and "My Music".
BEFORE_A_NAME = re.compile(
    rf"^(?:(?i:(?:(?:{_LEADING})\s+)*{_FOLDER})[\s,]+|(?:{_LEADING}|In|Into|To)[\s,]+)+(?=\S)"
)
AFTER_A_NAME = re.compile(rf"\s+{_FOLDER}$")
# One name of "Taxes, “Odds and ends” or Bills".
LISTED = re.compile(r"""(?:"[^"]*"|'[^']*'|“[^”]*”|(?!\s(?:and|or)\s)[^,])+""")
LAST_COMMA = re.compile(r"""("[^"]*"|“[^”]*”)|,? (?:and|or) """)
# "there", "that new folder", "the folder you just made"
THERE = re.compile(
    r"(?i)((over|in|inside) )?(there|it)|(that|this|said)( one| new| same)?"
    r"|same|new|over|(sub-?)?folder|in|inside"
    r"|(that )?(you|we|i)('ve| have)? (just )?(made|created)"
)
TOP = re.compile(r"(?i)here|top( level)?|root|main|parent")
# "their own folders"
ONE_FOR_EACH = re.compile(r"(?i)\b(own|each|per|their|right|matching|appropriate|by)\b")
# "inside of Archive"
INTO = re.compile(r"(?i)\b(?:to|into|inside(?: of)?) (?:the |my )?([\w-]+)(?![\w-]|\.\w)")
BIN = re.compile(r"(?i)(recycle |recycling )?(bin|trash)")
# "a folder called Taxes", but not "folders named after the year"
CALLED = re.compile(r"(?i)\b(called|named) (?!after|for|by)")
WHICH = "Which folder should they go to?"


def name_in(phrase: str) -> str:
    """Without the words around it."""
    return unquoted(AFTER_A_NAME.sub("", BEFORE_A_NAME.sub("", phrase.strip()))).strip("/ ")


def names_in(phrase: str) -> list[str]:
    """Folders, as a request lists them."""
    listed = LISTED.findall(LAST_COMMA.sub(lambda found: found[1] or ", ", phrase))
    return list(filter(None, map(name_in, listed)))


def folder_named(job: Job, name: str) -> Entry | None:
    """Of namesakes the shallowest, and then the one in the same letter case."""
    wanted = fold(name).strip("/ ").removeprefix("./")
    fitting = (folder for folder in job.folders if wanted in (fold(folder.path), fold(folder.name)))
    return min(fitting, key=lambda folder: (folder.path.count("/"), folder.name != name), default=None)


def points_back(job: Job, name: str) -> bool:
    """Whether it is a word such as "there", and not a folder that is really called so."""
    is_called_so = re.search(rf"""(?i)(\b(called|named) |["“']){re.escape(name)}(?!\w)""", job.step.words)
    return bool(THERE.fullmatch(name)) and not is_called_so and not job.is_quoted("to")


def just_made(job: Job) -> str:
    """The folder that the step before this one made, if it made just one."""
    return job.earlier.folder if job.earlier and job.earlier_steps[-1].tool == "folder" else ""


def target_folder(job: Job) -> str:
    """Where the `to` slot puts files. It need not exist, and "" is the top."""
    name = name_in(job.typed("to"))
    if name and (found := folder_named(job, job.given("to")) or folder_named(job, name)):
        return found.path
    is_unnamed = not name or points_back(job, name)
    if is_unnamed and just_made(job):
        return just_made(job)
    if job.is_cued("sort") and not (job.says(CALLED) or job.is_reply("to")):
        raise Misfit("I cannot tell which one folder you mean.")
    if is_unnamed:
        return _last_used(job)
    if ONE_FOR_EACH.search(name) and not job.is_quoted("to"):
        raise Misfit("I cannot tell which folder you mean.")
    if BIN.fullmatch(name):
        raise Misfit("There is no such folder.")
    if _names_another(job):
        raise Unclear(WHICH, "to")
    return "" if TOP.fullmatch(name) else job.door.files.locate(name)


def _names_another(job: Job) -> bool:
    """Whether the step's other words put the files into a folder that exists."""
    others = INTO.findall(job.without("files", "keep", "to").text)
    return not job.is_reply("to") and any(folder_named(job, name) for name in others)


def _last_used(job: Job) -> str:
    if used := [step.outcome.folder for step in job.earlier_steps if step.outcome and step.outcome.folder]:
        return used[-1]
    raise Unclear(WHICH, "to")
