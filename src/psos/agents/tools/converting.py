"""Converts a table or a document to another format, beside the original."""

import re

from psos.agents.tools.destinations import destination, format_asked, suffix_of, written
from psos.agents.tools.documents import GRIDS, LAID_OUT, document, says
from psos.agents.tools.exporting import cells_lost, rows_into
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.ledgers import sheet_of
from psos.agents.tools.one_file import one
from psos.agents.tools.reading import DOCUMENTS, TABLES, shown
from psos.agents.tools.several_files import several
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted

EACH = re.compile(r"(?i)\b(all|each|every)\b")
# "the CSVs", "a.md and b.md"
SEVERAL = re.compile(r"(?i)\b(files|documents|csvs|pdfs|spreadsheets|workbooks|tables)\b|\bfile\d.*\bfile\d")
MARKDOWN, WEB = (".md", ".markdown"), (".html", ".htm")


def convert(job: Job) -> Work:
    if not (job.given("into") or format_asked(job)):
        raise Misfit("I cannot tell which format you want.")
    wanted = suffix_of(job.given("into")) or format_asked(job)
    works = [_converted(job, entry, wanted) for entry in _sources(job, wanted)]
    if len(works) == 1:
        return works[0]
    outcomes = [work.outcome for work in works]
    outcome = Outcome(
        said=f"Converted {counted(len(works), 'file')} to {wanted}.",
        paths=tuple(path for own in outcomes for path in own.paths),
        inputs=tuple(path for own in outcomes for path in own.inputs),
        assumed=tuple(dict.fromkeys(note for own in outcomes for note in own.assumed)),
        checks=tuple(check for own in outcomes for check in own.checks),
    )
    return Work(outcome, [edit for work in works for edit in work.edits])


def is_conversion(source: Entry, name: str) -> bool:
    """Whether a copy under this name would have an extension that lies."""
    suffix = suffix_of(name)
    to_text = source.suffix in DOCUMENTS and suffix in (".txt", *MARKDOWN)
    return suffix != source.suffix and (to_text or suffix in (*GRIDS, *LAID_OUT))


def _sources(job: Job, wanted: str) -> list[Entry]:
    if not job.given("into") and (job.says(EACH) or SEVERAL.search(job.phrase("files").text)):
        entries = several(job)
    else:
        entries = [one(job, TABLES if wanted in GRIDS and not job.given("files") else ())]
    if not (others := [entry for entry in entries if entry.suffix != wanted or job.given("into")]):
        raise Misfit(f"{entries[0].path} is in that format already.")
    return others


def _converted(job: Job, entry: Entry, wanted: str) -> Work:
    name = destination(job, entry.path[: -len(entry.suffix) or None], wanted)
    if name == entry.path:
        raise Misfit(f"{name} is in that format already.")
    outcome = Outcome(said=f"Converted {entry.path}.", inputs=(entry.path,))
    if entry.suffix in TABLES:
        sheet = sheet_of(job, entry)
        return rows_into(
            job, sheet, list(range(sheet.size)), name, outcome.but(assumed=cells_lost(job, entry))
        )
    if suffix_of(name) in GRIDS:
        raise PsosError(f"{entry.path} is not a table.")
    return _document(job, entry, name, outcome)


def _document(job: Job, entry: Entry, name: str, outcome: Outcome) -> Work:
    is_markdown, seen = entry.suffix in MARKDOWN, job.door.files.content(entry.path).text
    text = seen if entry.suffix in WEB else shown(job, entry)
    if entry.suffix in LAID_OUT:
        outcome = outcome.but(assumed=("Only its text was converted, without pictures or layout.",))
    checked = "\n".join(filter(_is_unmarked, seen.splitlines())) if is_markdown else seen
    outcome = outcome.but(said=f"{outcome.said}\nSaved as {name}.", paths=(name,), checks=says(name, checked))
    return Work(outcome, [written(job, name, document(name, text, is_markdown))])


def _is_unmarked(line: str) -> bool:
    """Lists, rows and links read back differently in each format."""
    return line[:1].isalpha() and "; " not in line and "http" not in line
