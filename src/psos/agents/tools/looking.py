"""Tools that only look: list, show, search and count."""

import re

from psos.agents.tools.finding import mention, whole
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.line_choice import holding
from psos.agents.tools.one_file import one
from psos.agents.tools.phrases import existing
from psos.agents.tools.reading import DOCUMENTS, MOST_SEARCHED_BYTES, shown, text_of
from psos.agents.tools.renaming import refuse_renaming
from psos.agents.tools.several_files import listed, several, unfolded
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import fold

# "How many words", but not "how many Word files"
UNIT = re.compile(r"(?i)\b(word|line|character)s?\b(?! (files|doc))")
OTHER_UNIT = re.compile(
    r"(?i)\b(many|count( the)?|number of) (pages|sentences|paragraphs|rows|columns|letters in)\b"
)
FILES = re.compile(r"(?i)\b(files|documents)\b")
IN_SEVERAL = re.compile(r"(?i)\b(all|each|every|files)\b|file\d.*file\d")
# "Which files do not mention Anna?"
LACKING = re.compile(r"(?i)(\bnot|n't|\bnever) (mention|contain|include|have|say|refer)|\bwithout\b")
# "Which PDFs…", "in the .md files"
OF_ONE_TYPE = re.compile(r"(?i)\b(pdf)s\b|(?<!\w)\.?(pdf|txt|md|csv|docx|xlsx|log|py|html|json) files\b")


def list_files(job: Job) -> Work:
    refuse_renaming(job)
    found = _chosen(job)
    return Work(_names(f"Found {counted(len(found), 'file')}.", found))


def show(job: Job) -> Work:
    entry = one(job)
    text = job.door.files.content(entry.path).text if entry.suffix in DOCUMENTS else shown(job, entry)
    said = f"This is {entry.path}." if text.strip() else f"{entry.path} is empty."
    return Work(Outcome(said=said, result=text, inputs=(entry.path,)))


def search(job: Job) -> Work:
    """That no file has the words is an answer, unless a file or a later step was to be made of it."""
    outcome = _searched(job)
    if not outcome.inputs and (job.given("into") or job.later_steps):
        raise PsosError(f"{outcome.said} So there is nothing to go on with.")
    return Work(outcome)


def count(job: Job) -> Work:
    order = job.without("text").text
    if other := OTHER_UNIT.search(order):
        raise Misfit(f"I can count files, lines, words and characters, but not {other[3].split()[0]}.")
    unit = found[1].lower() if (found := UNIT.search(order)) else ""
    if job.given("text") and FILES.search(order) and unit != "line" and "times" not in order:
        outcome = _searched(job)
        return Work(outcome.but(result=str(len(outcome.inputs))))
    if not unit and not job.given("text"):
        total = len(_chosen(job))
        return Work(Outcome(said=f"{counted(total, 'file')}.", result=str(total)))
    entries = unfolded(job, several(job)) if IN_SEVERAL.search(order) else [one(job)]
    total = sum(_count_in(shown(job, entry), unit, job.given("text")) for entry in entries)
    if words := job.given("text"):
        said = f"“{words}” is in {listed(entries)}: {counted(total, 'line' if unit == 'line' else 'time')}."
    else:
        said = f"{counted(total, unit)} in {listed(entries)}."
    return Work(Outcome(said=said, result=str(total), inputs=tuple(entry.path for entry in entries)))


def _chosen(job: Job) -> list[Entry]:
    return [e for e in unfolded(job, several(job, otherwise_all=True)) if e.path != job.given("into")]


def _count_in(text: str, unit: str, words: str) -> int:
    if words and unit == "line":
        return sum(holding(text.splitlines(), words))
    if words:
        return len(re.findall(whole(words), text, re.IGNORECASE))
    if unit == "character":
        return len(text.replace("\r\n", "\n"))
    return len(text.splitlines() if unit == "line" else text.split())


def _searched(job: Job) -> Outcome:
    wanted, files = job.needed("text"), _to_search(job)
    pattern, lacking = mention(wanted), bool(LACKING.search(job.without("text").text))
    found, unread = [], []
    for done, entry in enumerate(files):
        job.door.watch.report("Searching", done, len(files))
        if (text := text_of(job, entry)) is None:
            unread.append(entry)
        elif bool(pattern.search(fold(text))) != lacking:
            found.append(entry)
    if len(unread) == len(files):
        raise PsosError(f"There is no file in {job.door.files.name} whose text I could search.")
    where = counted(len(found), "file") if found else "no file"
    said = f"“{wanted}” is {'missing from' if lacking else 'in'} {where}."
    # A picture is not expected to hold words, but these may well hold them.
    if doubtful := [e for e in unread if e.suffix in DOCUMENTS or e.size > MOST_SEARCHED_BYTES]:
        said += f" I could not read {listed(doubtful)}."
    notes = (f"{counted(len(unread), 'file')} held no text that I can read.",) if unread else ()
    return _names(said, found).but(notes=notes)


def _to_search(job: Job) -> list[Entry]:
    order, into = job.without("text"), job.given("into")
    if named := [existing(job, path) for path in order.values("file") if path != into]:
        return named
    kind = OF_ONE_TYPE.search(order.text)
    suffix = f".{kind[1] or kind[2]}".lower() if kind else ""
    return [e for e in job.files if e.path != into and suffix in ("", e.suffix)]


def _names(said: str, entries: list[Entry]) -> Outcome:
    paths = tuple(entry.path for entry in entries)
    return Outcome(said=said, result="\n".join(paths), inputs=paths)
