"""Tools that only look: list, show, search and count."""

import re

from psos.agents.tools.job import Job, Work
from psos.agents.tools.lines import holding
from psos.agents.tools.reading import shown, text_of
from psos.agents.tools.selection import one, several
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import fold

MOST_SHOWN_CHARS = 20_000


def cut(text: str) -> str:
    """Visibly, so that nobody takes a part for the whole."""
    left = len(text) - MOST_SHOWN_CHARS
    return f"{text[:MOST_SHOWN_CHARS]}\n… and {left:,} more characters" if left > 0 else text


def list_files(job: Job) -> Work:
    found = [entry for entry in several(job, otherwise_all=True) if entry.path != job.given("into")]
    return Work(_names(f"Found {counted(len(found), 'file')}.", found))


def show(job: Job) -> Work:
    entry = one(job)
    return Work(Outcome(said=f"This is {entry.path}.", result=cut(shown(job, entry)), inputs=(entry.path,)))


def search(job: Job) -> Work:
    wanted = job.needed("text")
    pattern = re.compile(rf"(?<!\w){re.escape(' '.join(fold(wanted).split()))}".replace("\\ ", r"\s+"))
    files = [entry for entry in job.entries if not entry.is_folder and entry.path != job.given("into")]
    found, unread = [], 0
    for done, entry in enumerate(files):
        job.door.watch.report("Searching", done, len(files))
        text = text_of(job, entry)
        unread += text is None
        found += [entry] * bool(text and pattern.search(fold(text)))
    if not found and job.given("into"):
        raise PsosError(f"No file mentions “{wanted}”, so there is no list to save.")
    left = (f"{counted(unread, 'file')} held no text that I can read.",) if unread else ()
    return Work(_names(f"“{wanted}” is in {counted(len(found), 'file')}.", found).but(notes=left))


def count(job: Job) -> Work:
    unit = re.search(r"(?i)\b(word|line|character)s?\b(?! (files|doc))", job.request.text)
    if (words := job.given("text")) and not re.search(r"(?i)\b(files|documents)\b", job.request.text):
        entry = one(job)
        lines = shown(job, entry).splitlines()
        if unit and unit[1].lower() == "line":
            total, noun = sum(holding(lines, words)), "line"
        else:
            total, noun = (
                len(re.findall(rf"(?i)(?<![^\W_]){re.escape(words)}(?![^\W_])", "\n".join(lines))),
                "time",
            )
        return Work(
            Outcome(
                said=f"“{words}” is in {entry.path}: {counted(total, noun)}.",
                result=str(total),
                inputs=(entry.path,),
            )
        )
    if words:
        return Work((found := search(job).outcome).but(result=str(len(found.inputs))))
    if not unit:
        total = len([entry for entry in several(job, otherwise_all=True) if entry.path != job.given("into")])
        return Work(Outcome(said=f"{counted(total, 'file')}.", result=str(total)))
    noun, many = (
        unit[1].lower(),
        re.search(r"(?i)\b(all|each|every|files)\b|file\d.*file\d", job.request.text),
    )
    entries = several(job) if many else [one(job)]
    measure = {"word": str.split, "line": str.splitlines, "character": list}[noun]
    total = sum(len(measure(shown(job, entry))) for entry in entries)
    where = entries[0].path if len(entries) == 1 else counted(len(entries), "file")
    inputs = tuple(entry.path for entry in entries)
    return Work(Outcome(said=f"{counted(total, noun)} in {where}.", result=str(total), inputs=inputs))


def _names(said: str, entries: list[Entry]) -> Outcome:
    paths = tuple(entry.path for entry in entries)
    return Outcome(said=said, result="\n".join(paths), inputs=paths)
