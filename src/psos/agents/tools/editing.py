"""Tools that put the owner's own words into a file: write and append."""

import re

from psos.agents.tools.destinations import OVERWRITING, named_destination, written
from psos.agents.tools.documents import document, edited, require_a_whole_row, says
from psos.agents.tools.job import Job, Misfit, NoneFit, Work
from psos.agents.tools.one_file import one
from psos.agents.tools.reading import TABLES, plain
from psos.agents.tools.renaming import refuse_renaming
from psos.core.documents.word_edits import appended
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

EMPTY = re.compile(r"(?i)\b(empty|blank|touch)\b")
# "a note saying…", "notes.txt: …"
DICTATED = re.compile(r"(?i):|\b(say|note|writ)")
# Before the very words of a file: "…that reads", "…with the text"
LEAD_IN = re.compile(r"(?i):|\b(say|read|contain|with the)")
# "a file with my passwords"
DESCRIBED = re.compile(r"(?i)\b(with|of|from|about)\b")
# "the names of the files that mention…"
OF_OTHER_FILES = re.compile(
    r"(?i)\bfile ?names\b|\bper line\b.*\b(files|documents)\b|\bmention(s|ing)?\b.*\b(files|documents)\b"
    r"|\b(files|documents|(each|every|any|which\w*) (file|document)) "
    r"(that|which|whose|where|with|ha(s|ve|ving)|contain\w*|mention\w*)\b"
)
# "a.txt should say only…" leaves no doubt that what it says now is to go.
NOTHING_ELSE = re.compile(r"(?i)\b(only|nothing but|should (say|read))\b")
# "Create a.txt…" may come from someone who forgot that there is one.
AFRESH = re.compile(r"(?i)\b(create|new file|write .* to)\b")
AT_THE_TOP = re.compile(r"(?i)\b(prepend|top|start|beginning|first line)\b")
# "after line 3", "below the heading", but not "after the last line" or "below what is there"
IN_THE_MIDDLE = re.compile(
    r"(?i)\bline \d|\bafter the first\b|\b(after|before|below|above|under|beneath|between) +"
    r"(?!(the |its )?(last|first|existing|current|rest|other|final|end|text|list|content)"
    r"|what|every|any|all\b|that|this|it\b|you|i\b|we\b|file\d|in\b|\w+ing\b)\S"
)


def write(job: Job) -> Work:
    text, name, order = _text(job), named_destination(job), job.without("text").text
    there = job.door.files.find(name)
    is_meant_to_go = OVERWRITING.search(order) or NOTHING_ELSE.search(order)
    if there and there.size and text and not (is_meant_to_go or AFRESH.search(order)):
        return _append_to(job, there, text)  # "Put this in notes.txt" loses nothing
    data = document(name, text)
    edit = Edit(Kind.WRITE, name, data=data) if is_meant_to_go else written(job, name, data)
    return Work(Outcome(said=f"Wrote {name}.", paths=(name,), checks=says(name, text)), [edit])


def append(job: Job) -> Work:
    refuse_renaming(job)
    text = job.needed("text")
    try:
        return _append_to(job, one(job, changing=True), text)
    except NoneFit as missing:
        if job.request.values("new"):
            raise Misfit(str(missing)) from None
        raise


def _text(job: Job) -> str:
    if OF_OTHER_FILES.search(job.without("text").text) and not job.is_reply("text"):
        raise Misfit("I cannot tell whether those are the words to write, or words to look for.")
    if _is_to_be_empty(job):
        return ""
    if not job.given("text") and job.says(DESCRIBED):
        raise Misfit("I cannot tell what the file should say.")
    job.needed("into")
    return job.needed("text") if job.given("text") or job.says(DICTATED) else ""


def _is_to_be_empty(job: Job) -> bool:
    """It is not in "Create note.txt saying the fridge is empty"."""
    found = EMPTY.search(job.request.text)
    if not found or job.request.values("text") or job.is_reply("text"):
        return False
    is_dictated = LEAD_IN.search(job.request.text, 0, found.start())
    return not (is_dictated and EMPTY.search(job.given("text")))


def _append_to(job: Job, entry: Entry, text: str) -> Work:
    order = job.without("text").text
    if IN_THE_MIDDLE.search(order):
        raise PsosError("I can add a line only at the top of a file, or at its end.")
    at_top = bool(AT_THE_TOP.search(order))
    if entry.suffix == ".docx":
        edit = Edit(Kind.WRITE, entry.path, data=appended(job.door.files.data(entry.path), text, at_top))
    else:
        file = plain(job, entry)
        require_a_whole_row(file, text)
        edit = edited(file, file.with_line(text, at_top))
    said = f"Added a line to the {'top' if at_top else 'end'} of {entry.path}."
    checks = () if entry.suffix in TABLES else says(entry.path, text)
    return Work(Outcome(said=said, paths=(entry.path,), checks=checks), [edit])
