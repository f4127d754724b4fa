"""The name of the file that a step writes. One that is there already is never replaced by surprise."""

import posixpath
import re
from itertools import count

from psos.agents.tasks.request import STAND_IN
from psos.agents.tools.job import Job
from psos.core.effects.changes import Edit, Kind

# "…as totals.csv in the Reports folder"
IN_A_FOLDER = re.compile(
    r"(?i)\b(?:in|into|under|inside) (?:the |my )?"
    r"(?!(?:the|this|same|current|that|whole) )([\w-]+) (?:sub)?folder\b"
)
# The format of what is read: "Total the Excel file".
SOURCE_FORMAT = re.compile(
    r"(?i)(?<!\bto )(?<!\binto )(?<!\bas )\b(the|my|our|this|that|these|all|each|every) "
    r"(excel|xlsx|workbook|word|docx|json|html|web page)\b( workbooks?)?(?! (format|version))"
)
OVERWRITING = re.compile(r"(?i)\b(?<!not )(?<!n't )(?<!without )(overwrit\w+|replac\w+|write over)\b")
# "Save it as a.txt", but not "…as a new file" or "…without overwriting"
SAVING_AS = re.compile(r"(?i)^(?!.*\b(new|overwrit\w+)\b).*\b(save|export|write)\b.* (as|to) ")


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def format_asked(job: Job) -> str:
    """The suffix for "as a Word file", or ""."""
    return job.lexicon.format_in(SOURCE_FORMAT.sub("it", STAND_IN.sub("it", job.request.text)))


def destination(job: Job, stem: str, usual: str = "") -> str:
    """The name that the owner gave or, if they gave only a format or there is a `usual` one, a free name."""
    if job.given("into"):
        return named_destination(job, usual or ".txt")
    asked = format_asked(job)
    return free_name(job, stem, asked or job.given("format") or usual) if asked or usual else ""


def named_destination(job: Job, usual: str = ".txt") -> str:
    name = job.needed("into")
    folder = IN_A_FOLDER.search(job.step.words)
    if folder and "/" not in name and job.step.words.find(name) < folder.start():
        name = f"{folder[1]}/{name}"
    return job.door.files.locate(name if suffix_of(name) or job.door.files.find(name) else name + usual)


def free_name(job: Job, stem: str, suffix: str) -> str:
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(name for name in names if name.casefold() not in job.taken)


def written(job: Job, name: str, data: bytes) -> Edit:
    """A file that owes nothing to what had its name before."""
    return Edit(Kind.WRITE, name, data=data, guessed=may_surprise(job, name, data))


def may_surprise(job: Job, name: str, data: bytes) -> bool:
    """Whether it replaces a file, on words like "create" or "put in" that do not say so."""
    there, order = job.door.files.find(name), job.without("text").text
    if not there or there.is_folder or not there.size or OVERWRITING.search(order) or SAVING_AS.search(order):
        return False
    return job.door.files.data(name) != data
