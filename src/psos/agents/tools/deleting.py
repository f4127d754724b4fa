"""Deletes whole files. Words that might mean less than they match are asked about."""

import re

from psos.agents.tools.folders import folder_named
from psos.agents.tools.job import Job, Misfit, Unclear, Work
from psos.agents.tools.several_files import ALL, SINGULAR, listed, several
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome

# "the last line of a.txt", "milk from a.txt"
PART_OF_A_FILE = re.compile(
    r"(?i)^(?!.*name).*\b(lines?|rows?|words?|sentences?|paragraphs?|columns?|entries|text\d+)\b.*\b(from|in|of)\b"
    r"|(?<!apart )(?<!aside )\b(from|in) file\d|\b(contents?|text) of file\d"
)
# "Chuck them in Archive"
THROWN_INTO = re.compile(
    r"(?i)\b(?:chuck|toss|throw|dump|bin|sweep)\b.*\b(?:in|into|to) (?:the |my )?([\w-]+)"
)
THROWN_THERE = re.compile(
    r"(?i)\b(?:chuck|toss|throw|dump|sweep|drop)\b(?!.*\b(?:out|away)\b)"
    r".*\b(?:(?:in|into|inside) (?:it|that)|there|inside|in\W*$|into\b)"
)
# "some of the photos", "the last logs", "the copies of the PDFs"
NOT_ALL_OF_THEM = re.compile(r"(?i)((some|a few|one) of|the last|(the )?copies of)\b")
# Singular in form only: "the temp junk".
A_HEAP = re.compile(r"(?i)\b(junk|clutter|litter|mess|trash|rubbish|pile|bunch|batch|set|data)\b")
# "Clean up my photos" need not mean that they are to go.
TIDYING = re.compile(r"(?i)\b(clean|tidy|declutter|sort out|clear up)")
DELETING = re.compile(r"(?i)\b(delet|remov|trash|bin\b|eras|wip|purg|discard|rid of|throw)")
LITTER = (".tmp", ".temp", ".bak", ".log", ".swp", ".pyc", ".old", ".orig", ".part", ".crdownload")


def delete(job: Job) -> Work:
    text = job.request.text
    if job.says(PART_OF_A_FILE):
        raise Misfit("I can delete files, but not parts of one. Ask me to replace the text instead.")
    if (place := THROWN_INTO.search(text)) and folder_named(job, place[1]):
        raise Misfit(f"I cannot tell whether to delete them, or to move them to {place[1]}.")
    if job.says(THROWN_THERE) and not job.says(DELETING):
        raise Misfit("I cannot tell whether to delete them, or to move them.")
    entries = _without_backups(job, several(job, deep=job.says(ALL)))
    if len(entries) > 1 and _may_mean_fewer(job):
        raise Unclear(f"“{job.given('files')}” fits {listed(entries)}. Which should be deleted?", "files")
    # Kinds that were named in separate sentences may have been named for separate ends.
    doubtful = ", " in job.given("files") and ". " in text and len({entry.suffix for entry in entries}) > 1
    if job.says(TIDYING) and not job.says(DELETING):
        doubtful |= any(entry.suffix not in LITTER and entry.size for entry in entries)
    said = f"Deleted {listed(entries)}. Undo brings {'it' if len(entries) == 1 else 'them'} back."
    return Work(Outcome(said=said), [Edit(Kind.TRASH, entry.path, guessed=doubtful) for entry in entries])


def _may_mean_fewer(job: Job) -> bool:
    phrase = job.phrase("files").text
    is_singular = SINGULAR.fullmatch(phrase) and not A_HEAP.search(phrase)
    return bool(is_singular or NOT_ALL_OF_THEM.match(phrase))


def _without_backups(job: Job, entries: list[Entry]) -> list[Entry]:
    """The copies are not meant in "Copy the logs to Backup, then delete all logs"."""
    copied_to = [s.outcome.folder for s in job.earlier_steps if s.tool == "copy" and s.outcome]
    inside = tuple(f"{folder}/" for folder in copied_to if folder and folder not in job.step.words)
    return [entry for entry in entries if not entry.path.startswith(inside)] or entries
